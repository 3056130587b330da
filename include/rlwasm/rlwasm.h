// Runs a policy from bundle bytes.
#ifndef RLWASM_RLWASM_H
#define RLWASM_RLWASM_H

#include "rlwasm/types.h"

#ifdef __cplusplus
extern "C" {
#endif

// Immutable weights and plans. Any number of threads may share one.
typedef struct rlw_policy rlw_policy;

// Inputs, recurrent state, random streams and scratch memory, for one thread at a time.
typedef struct rlw_agents rlw_agents;

// Validates and copies the bundle, whose bytes are not needed afterwards.
rlw_status rlw_policy_load(const void *bundle, size_t size, rlw_policy **policy, rlw_error *error);
// Destroy its agents first. NULL is allowed.
void rlw_policy_destroy(rlw_policy *policy);
// Valid as long as the policy.
const rlw_spec *rlw_policy_spec(const rlw_policy *policy);

typedef struct rlw_layer {
  const char *op;
  const char *function;  // the activation or the op's variant, or NULL
  rlw_shape shape;
  uint32_t parameters;
  double multiply_adds;
} rlw_layer;

// Describes the computing steps in order. Returns false past the last.
bool rlw_policy_layer(const rlw_policy *policy, uint32_t index, rlw_layer *layer);

typedef enum rlw_mode {
  RLW_DETERMINISTIC = 0,  // the action's mode
  RLW_SAMPLE = 1,         // a draw from the action's distribution
  RLW_RAW = 2,            // every output of the graph; state inputs are the caller's to feed
} rlw_mode;

// Agent i starts on stream i of seed 0.
rlw_status rlw_agents_create(const rlw_policy *policy, uint32_t count, rlw_mode mode,
                             rlw_agents **agents, rlw_error *error);
void rlw_agents_destroy(rlw_agents *agents);

// The buffer of spec input `index`: [count][size] floats, or doubles where its type is RLW_F64.
// It keeps its address and contents between steps. NULL for an index out of range.
void *rlw_agents_input(rlw_agents *agents, uint32_t index);

// Makes the following steps read image input `index` from `*pixels`: [count][height][width]
// [channels] bytes, where channels is 1, 3 or 4. With 0 channels they read the floats again.
rlw_status rlw_agents_use_pixels(rlw_agents *agents, uint32_t index, uint32_t channels,
                                 uint8_t **pixels, rlw_error *error);

// Steps the first `count` agents. Allocates nothing. A failure changes no agent's state.
rlw_status rlw_agents_step(rlw_agents *agents, uint32_t count, rlw_error *error);

// Results of the last step, if it succeeded: [count][size], at addresses that never change.
const float *rlw_agents_continuous(const rlw_agents *agents);
const int32_t *rlw_agents_discrete(const rlw_agents *agents);
// In RLW_RAW mode, spec output `index`: int32_t for integer and boolean kinds, else float.
const void *rlw_agents_output(const rlw_agents *agents, uint32_t index);

// Clears one agent's recurrent state and frame stack. Its random stream goes on.
rlw_status rlw_agents_reset(rlw_agents *agents, uint32_t agent, rlw_error *error);
// Restarts one agent's random numbers, which then depend on `seed` and `stream` alone.
rlw_status rlw_agents_seed(rlw_agents *agents, uint32_t agent, uint64_t seed, uint32_t stream,
                           rlw_error *error);

// One agent's recurrent state, frame stack and random stream, as rlw_agents_state_size bytes that
// any agent of the same policy can take over.
size_t rlw_agents_state_size(const rlw_agents *agents);
rlw_status rlw_agents_save(const rlw_agents *agents, uint32_t agent, void *state, rlw_error *error);
// Tells whether `state` could be restored, so that several can be taken over all or none.
rlw_status rlw_agents_check_state(const rlw_agents *agents, const void *state, rlw_error *error);
rlw_status rlw_agents_restore(rlw_agents *agents, uint32_t agent, const void *state,
                              rlw_error *error);

#ifdef __cplusplus
}
#endif

#endif
