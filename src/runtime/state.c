// What one agent remembers: resetting, seeding, saving and restoring it.
#include <string.h>

#include "runtime/agents.h"

typedef struct state_header {
  uint32_t policy_checksum, size;
  rlw_stream stream;
} state_header;

static rlw_status check_agent(const rlw_agents *agents, uint32_t agent, rlw_error *error) {
  if (agent >= agents->count) {
    return rlw_fail(error, RLW_BAD_ARGUMENT, "There is no agent %u among %u, numbered from 0.",
                    agent, agents->count);
  }
  return RLW_OK;
}

// Copies the agent's memories out to `to` or in from `from`. With neither, it clears them.
static void transfer(const rlw_agents *agents, uint32_t agent, uint8_t *to, const uint8_t *from) {
  size_t at = sizeof(state_header);
  for (const rlw_port *port = agents->ports; port < agents->ports + agents->port_count; port++) {
    if (port->memory == NULL) {
      continue;
    }
    uint8_t *memory = port->memory + agent * port->memory_bytes;
    if (to != NULL) {
      memcpy(to + at, memory, port->memory_bytes);
    } else if (from != NULL) {
      memcpy(memory, from + at, port->memory_bytes);
    } else {
      memset(memory, 0, port->memory_bytes);
    }
    at += port->memory_bytes;
  }
}

rlw_status rlw_agents_reset(rlw_agents *agents, uint32_t agent, rlw_error *error) {
  RLW_TRY(check_agent(agents, agent, error));
  transfer(agents, agent, NULL, NULL);
  return RLW_OK;
}

rlw_status rlw_agents_seed(rlw_agents *agents, uint32_t agent, uint64_t seed, uint32_t stream,
                           rlw_error *error) {
  RLW_TRY(check_agent(agents, agent, error));
  agents->streams[agent] = (rlw_stream){rlw_stream_key(seed, stream), 0};
  return RLW_OK;
}

size_t rlw_agents_state_size(const rlw_agents *agents) {
  return sizeof(state_header) + agents->state_bytes;
}

rlw_status rlw_agents_save(const rlw_agents *agents, uint32_t agent, void *state,
                           rlw_error *error) {
  RLW_TRY(check_agent(agents, agent, error));
  const state_header header = {agents->policy->checksum, (uint32_t)agents->state_bytes,
                               agents->streams[agent]};
  memcpy(state, &header, sizeof header);
  transfer(agents, agent, state, NULL);
  return RLW_OK;
}

rlw_status rlw_agents_check_state(const rlw_agents *agents, const void *state, rlw_error *error) {
  state_header header;
  memcpy(&header, state, sizeof header);
  if (header.policy_checksum != agents->policy->checksum || header.size != agents->state_bytes) {
    return rlw_fail(error, RLW_MISMATCH, "This state was not saved by an agent of this policy.");
  }
  return RLW_OK;
}

rlw_status rlw_agents_restore(rlw_agents *agents, uint32_t agent, const void *state,
                              rlw_error *error) {
  RLW_TRY(check_agent(agents, agent, error));
  RLW_TRY(rlw_agents_check_state(agents, state, error));
  memcpy(&agents->streams[agent], (const uint8_t *)state + offsetof(state_header, stream),
         sizeof(rlw_stream));
  transfer(agents, agent, NULL, state);
  return RLW_OK;
}
