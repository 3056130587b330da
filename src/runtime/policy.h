#ifndef RLW_RUNTIME_POLICY_H
#define RLW_RUNTIME_POLICY_H

#include "rlwasm/rlwasm.h"
#include "runtime/plan.h"

enum { RLW_MODES = RLW_RAW + 1 };

struct rlw_policy {
  rlw_graph graph;
  rlw_plan plans[RLW_MODES];
  uint32_t checksum;  // tells this policy's saved states from another's
};

static inline rlw_value rlw_action_part(rlw_value deterministic, rlw_value sampled, rlw_mode mode) {
  return mode == RLW_SAMPLE && sampled != RLW_NONE ? sampled : deterministic;
}

#endif
