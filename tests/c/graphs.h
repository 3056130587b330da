// Seeded numbers, and building and running small graphs, for the engine's tests.
#ifndef RLW_TESTS_GRAPHS_H
#define RLW_TESTS_GRAPHS_H

#include <math.h>
#include <string.h>

#include "builder/builder.h"
#include "check.h"
#include "runtime/policy.h"

static uint64_t random_state;

// From 0 to count - 1.
static inline uint32_t below(uint32_t count) {
  random_state = random_state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (uint32_t)(((random_state >> 32) * count) >> 32);
}

static inline float between(float low, float high) {
  return low + (high - low) * (float)below(1 << 20) * 0x1p-20F;
}

static inline rlw_value random_constant(rlw_builder *builder, rlw_shape shape, float low,
                                        float high) {
  const uint64_t size = rlw_shape_size(&shape);
  float *numbers = rlw_builder_alloc(builder, size, sizeof *numbers);
  for (uint64_t i = 0; numbers != NULL && i < size; i++) {
    numbers[i] = between(low, high);
  }
  return rlw_constant(builder, shape, numbers);
}

// Weights whose last axis is the outputs, scaled so that results are about as large as inputs.
static inline rlw_value random_weights(rlw_builder *builder, rlw_shape shape) {
  const float limit = 1.5F / sqrtf((float)rlw_shape_product(&shape, 0, shape.rank - 1));
  return random_constant(builder, shape, -limit, limit);
}

static inline rlw_value random_dense(rlw_builder *builder, rlw_value x, uint32_t width) {
  const uint32_t depth = rlw_shape_back(&rlw_node_of(builder, x)->shape, 0);
  const rlw_value weights = random_weights(builder, RLW_SHAPE(depth, width));
  return rlw_dense(builder, x, weights, random_constant(builder, RLW_SHAPE(width), -1, 1));
}

static inline rlw_value add_input(rlw_builder *builder, const char *name, rlw_shape shape) {
  return rlw_add_input(builder, &(rlw_input){name, shape});
}

static inline void add_output(rlw_builder *builder, rlw_value value) {
  char name[16];
  rlw_format(name, sizeof name, "%u", rlw_builder_spec(builder)->output_count);
  rlw_add_output(builder, name, value, RLW_REAL);
}

static inline void expect_ok(rlw_status status, const rlw_error *error) {
  if (status != RLW_OK) {
    (void)fprintf(stderr, "%s\n", error->message);
    abort();
  }
}

// Destroys the builder.
static inline rlw_bytes finish(rlw_builder *builder, uint32_t flags) {
  rlw_bytes bundle;
  rlw_error error;
  expect_ok(rlw_builder_finish(builder, flags, &bundle, &error), &error);
  rlw_builder_destroy(builder);
  return bundle;
}

// Frees the bundle.
static inline rlw_policy *load(rlw_bytes bundle) {
  rlw_policy *policy = NULL;
  rlw_error error;
  expect_ok(rlw_policy_load(bundle.data, bundle.size, &policy, &error), &error);
  free(bundle.data);
  return policy;
}

static inline rlw_agents *raw_agents(const rlw_policy *policy, uint32_t count) {
  rlw_agents *agents = NULL;
  rlw_error error;
  expect_ok(rlw_agents_create(policy, count, RLW_RAW, &agents, &error), &error);
  return agents;
}

static inline void step(rlw_agents *agents, uint32_t count) {
  rlw_error error;
  expect_ok(rlw_agents_step(agents, count, &error), &error);
}

// Steps a crowd on made-up observations `first` to `first + count - 1`, which lie within 2 of 0.
static inline rlw_agents *run_rows(const rlw_policy *policy, uint32_t first, uint32_t count) {
  const rlw_spec *spec = rlw_policy_spec(policy);
  rlw_agents *agents = raw_agents(policy, count);
  for (size_t row = 0; row < count; row++) {
    random_state = (first + row + 1) * 0x9E3779B97F4A7C15ULL;
    for (uint32_t index = 0; index < spec->input_count; index++) {
      const uint32_t size = spec->inputs[index].size;
      float *numbers = (float *)rlw_agents_input(agents, index) + row * size;
      for (uint32_t i = 0; i < size; i++) {
        numbers[i] = between(-2, 2);
      }
    }
  }
  step(agents, count);
  return agents;
}

static inline const float *output_row(const rlw_policy *policy, const rlw_agents *agents,
                                      uint32_t index, size_t row) {
  return (const float *)rlw_agents_output(agents, index) +
         row * rlw_policy_spec(policy)->outputs[index].size;
}

static inline bool is_close(double actual, double expected, double tolerance) {
  return actual == expected || (isnan(actual) && isnan(expected)) ||
         (isfinite(expected) && fabs(actual - expected) <= tolerance * fmax(1, fabs(expected)));
}

#endif
