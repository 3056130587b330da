// Elementwise ops on broadcast arguments. Along a row, each argument's stride is 0 or 1.
#include "kernels/elementary.h"
#include "kernels/walk.h"

rlw_status rlw_prepare_elementwise(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                                   rlw_prepared *prepared) {
  return rlw_prepare_broadcast(node, nodes, 0, arena, prepared);
}

RLW_INLINE v128_t operand(const float *row, int32_t stride, uint32_t column) {
  return stride != 0 ? v_load(row + column) : v_load_one(row);
}

RLW_INLINE v128_t flag(v128_t mask) { return wasm_v128_and(mask, v_all(1)); }

#define COMBINE(kind, expression)                     \
  case kind:                                          \
    for (uint32_t i = 0; i < count; i += RLW_LANES) { \
      const v128_t x = operand(xs, x_stride, i);      \
      const v128_t y = operand(ys, y_stride, i);      \
      v_store(out + i, expression);                   \
    }                                                 \
    break

static float *combine(const rlw_plane *plane, float *out) {
  const uint32_t kind = ((const rlw_axis_attributes *)plane->node->attributes)->kind;
  const uint32_t count = plane->columns.count;
  const int32_t x_stride = plane->columns.strides[0];
  const int32_t y_stride = plane->columns.strides[1];
  for (uint32_t row = 0; row < plane->rows.count; row++, out += count) {
    const float *xs = rlw_plane_row(plane, 0, row);
    const float *ys = rlw_plane_row(plane, 1, row);
    switch (kind) {
      COMBINE(RLW_ADD, v_add(x, y));
      COMBINE(RLW_SUB, v_sub(x, y));
      COMBINE(RLW_MUL, v_mul(x, y));
      COMBINE(RLW_DIV, v_div(x, y));
      COMBINE(RLW_MIN, v_select(wasm_f32x4_eq(y, y), v_min(x, y), y));
      COMBINE(RLW_MAX, v_select(wasm_f32x4_eq(y, y), v_max(x, y), y));
      COMBINE(RLW_EQUAL, flag(wasm_f32x4_eq(x, y)));
      COMBINE(RLW_LESS, flag(wasm_f32x4_lt(x, y)));
      COMBINE(RLW_LESS_EQUAL, flag(wasm_f32x4_le(x, y)));
      default:
        for (uint32_t i = 0; i < count; i++) {
          out[i] = rlw_pow(xs[x_stride != 0 ? i : 0], ys[y_stride != 0 ? i : 0]);
        }
    }
  }
  return out;
}

void rlw_run_binary(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  rlw_walk_planes(node, prepared, frame, combine, out);
}

static float *choose(const rlw_plane *plane, float *out) {
  const int32_t *strides = plane->columns.strides;
  for (uint32_t row = 0; row < plane->rows.count; row++, out += plane->columns.count) {
    for (uint32_t i = 0; i < plane->columns.count; i += RLW_LANES) {
      const v128_t condition = operand(rlw_plane_row(plane, 0, row), strides[0], i);
      v_store(out + i, v_select(wasm_f32x4_ne(condition, v_all(0)),
                                operand(rlw_plane_row(plane, 1, row), strides[1], i),
                                operand(rlw_plane_row(plane, 2, row), strides[2], i)));
    }
  }
  return out;
}

void rlw_run_where(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  rlw_walk_planes(node, prepared, frame, choose, out);
}
