#include "kernels/multiply.h"
#include "kernels/simd.h"

// After a ReLU about half the inputs are zero, and a lone row is quicker if it skips their
// weights. That takes a second copy with each input's weights in one piece: in panels, the
// prefetcher would fetch the skipped ones anyway.
enum { SPARSE_MIN_WIDTH = 128, SPARSE_MAX_WEIGHTS = 1 << 23, TERMS_AT_ONCE = 8 };

typedef struct dense {
  rlw_panels panels;
  const float *by_input;  // [depth][width], or NULL
} dense;

typedef struct term {
  float x;
  uint32_t offset;  // of its weights
} term;

static bool is_rectified(const rlw_node *node, const rlw_node *nodes) {
  node = &nodes[node->storage];
  if (node->op == RLW_OP_CONCAT) {
    node = &nodes[rlw_arg(node, nodes, 0)->storage];
  }
  return (node->op == RLW_OP_UNARY || node->op == RLW_OP_DENSE || node->op == RLW_OP_CONV) &&
         ((const rlw_function *)node->attributes)->kind == RLW_RELU;
}

rlw_status rlw_prepare_dense(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                             rlw_prepared *prepared) {
  dense *layer = rlw_arena_alloc(arena, 1, sizeof *layer);
  if (layer == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  const rlw_node *weights = rlw_arg(node, nodes, 1);
  const uint32_t depth = weights->shape.dims[0];
  const uint32_t width = weights->shape.dims[1];
  *prepared = (rlw_prepared){layer, 0};
  if (width >= SPARSE_MIN_WIDTH && weights->size <= SPARSE_MAX_WEIGHTS && node->size == width &&
      is_rectified(rlw_arg(node, nodes, 0), nodes)) {
    float *copy = rlw_arena_reserve(arena, weights->size, sizeof *copy);
    if (copy == NULL) {
      return RLW_OUT_OF_MEMORY;
    }
    rlw_copy_flushed(weights->data, weights->size, copy);
    layer->by_input = copy;
    prepared->work_floats = (uint64_t)2 * (depth + TERMS_AT_ONCE);
  }
  return rlw_panels_pack(&layer->panels, depth, width, weights->data, rlw_arg(node, nodes, 2)->data,
                         arena);
}

static RLW_NOINLINE void add_terms(const term *terms, const float *weights, float *out,
                                   const float *end) {
  v128_t factors[TERMS_AT_ONCE];
  const float *rows[TERMS_AT_ONCE];
  RLW_UNROLL
  for (size_t i = 0; i < TERMS_AT_ONCE; i++) {
    factors[i] = v_load_one(&terms[i].x);
    rows[i] = weights + terms[i].offset;
  }
  for (size_t column = 0; out < end; out += RLW_LANES, column += RLW_LANES) {
    v128_t sum = v_load(out);
    RLW_UNROLL
    for (size_t i = 0; i < TERMS_AT_ONCE; i++) {
      sum = v_madd(factors[i], v_load(rows[i] + column), sum);
    }
    v_store(out, sum);
  }
}

// A sum never holds -0, so zero terms can be left out or put in without changing a bit.
static void multiply_sparse(const dense *layer, const float *x, term *terms, float *out) {
  const uint32_t width = layer->panels.width;
  uint32_t count = 0;
  for (uint32_t input = 0; input < layer->panels.depth; input++) {
    terms[count] = (term){x[input], input * width};
    count += x[input] != 0;
  }
  for (uint32_t i = 0; i < TERMS_AT_ONCE; i++) {
    terms[count + i] = (term){0, 0};
  }
  v_fill(out, 0, width);
  for (uint32_t first = 0; first < count; first += TERMS_AT_ONCE) {
    add_terms(terms + first, layer->by_input, out, out + width);
  }
  for (uint32_t i = 0; i < width; i += RLW_LANES) {
    v_store(out + i, v_add(v_load(out + i), v_load(layer->panels.bias + i)));
  }
}

void rlw_run_dense(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const dense *layer = prepared;
  const float *x = rlw_arg_data(node, frame, 0);
  const size_t depth = layer->panels.depth;
  const size_t width = layer->panels.width;
  const uint32_t count = frame->agents * node->size;
  const uint32_t rows = node->size == width ? frame->agents : count / layer->panels.width;
  if (layer->by_input != NULL && rows <= 3) {
    for (size_t row = 0; row < rows; row++) {
      multiply_sparse(layer, x + row * depth, (term *)frame->work, out + row * width);
    }
  } else {
    rlw_multiply_plain(&layer->panels, x, rows, layer->panels.depth, frame->turn, out);
  }
  if (((const rlw_function *)node->attributes)->kind != RLW_IDENTITY) {
    frame->faults |= rlw_map(node->attributes, out, out, count);
  }
}
