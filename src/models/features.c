#include "rlwasm/import/features.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/shape.h"
#include "builder/blocks.h"
#include "models/variables.h"

// Neighbouring features share one rlw_features op. A column that it cannot make ends the run.
typedef struct row {
  rlw_builder *builder;
  uint32_t candidates;
  rlw_feature *run;
  uint32_t run_length;
  rlw_value *parts;
  uint32_t part_count;
} row;

enum { MOST_PARTS_OF_A_FEATURE = 2 };

static void append_part(row *joined, rlw_value part) {
  const rlw_shape shape = rlw_shape_of(joined->builder, part);
  const uint32_t width = rlw_shape_back(&shape, 0);
  joined->parts[joined->part_count++] =
      joined->candidates == 0
          ? rlw_flatten(joined->builder, part)
          : rlw_broadcast(joined->builder, part, RLW_SHAPE(joined->candidates, width));
}

static void end_run(row *joined) {
  if (joined->run_length > 0) {
    append_part(joined, rlw_features(joined->builder, joined->run, joined->run_length));
    joined->run_length = 0;
  }
}

static void append_columns(row *joined, rlw_value columns) {
  end_run(joined);
  append_part(joined, columns);
}

// The input as a float32 column.
static rlw_value column_of(rlw_builder *builder, rlw_value input) {
  return rlw_features(builder, &(rlw_feature){.x = input, .columns = RLW_COLUMN_VALUE}, 1);
}

static double preprocess(const rlw_named_feature *feature, double x) {
  return feature->flags & RLW_FEATURE_LOG ? log(x + feature->log_offset) : x;
}

static void set_z_score(rlw_builder *builder, const rlw_named_feature *feature, rlw_feature *op) {
  const uint32_t count = feature->quantile_count;
  double sum = 0;
  for (uint32_t i = 0; i < count; i++) {
    sum += preprocess(feature, feature->quantiles[i]);
  }
  const double mean = sum / count;
  double squares = 0;
  for (uint32_t i = 0; i < count; i++) {
    const double difference = preprocess(feature, feature->quantiles[i]) - mean;
    squares += difference * difference;
  }
  op->columns |= RLW_COLUMN_Z_SCORE | (feature->flags & RLW_FEATURE_LOG ? RLW_COLUMN_LOG : 0);
  op->log_offset = (float)feature->log_offset;
  op->mean = (float)mean;
  op->deviation = (float)(sqrt(squares / count) + feature->eps);
  if (isinf(feature->quantiles[0]) || isinf(feature->quantiles[count - 1])) {
    rlw_builder_fail(builder, RLW_BAD_ARGUMENT,
                     "The feature \"%s\" has an infinite quantile, and so no z-score. Set its "
                     "\"with_z_score_normalization\" to false.",
                     feature->name);
  } else if (!isfinite(op->mean)) {
    rlw_builder_fail(builder, RLW_BAD_ARGUMENT,
                     "The feature \"%s\" has the quantile %g, for which log(x + %g) is not finite. "
                     "Raise its \"log_offset\".",
                     feature->name, feature->quantiles[0], feature->log_offset);
  } else if (!(op->deviation > 0)) {
    rlw_builder_fail(builder, RLW_BAD_ARGUMENT,
                     "The z-score of the feature \"%s\" would divide by %g. Raise its \"eps\".",
                     feature->name, op->deviation);
  }
}

static rlw_feature quantile_op(rlw_builder *builder, const rlw_named_feature *feature,
                               rlw_value x) {
  const uint32_t count = feature->quantile_count;
  if (count == 0) {
    rlw_builder_fail(builder, RLW_BAD_ARGUMENT, "The feature \"%s\" has no quantiles.",
                     feature->name);
  }
  float *boundaries = rlw_builder_alloc(builder, count, sizeof *boundaries);
  rlw_feature op = {
      .x = x, .columns = RLW_COLUMN_QUANTILE, .boundaries = boundaries, .boundary_count = count};
  if (boundaries == NULL) {
    return op;
  }
  for (uint32_t i = 0; i < count; i++) {
    boundaries[i] = (float)feature->quantiles[i];
    if (isnan(boundaries[i]) || (i > 0 && boundaries[i] < boundaries[i - 1])) {
      rlw_builder_fail(builder, RLW_BAD_ARGUMENT,
                       "The quantiles of \"%s\" must be sorted numbers, but index %u is %g.",
                       feature->name, i, feature->quantiles[i]);
    }
  }
  op.columns |= feature->flags & RLW_FEATURE_SQRT ? RLW_COLUMN_SQRT : 0;
  if (feature->flags & RLW_FEATURE_Z_SCORE) {
    set_z_score(builder, feature, &op);
  }
  return op;
}

// Appends the flag, and gives x with 1 in place of an infinity.
static rlw_value flag_infinities(row *joined, rlw_value x) {
  rlw_builder *builder = joined->builder;
  const rlw_value column = column_of(builder, x);
  const rlw_value largest = rlw_scalar(builder, FLT_MAX);
  const rlw_value is_infinite =
      rlw_binary(builder, RLW_LESS, largest, rlw_apply(builder, RLW_ABS, column));
  append_columns(joined, is_infinite);
  return rlw_flatten(builder, rlw_where(builder, is_infinite, rlw_scalar(builder, 1), column));
}

static void append_feature(row *joined, rlw_variables *variables, const rlw_named_feature *feature,
                           rlw_value x) {
  rlw_builder *builder = joined->builder;
  if (feature->flags & RLW_FEATURE_IS_INF) {
    x = flag_infinities(joined, x);
  }
  if (feature->kind == RLW_FEATURE_QUANTILE) {
    joined->run[joined->run_length++] = quantile_op(builder, feature, x);
  } else if (feature->kind == RLW_FEATURE_IDENTITY) {
    joined->run[joined->run_length++] = (rlw_feature){.x = x, .columns = RLW_COLUMN_VALUE};
  } else if (feature->kind == RLW_FEATURE_ZERO) {
    append_columns(joined, rlw_vector(builder, &(float){0}, 1));
  } else if (feature->kind == RLW_FEATURE_EMBEDDING) {
    const rlw_value table = rlw_variable_constant(variables, feature->embedding, RLW_SHAPE(0, 0));
    const rlw_value indices = rlw_flatten(builder, column_of(builder, x));
    append_columns(joined, rlw_take(builder, table, indices, 0));
  }
}

static const char *mask_name(const rlw_feature_model *model) {
  return model->mask == NULL ? "mask" : model->mask;
}

static bool is_per_candidate(const rlw_feature_model *model, const rlw_named_feature *feature) {
  return model->candidates > 0 && !(feature->flags & RLW_FEATURE_SCALAR);
}

static rlw_value add_mask(rlw_builder *builder, const char *name, uint32_t size) {
  const rlw_input mask = {
      .name = name, .shape = RLW_SHAPE(size), .kind = RLW_BOOLEAN, .role = RLW_MASK, .fill = 1};
  return rlw_add_input(builder, &mask);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const rlw_named_feature *)a)->name, ((const rlw_named_feature *)b)->name);
}

// Declares the inputs and joins their columns. `*mask` is the feature of the mask's name, if any.
static rlw_value add_features(rlw_variables *variables, const rlw_feature_model *model,
                              rlw_value *mask) {
  rlw_builder *builder = variables->reader.builder;
  const uint32_t count = model->feature_count;
  rlw_named_feature *sorted = rlw_builder_alloc(builder, count, sizeof *sorted);
  row joined = {.builder = builder, .candidates = model->candidates};
  joined.run = rlw_builder_alloc(builder, count, sizeof *joined.run);
  joined.parts =
      rlw_builder_alloc(builder, (uint64_t)count * MOST_PARTS_OF_A_FEATURE, sizeof *joined.parts);
  if (sorted == NULL || joined.run == NULL || joined.parts == NULL) {
    return RLW_NONE;
  }
  memcpy(sorted, model->features, count * sizeof *sorted);
  qsort(sorted, count, sizeof *sorted, compare_names);
  for (const rlw_named_feature *feature = sorted; feature < sorted + count; feature++) {
    const rlw_input input = {
        .name = feature->name,
        .shape = is_per_candidate(model, feature) ? RLW_SHAPE(model->candidates) : (rlw_shape){0},
        .type = RLW_F64,
        .kind = RLW_FEATURE};
    const rlw_value x = rlw_add_input(builder, &input);
    if (strcmp(feature->name, mask_name(model)) == 0) {
      *mask = rlw_flatten(builder, column_of(builder, x));
    }
    append_feature(&joined, variables, feature, x);
  }
  end_run(&joined);
  if (joined.part_count == 0) {
    return rlw_builder_fail(builder, RLW_BAD_ARGUMENT,
                            "Every feature is discarded. Keep one at least.");
  }
  return joined.part_count == 1
             ? joined.parts[0]
             : rlw_concat(builder, joined.parts, joined.part_count, model->candidates > 0);
}

static void set_choice(rlw_builder *builder, const rlw_feature_model *model, rlw_value logits,
                       rlw_value mask) {
  const uint32_t choices = rlw_size_of(builder, logits);
  if (choices == 1 && model->candidates == 0) {
    rlw_set_action(builder,
                   &(rlw_action){.problem = "The network gives one score, so there is "
                                            "nothing to choose between. Set \"candidates\" "
                                            "in the recipe, or call run()."});
    return;
  }
  if (mask == RLW_NONE) {
    mask = add_mask(builder, mask_name(model), choices);
  } else if (rlw_size_of(builder, mask) != choices) {
    rlw_builder_fail(builder, RLW_MISMATCH,
                     "The feature \"%s\" is the mask, but has %u values for %u actions. Set "
                     "\"candidates\", or give \"mask\" another name.",
                     mask_name(model), rlw_size_of(builder, mask), choices);
  }
  logits = rlw_where(builder, mask, logits, rlw_scalar(builder, -FLT_MAX));
  rlw_action action = {.branches = &choices};
  action.discrete = rlw_choose(builder, logits, false);
  action.sampled_discrete = rlw_choose(builder, logits, true);
  rlw_set_action(builder, &action);
}

static void add_network(rlw_variables *variables, const rlw_feature_model *model) {
  rlw_builder *builder = variables->reader.builder;
  rlw_value mask = RLW_NONE;
  rlw_value x = add_features(variables, model, &mask);
  rlw_add_output(builder, "features", x, RLW_REAL);
  rlw_set_metadata(builder, "source", "Quantile features");
  if (model->layer_count == 0) {
    rlw_set_action(builder, &(rlw_action){.problem = "This recipe has features but no network. "
                                                     "Add \"weights\" and \"layers\" to it, or "
                                                     "call run() for the features."});
    return;
  }
  for (uint32_t i = 0; i < model->layer_count; i++) {
    const bool is_last = i + 1 == model->layer_count;
    const uint32_t width = is_last && model->candidates > 0 ? 1 : 0;
    x = rlw_variable_dense(variables, RLW_KERAS_NAMES, model->layers[i], x, width);
    x = is_last ? rlw_flatten(builder, x) : rlw_apply(builder, model->activation, x);
  }
  rlw_add_output(builder, "output", x, RLW_REAL);
  set_choice(builder, model, x, mask);
}

rlw_status rlw_import_features(const rlw_feature_model *model, rlw_bytes *bundle,
                               rlw_error *error) {
  if (model->feature_count == 0 || model->feature_count >= RLW_MAX_PORTS ||
      model->layer_count > RLW_MAX_MODEL_LAYERS) {
    return rlw_fail(error, model->feature_count == 0 ? RLW_BAD_ARGUMENT : RLW_TOO_LARGE,
                    "A model has 1 to %d features and up to %d layers; this one has %u and %u.",
                    RLW_MAX_PORTS - 1, RLW_MAX_MODEL_LAYERS, model->feature_count,
                    model->layer_count);
  }
  rlw_variables variables = rlw_variables_open(&model->weights);
  add_network(&variables, model);
  return rlw_variables_close(&variables, bundle, error);
}
