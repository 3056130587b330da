// One step of a crowd: check, compute and collect block by block, then commit.
#include <float.h>
#include <math.h>

#include "kernels/simd.h"
#include "runtime/agents.h"

// Well above FLT_MIN, so that products of decayed state and weights are not subnormal either.
#define SMALLEST_STATE 1e-30F

static const char *find_objection(const rlw_input *input, double x) {
  if (!isfinite(x)) {
    return "finite";
  }
  if (input->kind == RLW_BOOLEAN && x != 0 && x != 1) {
    return "0 or 1";
  }
  if (input->kind == RLW_INTEGER && (floor(x) != x || fabs(x) >= RLW_MAX_EXACT_INTEGER)) {
    return "a whole number below 2^24 in size";
  }
  return NULL;
}

static RLW_NOINLINE rlw_status check_each(const rlw_agents *agents, const rlw_port *port,
                                          size_t first, size_t count, rlw_error *error) {
  const rlw_input *input = port->input;
  for (size_t i = first * input->size; i < (first + count) * input->size; i++) {
    const double x =
        input->type == RLW_F64 ? ((double *)port->buffer)[i] : ((float *)port->buffer)[i];
    const char *wanted = find_objection(input, x);
    if (wanted != NULL) {
      rlw_fail(error, RLW_BAD_OBSERVATION, "Input \"%s\" is %g at index %zu", input->name, x,
               i % input->size);
      if (agents->count > 1) {
        rlw_error_append(error, " of agent %zu", i / input->size);
      }
      rlw_error_append(error, "; it must be %s. No state was changed.", wanted);
      return RLW_BAD_OBSERVATION;
    }
  }
  return RLW_OK;
}

static rlw_status bind_inputs(rlw_agents *agents, uint32_t first, uint32_t count,
                              rlw_error *error) {
  for (const rlw_port *port = agents->ports; port < agents->ports + agents->port_count; port++) {
    const rlw_input *input = port->input;
    void *rows = port->buffer + first * port->row_bytes;
    agents->frame.data[input->value] = rows;
    if (port->pixel_channels != 0) {
      for (uint32_t agent = first; agent < first + count; agent++) {
        rlw_read_pixels(port, agent);
      }
    } else if (input->kind != RLW_FEATURE && (input->kind != RLW_REAL || input->type != RLW_F32 ||
                                              !rlw_all_finite(rows, count * input->size))) {
      RLW_TRY(check_each(agents, port, first, count, error));
    }
  }
  return RLW_OK;
}

// Returns whether every number was fit to hand on.
static bool collect(const rlw_result *result, const float *from, float *to, uint32_t count) {
  v128_t unfit = v_all(0);
  for (uint32_t i = 0; i < count; i += RLW_LANES) {
    v128_t x = v_load(from + i);
    const v128_t limit = v_all(result->kind == RLW_RESULT_INTEGERS ? 0x1p31F : INFINITY);
    const v128_t fits = wasm_f32x4_lt(wasm_f32x4_abs(x), limit);
    unfit = wasm_v128_or(unfit, v_keep(wasm_v128_not(fits), count - i));
    if (result->kind == RLW_RESULT_INTEGERS) {
      x = wasm_i32x4_trunc_sat_f32x4(wasm_v128_and(x, fits));
    } else if (result->kind == RLW_RESULT_STATE) {
      x = v_flush(x, SMALLEST_STATE);
    }
    v_store(to + i, x);
  }
  return result->kind == RLW_RESULT_FLOATS || !wasm_v128_any_true(unfit);
}

static bool collect_results(const rlw_agents *agents, size_t first, uint32_t count) {
  bool fit = true;
  for (uint32_t i = 0; i < agents->result_count; i++) {
    const rlw_result *result = &agents->results[i];
    const rlw_node *node = result->node;
    const float *from = agents->frame.data[node->storage];
    float *to = (float *)result->buffer + first * node->size;
    const uint32_t rows_at_once = node->stride != 0 ? count : 1;
    for (size_t row = 0; row < count; row += rows_at_once) {
      fit &= collect(result, from, to + row * node->size, rows_at_once * node->size);
    }
  }
  return fit;
}

static RLW_NOINLINE rlw_status fail_numeric(uint32_t faults, rlw_error *error) {
  const char *cause = "The network's result is NaN or infinite";
  if ((faults & RLW_FAULT_INDEX) != 0) {
    cause = "An index or a discrete observation is out of range";
  } else if ((faults & RLW_FAULT_INTEGER) != 0) {
    cause = "An integer in the network is not below 2^24 in size";
  }
  return rlw_fail(error, RLW_NUMERIC,
                  "%s. Look for observations that the policy was not trained on, with check(). No "
                  "state was changed.",
                  cause);
}

static void commit(rlw_agents *agents, uint32_t count) {
  for (uint32_t i = 0; i < agents->result_count; i++) {
    const rlw_result *result = &agents->results[i];
    if (result->state != NULL) {
      memcpy(result->state->buffer, result->buffer, count * result->state->row_bytes);
    }
  }
  for (const rlw_port *port = agents->ports; port < agents->ports + agents->port_count; port++) {
    for (uint32_t agent = 0; port->pixel_channels && port->memory && agent < count; agent++) {
      rlw_remember_frames(port, agent);
    }
  }
}

rlw_status rlw_agents_step(rlw_agents *agents, uint32_t count, rlw_error *error) {
  if (count > agents->count) {
    return rlw_fail(error, RLW_BAD_ARGUMENT, "Cannot step %u agents of %u.", count, agents->count);
  }
  rlw_frame *frame = &agents->frame;
  const rlw_step *end = agents->plan->steps + agents->plan->step_count;
  for (uint32_t first = 0; first < count; first += agents->block) {
    const uint32_t block = rlw_min(count - first, agents->block);
    RLW_TRY(bind_inputs(agents, first, block, error));
    frame->streams = agents->mode == RLW_SAMPLE ? agents->streams + first : NULL;
    frame->faults = 0;
    frame->turn++;
    for (const rlw_step *step = agents->plan->steps; step < end; step++) {
      frame->agents = step->node->stride != 0 ? block : 1;
      float *out = agents->scratch + (size_t)step->offset * agents->block;
      frame->data[step->node->storage] = out;
      step->run(step->node, step->prepared, frame, out);
    }
    const uint32_t tolerated = agents->mode == RLW_RAW ? RLW_FAULT_NAN_CHOICE : 0;
    if (!collect_results(agents, first, block) || (frame->faults & ~tolerated) != 0) {
      return fail_numeric(frame->faults, error);
    }
  }
  if (agents->remembers) {
    commit(agents, count);
  }
  for (uint32_t agent = 0; agents->mode == RLW_SAMPLE && agent < count; agent++) {
    agents->streams[agent].steps++;
  }
  return RLW_OK;
}
