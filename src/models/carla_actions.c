#include "models/carla_actions.h"

#include "base/shape.h"
#include "builder/blocks.h"

enum { CONTROLS = 3 };

static const float LOW[CONTROLS] = {0, 0, -1};
static const float HIGH[CONTROLS] = {1, 1, 1};
static const char *const NAMES[] = {"throttle", "brake", "steer", "action"};

// Rows of {forward, steer}.
static const float DEFAULT_TABLE[][2] = {
    {0, 0},     {0, -0.5F}, {0, 0.5F},      {1, 0},        {-0.5F, 0},
    {1, -0.5F}, {1, 0.5F},  {-0.5F, -0.5F}, {-0.5F, 0.5F},
};

// Turns a last axis of {forward, steer} into {throttle, brake, steer}.
static rlw_value controls_of(rlw_builder *builder, const rlw_carla *model, rlw_value pairs) {
  static const float SPREAD[] = {1, -1, 0, 0, 0, 1};
  if (model->squash_action_logits) {
    pairs = rlw_unary(builder, rlw_apply(builder, RLW_SIGMOID, pairs),
                      (rlw_function){RLW_AFFINE, 2, -1});
  }
  const rlw_value spread = rlw_constant(builder, RLW_SHAPE(2, CONTROLS), SPREAD);
  const rlw_value controls = rlw_unary(builder, rlw_dense(builder, pairs, spread, RLW_NONE),
                                       (rlw_function){RLW_CLIP, -1, 1});
  return rlw_binary(builder, RLW_MAX, controls, rlw_vector(builder, LOW, CONTROLS));
}

static void set_discrete(rlw_builder *builder, const rlw_carla *model, rlw_value logits) {
  const bool is_default = model->action_table == NULL;
  const uint32_t count = is_default ? RLW_COUNT(DEFAULT_TABLE) : model->action_count;
  if (count != rlw_size_of(builder, logits)) {
    rlw_builder_fail(builder, RLW_MISMATCH,
                     "The network has %u outputs, but the action table has %u rows. Set "
                     "\"actions\" to the [forward, steer] pairs it was trained with, or to "
                     "\"continuous\".",
                     rlw_size_of(builder, logits), count);
  }
  const float *pairs = is_default ? (const float *)DEFAULT_TABLE : model->action_table;
  const rlw_value table =
      controls_of(builder, model, rlw_constant(builder, RLW_SHAPE(count, 2), pairs));
  rlw_action action = {.low = LOW, .high = HIGH, .branches = &count, .names = NAMES};
  action.discrete = rlw_choose(builder, logits, false);
  action.continuous = rlw_flatten(builder, rlw_take(builder, table, action.discrete, 0));
  action.sampled_discrete = rlw_choose(builder, logits, true);
  action.sampled_continuous =
      rlw_flatten(builder, rlw_take(builder, table, action.sampled_discrete, 0));
  rlw_set_action(builder, &action);
}

static void set_continuous(rlw_builder *builder, const rlw_carla *model, rlw_value output) {
  const uint32_t size = rlw_size_of(builder, output);
  if (size != 2 && size != 4) {
    rlw_builder_fail(builder, RLW_MISMATCH,
                     "The network has %u outputs, but a continuous one has 2 means, then 2 "
                     "log-stds. Set \"actions\" to \"discrete\" or to its action table.",
                     size);
  }
  const rlw_value mean = rlw_columns(builder, output, 0, 2);
  rlw_action action = {.low = LOW, .high = HIGH, .names = NAMES};
  action.continuous = controls_of(builder, model, mean);
  if (size == 4) {
    const rlw_value draw = rlw_sample_normal(builder, mean, rlw_columns(builder, output, 2, 2));
    action.sampled_continuous = controls_of(builder, model, draw);
  }
  rlw_set_action(builder, &action);
}

void rlw_carla_set_action(rlw_builder *builder, const rlw_carla *model, rlw_value output) {
  if (model->actions == RLW_CARLA_DISCRETE) {
    set_discrete(builder, model, output);
  } else if (model->actions == RLW_CARLA_CONTINUOUS) {
    set_continuous(builder, model, output);
  } else if (model->squash_action_logits) {
    rlw_builder_fail(builder, RLW_BAD_ARGUMENT,
                     "\"squash_action_logits\" applies to controls. Set \"actions\" as well.");
  } else {
    rlw_set_action(builder, &(rlw_action){.continuous = output});
  }
}
