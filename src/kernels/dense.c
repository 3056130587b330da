#include "kernels/multiply.h"

// Below this width, finding the zeros costs more than skipping them saves.
enum { SPARSE_MIN_WIDTH = 128 };

typedef struct dense {
  rlw_panels panels;
  bool skips_zeros;
} dense;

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
  layer->skips_zeros = width >= SPARSE_MIN_WIDTH && is_rectified(rlw_arg(node, nodes, 0), nodes);
  *prepared = (rlw_prepared){layer, layer->skips_zeros ? (uint64_t)2 * depth : 0};
  return rlw_panels_pack(&layer->panels, depth, width, weights->data, rlw_arg(node, nodes, 2)->data,
                         arena);
}

void rlw_run_dense(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const dense *layer = prepared;
  const uint32_t count = frame->agents * node->size;
  rlw_multiply_plain(&layer->panels, rlw_arg_data(node, frame, 0), count / layer->panels.width,
                     layer->panels.depth, layer->skips_zeros ? frame->work : NULL, out);
  frame->faults |= rlw_map(node->attributes, out, out, count);
}
