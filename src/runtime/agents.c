#include "runtime/agents.h"

#include <string.h>

#include "kernels/multiply.h"

// A block's values should stay in the second-level cache beside the weights.
enum { BLOCK_BYTES = 192 << 10, LARGE_BLOCK_BYTES = 8 << 20 };
enum { WHOLE_TILES = RLW_TILE_ROWS * RLW_SHORT_TILE_ROWS, MAX_BLOCK = 2 * WHOLE_TILES };

static uint32_t block_size(const rlw_plan *plan, uint32_t count) {
  const uint32_t bytes = rlw_max(plan->scratch_floats, 1) * (uint32_t)sizeof(float);
  const uint32_t groups = BLOCK_BYTES / bytes / WHOLE_TILES;
  const uint32_t cached = groups != 0 ? groups * WHOLE_TILES : WHOLE_TILES;
  const uint32_t block = rlw_min(cached, rlw_max(LARGE_BLOCK_BYTES / bytes, 1));
  return rlw_min(rlw_min(block, MAX_BLOCK), count);
}

// Remembers a failure in the agents' count, so that callers need to check only once.
static void *allocate(rlw_agents *agents, uint64_t count, size_t element_size) {
  void *memory = agents->count != 0 ? rlw_arena_alloc(&agents->arena, count, element_size) : NULL;
  agents->count = memory != NULL ? agents->count : 0;
  return memory;
}

static void *add_result(rlw_agents *agents, rlw_value value, rlw_result_kind kind,
                        rlw_port *state) {
  if (value == RLW_NONE) {
    return NULL;
  }
  const rlw_node *node = &agents->policy->graph.nodes[value];
  void *buffer = allocate(agents, (uint64_t)agents->count * node->size, sizeof(float));
  agents->results[agents->result_count++] = (rlw_result){node, kind, buffer, state};
  return buffer;
}

static void add_port(rlw_agents *agents, const rlw_input *input) {
  rlw_port *port = &agents->ports[agents->port_count++];
  port->input = input;
  port->row_bytes = input->size * rlw_type_bytes(input->type);
  port->buffer = allocate(agents, agents->count, port->row_bytes);
  for (size_t i = 0; input->fill != 0 && i < (size_t)agents->count * input->size; i++) {
    if (input->type == RLW_F64) {
      ((double *)port->buffer)[i] = input->fill;
    } else {
      ((float *)port->buffer)[i] = input->fill;
    }
  }
  if (agents->mode != RLW_RAW && input->role == RLW_STATE) {
    port->memory = port->buffer;
    port->memory_bytes = port->row_bytes;
    add_result(agents, input->next, RLW_RESULT_STATE, port);
  } else if (agents->mode != RLW_RAW && input->image.frames > 1) {
    port->memory_bytes = port->row_bytes + sizeof(uint32_t);
    port->memory = allocate(agents, agents->count, port->memory_bytes);
  }
  agents->state_bytes += port->memory_bytes;
  agents->remembers |= port->memory_bytes != 0;
}

static void add_results(rlw_agents *agents, const rlw_spec *spec) {
  const rlw_action *action = &spec->action;
  const rlw_mode mode = agents->mode;
  if (mode != RLW_RAW) {
    agents->continuous =
        add_result(agents, rlw_action_part(action->continuous, action->sampled_continuous, mode),
                   RLW_RESULT_ACTION, NULL);
    agents->discrete =
        add_result(agents, rlw_action_part(action->discrete, action->sampled_discrete, mode),
                   RLW_RESULT_INTEGERS, NULL);
  }
  for (uint32_t i = 0; mode == RLW_RAW && i < spec->output_count; i++) {
    const rlw_kind kind = spec->outputs[i].kind;
    add_result(agents, spec->outputs[i].value,
               kind == RLW_INTEGER || kind == RLW_BOOLEAN ? RLW_RESULT_INTEGERS : RLW_RESULT_FLOATS,
               NULL);
  }
}

static bool set_up(rlw_agents *agents) {
  const rlw_graph *graph = &agents->policy->graph;
  const rlw_spec *spec = &graph->spec;
  const rlw_plan *plan = agents->plan;
  rlw_frame *frame = &agents->frame;
  frame->nodes = graph->nodes;
  frame->data = allocate(agents, graph->last + 1, sizeof *frame->data);
  frame->work = allocate(agents, plan->work_floats + 4, sizeof(float));
  agents->scratch = allocate(agents, (uint64_t)plan->scratch_floats * agents->block, sizeof(float));
  agents->streams = allocate(agents, agents->count, sizeof(rlw_stream));
  agents->ports = allocate(agents, spec->input_count, sizeof(rlw_port));
  agents->results =
      allocate(agents, spec->input_count + spec->output_count + 2, sizeof(rlw_result));
  if (agents->count == 0) {
    return false;
  }
  for (rlw_value value = 1; value <= graph->last; value++) {
    frame->data[value] = (void *)graph->nodes[value].data;
  }
  for (uint32_t agent = 0; agent < agents->count; agent++) {
    agents->streams[agent].key = rlw_stream_key(0, agent);
  }
  add_results(agents, spec);
  for (uint32_t i = 0; i < spec->input_count; i++) {
    add_port(agents, &spec->inputs[i]);
  }
  return agents->count != 0;
}

static rlw_status check_request(const rlw_spec *spec, uint32_t count, rlw_mode mode,
                                rlw_error *error) {
  const rlw_action *action = &spec->action;
  if (count == 0 || (uint32_t)mode > RLW_RAW) {
    return rlw_fail(error, RLW_BAD_ARGUMENT, "Agents need a count of 1 or more, and a known mode.");
  }
  uint64_t row_bytes = ((uint64_t)action->continuous_size + action->discrete_size) * sizeof(float);
  for (uint32_t i = 0; i < spec->input_count; i++) {
    row_bytes += (uint64_t)spec->inputs[i].size * rlw_type_bytes(spec->inputs[i].type);
  }
  for (uint32_t i = 0; mode == RLW_RAW && i < spec->output_count; i++) {
    row_bytes += (uint64_t)spec->outputs[i].size * sizeof(float);
  }
  if (count > RLW_MAX_AGENTS || row_bytes > RLW_MAX_SCRATCH_BYTES ||
      row_bytes * count > RLW_MAX_CROWD_BYTES) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "%u agents of %llu bytes each are past a limit: %d agents, %d bytes each, %d "
                    "bytes in all. Step fewer at a time.",
                    count, (unsigned long long)row_bytes, RLW_MAX_AGENTS, RLW_MAX_SCRATCH_BYTES,
                    RLW_MAX_CROWD_BYTES);
  }
  if (mode != RLW_RAW && action->continuous_size + action->discrete_size == 0) {
    return rlw_fail(error, RLW_NO_ACTION, "%s",
                    action->problem != NULL ? action->problem
                                            : "The policy names no action. Choose an output with "
                                              "the option \"action\", or call run.");
  }
  if (mode == RLW_SAMPLE && action->can_sample == 0) {
    return rlw_fail(error, RLW_UNSUPPORTED,
                    "The policy holds no distribution to sample from. Leave out \"sample\".");
  }
  return RLW_OK;
}

rlw_status rlw_agents_create(const rlw_policy *policy, uint32_t count, rlw_mode mode,
                             rlw_agents **agents, rlw_error *error) {
  *agents = NULL;
  RLW_TRY(check_request(&policy->graph.spec, count, mode, error));
  rlw_arena arena = {0};
  rlw_agents *made = rlw_arena_alloc(&arena, 1, sizeof *made);
  if (made != NULL) {
    const rlw_plan *plan = &policy->plans[mode];
    *made = (rlw_agents){arena, policy, plan, mode, count, block_size(plan, count)};
  }
  if (made == NULL || !set_up(made)) {
    rlw_agents_destroy(made);
    return rlw_fail_out_of_memory(error);
  }
  *agents = made;
  return RLW_OK;
}

void rlw_agents_destroy(rlw_agents *agents) {
  if (agents != NULL) {
    rlw_arena_free(&agents->arena);
  }
}

void *rlw_agents_input(rlw_agents *agents, uint32_t index) {
  return index < agents->port_count ? agents->ports[index].buffer : NULL;
}

const float *rlw_agents_continuous(const rlw_agents *agents) { return agents->continuous; }
const int32_t *rlw_agents_discrete(const rlw_agents *agents) { return agents->discrete; }

const void *rlw_agents_output(const rlw_agents *agents, uint32_t index) {
  return agents->mode == RLW_RAW && index < agents->result_count ? agents->results[index].buffer
                                                                 : NULL;
}
