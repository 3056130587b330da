// Which nodes a mode runs, and where each keeps its result.
#ifndef RLW_RUNTIME_PLAN_H
#define RLW_RUNTIME_PLAN_H

#include "graph/graph.h"
#include "graph/ops.h"

typedef struct rlw_step {
  rlw_kernel *run;
  const rlw_node *node;
  const void *prepared;
  uint32_t offset;  // in scratch memory, in floats for each agent of a block
} rlw_step;

typedef struct rlw_plan {
  rlw_step *steps;
  uint32_t step_count;
  uint32_t scratch_floats;  // for each agent of a block
  uint32_t work_floats;     // for one kernel at a time
} rlw_plan;

// Plans the values marked in `results`, which stay intact to the end. The steps are not prepared.
// `temporary` holds what is not needed afterwards.
rlw_status rlw_plan_create(rlw_graph *graph, const uint8_t *results, rlw_arena *temporary,
                           rlw_plan *plan, rlw_error *error);

#endif
