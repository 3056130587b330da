#include "exercise.h"

#include <string.h>

#include "check.h"
#include "runtime/policy.h"

enum { AGENTS = 6, MAX_EXERCISED_FLOATS = 1 << 18, MAX_EXERCISED_COST = 1 << 22 };

// Counts down to the allocation that fails; negative while none should.
static long until_failure = -1;

static bool fails_now(void) { return until_failure >= 0 && until_failure-- == 0; }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size) { return fails_now() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) {
  return fails_now() ? NULL : __real_calloc(count, size);
}
void *__wrap_realloc(void *memory, size_t size) {
  return fails_now() ? NULL : __real_realloc(memory, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static bool is_small(const rlw_policy *policy) {
  double floats = 0;
  double cost = 0;
  for (rlw_value value = 1; value <= policy->graph.last; value++) {
    floats += policy->graph.nodes[value].size;
    cost += policy->graph.nodes[value].cost;
  }
  return floats < MAX_EXERCISED_FLOATS && cost < MAX_EXERCISED_COST;
}

static rlw_status step_twice(const rlw_spec *spec, rlw_agents *agents) {
  for (uint32_t index = 0; index < spec->input_count; index++) {
    const rlw_input *input = &spec->inputs[index];
    void *buffer = rlw_agents_input(agents, index);
    for (size_t i = 0; input->role == RLW_OBSERVATION && i < (size_t)AGENTS * input->size; i++) {
      if (input->type == RLW_F64) {
        ((double *)buffer)[i] = (double)(i % 2);
      } else {
        ((float *)buffer)[i] = (float)(i % 2);
      }
    }
  }
  rlw_error error;
  rlw_agents_step(agents, AGENTS, &error);
  for (uint32_t index = 0; index < spec->input_count; index++) {
    uint8_t *pixels = NULL;
    if (rlw_agents_use_pixels(agents, index, 4, &pixels, &error) == RLW_OUT_OF_MEMORY) {
      return RLW_OUT_OF_MEMORY;
    }
  }
  rlw_agents_step(agents, 1, &error);
  return rlw_agents_reset(agents, 0, &error);
}

rlw_status exercise_bundle(const uint8_t *data, size_t size) {
  rlw_policy *policy = NULL;
  rlw_error error;
  rlw_status status = rlw_policy_load(data, size, &policy, &error);
  for (int mode = 0; status == RLW_OK && mode < RLW_MODES && is_small(policy); mode++) {
    rlw_agents *agents = NULL;
    const rlw_status made = rlw_agents_create(policy, AGENTS, (rlw_mode)mode, &agents, &error);
    if (made == RLW_OK) {
      status = step_twice(rlw_policy_spec(policy), agents);
    } else if (made == RLW_OUT_OF_MEMORY) {
      status = made;
    }
    rlw_agents_destroy(agents);
  }
  rlw_layer layer;
  for (uint32_t i = 0; policy != NULL && rlw_policy_layer(policy, i, &layer); i++) {
    CHECK(layer.op != NULL);
  }
  rlw_policy_destroy(policy);
  return status;
}

size_t count_readable_prefixes(file_reader *read, const uint8_t *data, size_t size) {
  CHECK(read(data, size) == RLW_OK);
  size_t readable = 0;
  for (size_t length = 0; length < size; length++) {
    // At the very end of its allocation, so that reading on is seen.
    uint8_t *prefix = malloc(length + 1);
    CHECK(prefix != NULL);
    memcpy(prefix + 1, data, length);
    readable += read(prefix + 1, length) == RLW_OK;
    free(prefix);
  }
  return readable;
}

void check_prefixes(file_reader *read, const uint8_t *data, size_t size) {
  CHECK(count_readable_prefixes(read, data, size) == 0);
}

void check_allocation_failures(file_reader *read, const uint8_t *data, size_t size) {
  for (long allocation = 0;; allocation++) {
    until_failure = allocation;
    const rlw_status status = read(data, size);
    const bool has_failed = until_failure < 0;
    until_failure = -1;
    CHECK(status == (has_failed ? RLW_OUT_OF_MEMORY : RLW_OK));
    if (!has_failed) {
      return;
    }
  }
}
