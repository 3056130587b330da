// The layers' kernels at the sizes where they change method, against plain loops.
#include <float.h>

#include "kernels/conv.h"
#include "reference.h"

static void check_dense_sizes(void) {
  static const uint32_t sizes[] = {1, 3, 8, 15, 17, 33, 64, 131};
  for (uint32_t i = 0; i < RLW_COUNT(sizes) * RLW_COUNT(sizes); i++) {
    rlw_builder *builder = rlw_builder_create();
    const rlw_value x = add_input(builder, "x", RLW_SHAPE(sizes[i / RLW_COUNT(sizes)]));
    random_dense(builder, x, sizes[i % RLW_COUNT(sizes)]);
    check_each_node(builder, 1 + i % 11);
  }
}

// A wide layer after a ReLU skips zeros for up to three agents, and for no more.
static void check_sparse_dense(uint32_t depth, uint32_t width) {
  rlw_builder *builders[2];
  for (int i = 0; i < 2; i++) {
    builders[i] = rlw_builder_create();
    const rlw_value x = add_input(builders[i], "x", RLW_SHAPE(depth));
    add_output(builders[i], random_dense(builders[i], rlw_apply(builders[i], RLW_RELU, x), width));
  }
  check_each_node(builders[0], 3);
  rlw_policy *policy = load(finish(builders[1], 0));
  CHECK(policy->plans[RLW_RAW].work_floats != 0);
  rlw_agents *few = run_rows(policy, 0, 3);
  rlw_agents *many = run_rows(policy, 0, 9);
  CHECK(memcmp(rlw_agents_output(few, 0), rlw_agents_output(many, 0), sizeof(float) * 3 * width) ==
        0);
  rlw_agents_destroy(few);
  rlw_agents_destroy(many);
  rlw_policy_destroy(policy);
}

// Returns whether the convolution, whose kernel is twice its stride, took Winograd's way.
static bool check_strided_conv(void) {
  rlw_window window = {0};
  rlw_shape image = RLW_SHAPE(0, 0, 1 + below(5));
  for (int axis = 0; axis < 2; axis++) {
    window.stride[axis] = 1 + below(3);
    window.size[axis] = 2 * window.stride[axis];
    window.pad_before[axis] = below(2) * below(5);
    window.pad_after[axis] = below(2) * below(5);
    image.dims[axis] = window.stride[axis] * (6 + below(12)) + below(3);
  }
  rlw_builder *builder = rlw_builder_create();
  const uint32_t width = 7 + below(12);
  const rlw_value x = add_input(builder, "x", image);
  const rlw_value weights =
      random_weights(builder, RLW_SHAPE(window.size[0], window.size[1], image.dims[2], width));
  const rlw_value bias = random_constant(builder, RLW_SHAPE(width), -1, 1);
  const rlw_node *conv = rlw_node_of(builder, rlw_conv(builder, x, weights, bias, window));
  const rlw_winograd *winograd = NULL;
  uint64_t work = 0;
  CHECK(rlw_prepare_winograd(conv, builder->graph.nodes, &builder->graph.arena, &winograd, &work) ==
        RLW_OK);
  const uint64_t resumed = random_state;
  check_each_node(builder, 2);
  random_state = resumed;
  return winograd != NULL;
}

// The sum is largest where the inputs point the way of an output's weights.
static void check_int16_extremes(uint32_t depth) {
  static const float sizes[] = {0, 1e-42F, 1e-25F, 1e-9F, 1, 3e9F, 1e19F, 1e30F, FLT_MAX};
  rlw_builder *builder = rlw_builder_create();
  float *weights = rlw_builder_alloc(builder, (uint64_t)depth * 2, sizeof *weights);
  for (size_t i = 0; i < depth; i++) {
    weights[2 * i] = (i % 3 == 0 ? -0.5F : 0.5F) / (float)depth;
    weights[2 * i + 1] = -weights[2 * i];
  }
  const rlw_value x = add_input(builder, "x", RLW_SHAPE(depth));
  add_output(builder,
             rlw_dense(builder, x, rlw_constant(builder, RLW_SHAPE(depth, 2), weights), RLW_NONE));
  rlw_policy *policy = load(finish(builder, RLW_FINISH_INT16));
  CHECK(policy->plans[RLW_RAW].steps[0].node->op == RLW_OP_DENSE_INT16);
  rlw_agents *agents = raw_agents(policy, RLW_COUNT(sizes));
  float *inputs = rlw_agents_input(agents, 0);
  for (size_t i = 0; i < RLW_COUNT(sizes) * depth; i++) {
    inputs[i] = i % depth % 3 == 0 ? -sizes[i / depth] : sizes[i / depth];
  }
  step(agents, RLW_COUNT(sizes));
  for (size_t row = 0; row < RLW_COUNT(sizes); row++) {
    const float *sums = output_row(policy, agents, 0, row);
    CHECK(fabs(sums[0] - sizes[row] / 2.0) <= 1e-2 * sizes[row] / 2 + 1e-30);
    CHECK(sums[1] == -sums[0]);
  }
  rlw_agents_destroy(agents);
  rlw_policy_destroy(policy);
}

// Subnormal weights would slow some processors. Times 1e38, any that is left would show.
static void check_subnormal_weights(uint32_t width, uint32_t rows) {
  rlw_builder *builder = rlw_builder_create();
  const rlw_value x = rlw_apply(builder, RLW_RELU, add_input(builder, "x", RLW_SHAPE(1)));
  const rlw_value tiny = random_constant(builder, RLW_SHAPE(1, width), 1e-40F, 1e-39F);
  add_output(builder, rlw_dense(builder, x, tiny, tiny));
  add_output(builder, rlw_binary(builder, RLW_MUL, x, tiny));
  rlw_policy *policy = load(finish(builder, 0));
  rlw_agents *agents = raw_agents(policy, rows);
  *(float *)rlw_agents_input(agents, 0) = 1e38F;
  step(agents, rows);
  for (uint32_t i = 0; i < width; i++) {
    CHECK(output_row(policy, agents, 0, 0)[i] == 0 && output_row(policy, agents, 1, 0)[i] == 0);
  }
  rlw_agents_destroy(agents);
  rlw_policy_destroy(policy);
}

// Layers that share weights, with the same bias or not, each give their own result.
static void check_shared_weights(void) {
  rlw_builder *builder = rlw_builder_create();
  const rlw_value weights = random_weights(builder, RLW_SHAPE(128, 128));
  const rlw_value bias = random_weights(builder, RLW_SHAPE(128));
  rlw_value x = add_input(builder, "x", RLW_SHAPE(128));
  for (int i = 0; i < 7; i++) {
    x = rlw_apply(builder, RLW_RELU, rlw_dense(builder, x, weights, i / 2 == 2 ? RLW_NONE : bias));
    x = i == 4 ? rlw_broadcast(builder, x, RLW_SHAPE(2, 128)) : x;
  }
  check_each_node(builder, 1);
}

int main(void) {
  check_shared_weights();
  check_dense_sizes();
  check_sparse_dense(1, 128);
  check_sparse_dense(37, 131);
  check_sparse_dense(256, 258);
  int by_winograd = 0;
  for (int i = 0; i < 40; i++) {
    by_winograd += check_strided_conv();
  }
  CHECK(by_winograd >= 10 && by_winograd < 40);
  static const uint32_t depths[] = {1, 2, 7, 64, 1001, RLW_INT16_MAX_DEPTH};
  for (size_t i = 0; i < RLW_COUNT(depths); i++) {
    check_int16_extremes(depths[i]);
  }
  check_subnormal_weights(19, 1);
  check_subnormal_weights(130, 1);
  check_subnormal_weights(130, 8);
  return 0;
}
