// Visits the elements of a result in order, keeping track of where each operand is.
#ifndef RLW_KERNELS_WALK_H
#define RLW_KERNELS_WALK_H

#include "kernels/kernel.h"

enum { RLW_WALK_OPERANDS = 3, RLW_WALK_AXES = RLW_MAX_RANK + 2 };

typedef struct rlw_walk_axis {
  uint32_t count;
  int32_t strides[RLW_WALK_OPERANDS];
} rlw_walk_axis;

// Axes from the innermost out, with neighbours merged wherever all strides allow it. The last axis
// is the agents': its count is for one agent. Two axes can always be read.
typedef struct rlw_walk {
  uint32_t rank;
  rlw_walk_axis axes[RLW_WALK_AXES];
} rlw_walk;

// Adds the next axis outwards. The last call passes the agents' strides and `is_agents`.
void rlw_walk_add(rlw_walk *walk, rlw_walk_axis axis, bool is_agents);
// The walk over a node's broadcast arguments, leaving out the last `inner` axes of each.
rlw_status rlw_prepare_broadcast(const rlw_node *node, const rlw_node *nodes, uint32_t inner,
                                 rlw_arena *arena, rlw_prepared *prepared);

// The two innermost axes at one place. The callee writes rows.count * columns.count results.
typedef struct rlw_plane {
  const rlw_node *node, *nodes;
  const float *operands[RLW_WALK_OPERANDS];
  rlw_walk_axis columns, rows;
} rlw_plane;

// Returns where its results end.
typedef float *rlw_plane_visitor(const rlw_plane *plane, float *out);

void rlw_walk_planes(const rlw_node *node, const rlw_walk *walk, const rlw_frame *frame,
                     rlw_plane_visitor *visit, float *out);

static inline const float *rlw_plane_row(const rlw_plane *plane, uint32_t operand, uint32_t row) {
  return plane->operands[operand] + (ptrdiff_t)row * plane->rows.strides[operand];
}

#endif
