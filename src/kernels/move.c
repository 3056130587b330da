// Ops that copy numbers without changing them.
#include "kernels/simd.h"
#include "kernels/walk.h"

rlw_status rlw_prepare_view(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                            rlw_prepared *prepared) {
  const rlw_view_attributes *view = node->attributes;
  rlw_walk *walk = rlw_arena_alloc(arena, 1, sizeof *walk);
  if (walk == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  for (uint32_t axis = view->shape.rank; axis-- > 0;) {
    rlw_walk_add(walk, (rlw_walk_axis){view->shape.dims[axis], {view->strides[axis]}}, false);
  }
  rlw_walk_add(walk, (rlw_walk_axis){1, {(int32_t)rlw_arg(node, nodes, 0)->stride}}, true);
  prepared->data = walk;
  return RLW_OK;
}

// Transposes four rows at a time, for rows that lie side by side in the source.
static uint32_t transpose_rows(const float *from, ptrdiff_t step, uint32_t rows, uint32_t columns,
                               float *out) {
  const uint32_t done = rows / RLW_LANES * RLW_LANES;
  for (uint32_t row = 0; row < done; row += RLW_LANES) {
    // Right to left, so that what the last vector of a row spills into the next is overwritten.
    for (int32_t first = (int32_t)(columns - 1) & -RLW_LANES; first >= 0; first -= RLW_LANES) {
      const int32_t last = (int32_t)columns - 1;
      v128_t in[RLW_LANES];
      RLW_UNROLL
      for (int32_t i = 0; i < RLW_LANES; i++) {
        in[i] = v_load(from + row + (first + i < last ? first + i : last) * step);
      }
      const v128_t low[2] = {wasm_i32x4_shuffle(in[0], in[1], 0, 4, 1, 5),
                             wasm_i32x4_shuffle(in[2], in[3], 0, 4, 1, 5)};
      const v128_t high[2] = {wasm_i32x4_shuffle(in[0], in[1], 2, 6, 3, 7),
                              wasm_i32x4_shuffle(in[2], in[3], 2, 6, 3, 7)};
      float *to = out + (size_t)row * columns + first;
      v_store(to, wasm_i64x2_shuffle(low[0], low[1], 0, 2));
      v_store(to + columns, wasm_i64x2_shuffle(low[0], low[1], 1, 3));
      v_store(to + (size_t)2 * columns, wasm_i64x2_shuffle(high[0], high[1], 0, 2));
      v_store(to + (size_t)3 * columns, wasm_i64x2_shuffle(high[0], high[1], 1, 3));
    }
  }
  return done;
}

static float *copy_plane(const rlw_plane *plane, float *out) {
  const uint32_t offset = ((const rlw_view_attributes *)plane->node->attributes)->offset;
  const uint32_t count = plane->columns.count;
  const ptrdiff_t step = plane->columns.strides[0];
  uint32_t row = 0;
  if (step != 1 && plane->rows.strides[0] == 1) {
    row = transpose_rows(plane->operands[0] + offset, step, plane->rows.count, count, out);
  }
  for (out += (size_t)row * count; row < plane->rows.count; row++, out += count) {
    const float *from = plane->operands[0] + (offset + (ptrdiff_t)row * plane->rows.strides[0]);
    if (step == 1) {
      v_copy(out, from, count);
    } else {
      for (uint32_t i = 0; i < count; i++) {
        out[i] = from[(ptrdiff_t)i * step];
      }
    }
  }
  return out;
}

void rlw_run_view(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const rlw_walk *walk = prepared;
  const rlw_node *source = &frame->nodes[rlw_arg(node, frame->nodes, 0)->storage];
  if (frame->agents == 1 && source->op == RLW_OP_INPUT && walk->axes[0].count == node->size &&
      walk->axes[0].strides[0] == 1) {
    // An input outlives the step, so one stretch of it needs no copy.
    const uint32_t offset = ((const rlw_view_attributes *)node->attributes)->offset;
    frame->data[node->storage] = (float *)frame->data[source->storage] + offset;
    return;
  }
  rlw_walk_planes(node, walk, frame, copy_plane, out);
}

void rlw_run_concat(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const uint32_t axis = ((const rlw_axis_attributes *)node->attributes)->axis;
  const uint32_t outer = (uint32_t)rlw_shape_product(&node->shape, 0, axis);
  const uint32_t inner = (uint32_t)rlw_shape_product(&node->shape, axis + 1, node->shape.rank);
  for (size_t agent = 0; agent < frame->agents; agent++) {
    for (size_t row = 0; row < outer; row++) {
      for (uint32_t i = 0; i < node->arg_count; i++) {
        const rlw_node *part = rlw_arg(node, frame->nodes, i);
        const uint32_t count = part->shape.dims[axis] * inner;
        v_copy(out, (float *)frame->data[part->storage] + agent * part->stride + row * count,
               count);
        out += count;
      }
    }
  }
}

void rlw_run_take(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const uint32_t axis = ((const rlw_axis_attributes *)node->attributes)->axis;
  const rlw_node *table = rlw_arg(node, frame->nodes, 0);
  const rlw_node *indices = rlw_arg(node, frame->nodes, 1);
  const uint32_t entries = table->shape.dims[axis];
  const uint32_t inner = (uint32_t)rlw_shape_product(&table->shape, axis + 1, table->shape.rank);
  for (size_t agent = 0; agent < frame->agents; agent++) {
    const float *from = (float *)frame->data[table->storage] + agent * table->stride;
    const float *index = (float *)frame->data[indices->storage] + agent * indices->stride;
    for (const float *end = from + table->size; from < end; from += (size_t)entries * inner) {
      for (uint32_t i = 0; i < indices->size; i++, out += inner) {
        const bool valid = index[i] >= 0 && (double)index[i] < entries;
        frame->faults |= valid ? 0 : RLW_FAULT_INDEX;
        v_copy(out, from + (valid ? (size_t)index[i] * inner : 0), inner);
      }
    }
  }
}
