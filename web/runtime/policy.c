// The public C API for running policies, in the form that JavaScript calls.
#include "exports.h"
#include "kernels/multiply.h"
#include "rlwasm/rlwasm.h"

// js/spec.js reads these structs as words.
_Static_assert(sizeof(rlw_input) == 28 * 4 && sizeof(rlw_output) == 13 * 4 &&
                   sizeof(rlw_spec) == 19 * 4 && offsetof(rlw_layer, multiply_adds) == 12 * 4,
               "the contract's layout has changed");

// Where a call leaves the pointer that it makes.
static void *made;

RLW_EXPORT(made) void *rlw_web_made(void) { return made; }

RLW_EXPORT(use_short_tiles) void rlw_web_use_short_tiles(void) {
  rlw_tile_rows = RLW_SHORT_TILE_ROWS;
}

RLW_EXPORT(policy_load) rlw_status rlw_web_policy_load(const void *bundle, size_t size) {
  return rlw_policy_load(bundle, size, (rlw_policy **)&made, &rlw_web_error);
}

RLW_EXPORT(policy_destroy) void rlw_web_policy_destroy(rlw_policy *policy) {
  rlw_policy_destroy(policy);
}

RLW_EXPORT(policy_spec) const rlw_spec *rlw_web_policy_spec(const rlw_policy *policy) {
  return rlw_policy_spec(policy);
}

RLW_EXPORT(policy_layer)
const rlw_layer *rlw_web_policy_layer(const rlw_policy *policy, uint32_t index) {
  static rlw_layer layer;
  return rlw_policy_layer(policy, index, &layer) ? &layer : NULL;
}

RLW_EXPORT(agents_create)
rlw_status rlw_web_agents_create(const rlw_policy *policy, uint32_t count, rlw_mode mode) {
  return rlw_agents_create(policy, count, mode, (rlw_agents **)&made, &rlw_web_error);
}

RLW_EXPORT(agents_destroy) void rlw_web_agents_destroy(rlw_agents *agents) {
  rlw_agents_destroy(agents);
}

RLW_EXPORT(agents_input) void *rlw_web_agents_input(rlw_agents *agents, uint32_t index) {
  return rlw_agents_input(agents, index);
}

RLW_EXPORT(agents_use_pixels)
rlw_status rlw_web_agents_use_pixels(rlw_agents *agents, uint32_t index, uint32_t channels) {
  return rlw_agents_use_pixels(agents, index, channels, (uint8_t **)&made, &rlw_web_error);
}

RLW_EXPORT(agents_step) rlw_status rlw_web_agents_step(rlw_agents *agents, uint32_t count) {
  return rlw_agents_step(agents, count, &rlw_web_error);
}

RLW_EXPORT(agents_continuous) const void *rlw_web_agents_continuous(const rlw_agents *agents) {
  return rlw_agents_continuous(agents);
}

RLW_EXPORT(agents_discrete) const void *rlw_web_agents_discrete(const rlw_agents *agents) {
  return rlw_agents_discrete(agents);
}

RLW_EXPORT(agents_output)
const void *rlw_web_agents_output(const rlw_agents *agents, uint32_t index) {
  return rlw_agents_output(agents, index);
}

RLW_EXPORT(agents_reset) rlw_status rlw_web_agents_reset(rlw_agents *agents, uint32_t agent) {
  return rlw_agents_reset(agents, agent, &rlw_web_error);
}

RLW_EXPORT(agents_seed)
rlw_status rlw_web_agents_seed(rlw_agents *agents, uint32_t agent, uint32_t low, uint32_t high,
                               uint32_t stream) {
  return rlw_agents_seed(agents, agent, (uint64_t)high << 32 | low, stream, &rlw_web_error);
}

RLW_EXPORT(agents_state_size) size_t rlw_web_agents_state_size(const rlw_agents *agents) {
  return rlw_agents_state_size(agents);
}

RLW_EXPORT(agents_save)
rlw_status rlw_web_agents_save(const rlw_agents *agents, uint32_t agent, void *state) {
  return rlw_agents_save(agents, agent, state, &rlw_web_error);
}

RLW_EXPORT(agents_check_state)
rlw_status rlw_web_agents_check_state(const rlw_agents *agents, const void *state) {
  return rlw_agents_check_state(agents, state, &rlw_web_error);
}

RLW_EXPORT(agents_restore)
rlw_status rlw_web_agents_restore(rlw_agents *agents, uint32_t agent, const void *state) {
  return rlw_agents_restore(agents, agent, state, &rlw_web_error);
}
