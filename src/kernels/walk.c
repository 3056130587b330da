#include "kernels/walk.h"

void rlw_walk_add(rlw_walk *walk, rlw_walk_axis axis, bool is_agents) {
  if (axis.count == 1 && !is_agents) {
    return;
  }
  bool merges = walk->rank > 0;
  for (int i = 0; merges && i < RLW_WALK_OPERANDS; i++) {
    const rlw_walk_axis *inner = &walk->axes[walk->rank - 1];
    merges = axis.strides[i] == (int64_t)inner->strides[i] * inner->count;
  }
  if (merges) {
    walk->axes[walk->rank - 1].count *= axis.count;
  } else {
    walk->axes[walk->rank++] = axis;
  }
  walk->axes[walk->rank].count = 1;
}

rlw_status rlw_prepare_broadcast(const rlw_node *node, const rlw_node *nodes, uint32_t inner,
                                 rlw_arena *arena, rlw_prepared *prepared) {
  rlw_walk *walk = rlw_arena_alloc(arena, 1, sizeof *walk);
  if (walk == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  for (uint32_t back = inner; back <= node->shape.rank; back++) {
    const bool is_agents = back == node->shape.rank;
    rlw_walk_axis axis = {.count = rlw_shape_back(&node->shape, back)};
    for (uint32_t i = 0; i < node->arg_count; i++) {
      const rlw_node *arg = rlw_arg(node, nodes, i);
      const uint32_t rank = arg->shape.rank;
      if (is_agents) {
        axis.strides[i] = (int32_t)arg->stride;
      } else if (rlw_shape_back(&arg->shape, back) > 1) {
        axis.strides[i] = (int32_t)rlw_shape_product(&arg->shape, rank - back, rank);
      }
    }
    rlw_walk_add(walk, axis, is_agents);
  }
  prepared->data = walk;
  return RLW_OK;
}

static float *walk_axis(const rlw_walk *walk, uint32_t axis, uint32_t agents, rlw_plane plane,
                        rlw_plane_visitor *visit, float *out) {
  const rlw_walk_axis *along = &walk->axes[axis];
  for (uint32_t left = along->count * agents;; left--) {
    out = axis == 2 ? visit(&plane, out) : walk_axis(walk, axis - 1, 1, plane, visit, out);
    if (left == 1) {
      return out;
    }
    for (uint32_t i = 0; i < plane.node->arg_count; i++) {
      plane.operands[i] += along->strides[i];
    }
  }
}

void rlw_walk_planes(const rlw_node *node, const rlw_walk *walk, const rlw_frame *frame,
                     rlw_plane_visitor *visit, float *out) {
  rlw_plane plane = {node, frame->nodes, {NULL}, walk->axes[0], walk->axes[1]};
  for (uint32_t i = 0; i < node->arg_count; i++) {
    plane.operands[i] = rlw_arg_data(node, frame, i);
  }
  if (walk->rank > 2) {
    walk_axis(walk, walk->rank - 1, frame->agents, plane, visit, out);
  } else {
    (walk->rank == 1 ? &plane.columns : &plane.rows)->count *= frame->agents;
    visit(&plane, out);
  }
}
