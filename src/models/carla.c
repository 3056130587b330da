#include "rlwasm/import/carla.h"

#include <math.h>

#include "base/shape.h"
#include "builder/blocks.h"
#include "models/carla_actions.h"
#include "models/padding.h"
#include "models/variables.h"

enum { IMAGE, COMMAND, SPEED, DISTANCE, INPUTS };
enum { COMMANDS = 5, METRICS = COMMANDS + 2, METRICS_WIDTH = 64, PIXEL_CENTER = 128 };
static const float FILTER_CLIP = 10;
static const double FILTER_EPSILON = 1e-8;

static const rlw_conv_filter DEFAULT_FILTERS[] = {
    {16, {8, 8}, {4, 4}}, {32, {5, 5}, {3, 3}}, {32, {5, 5}, {2, 2}}, {512, {10, 10}, {1, 1}}};
static const uint32_t DEFAULT_HIDDENS[] = {64};

typedef struct layer_name {
  char text[32];
} layer_name;

static layer_name numbered(const char *kind, uint32_t number, const char *suffix) {
  layer_name name;
  rlw_format(name.text, sizeof name.text, "%s%u%s", kind, number, suffix);
  return name;
}

static bool is_size(uint32_t size) { return size > 0 && size <= RLW_MAX_ELEMENTS; }

static rlw_status check_sizes(const rlw_carla *model, rlw_error *error) {
  if (model->conv_count == 0 || model->conv_count > RLW_MAX_MODEL_LAYERS ||
      model->hidden_count > RLW_MAX_MODEL_LAYERS) {
    return rlw_fail(error, RLW_BAD_ARGUMENT,
                    "\"conv_filters\" must have 1 to %d layers, and \"fcnet_hiddens\" up to %d.",
                    RLW_MAX_MODEL_LAYERS, RLW_MAX_MODEL_LAYERS);
  }
  const uint32_t *image = model->image_shape;
  bool are_sizes = is_size(image[0]) && is_size(image[1]) && is_size(image[2]);
  for (uint32_t i = 0; i < model->conv_count; i++) {
    const rlw_conv_filter *filter = &model->conv_filters[i];
    are_sizes &= is_size(filter->channels) && is_size(filter->size[0]) &&
                 is_size(filter->size[1]) && is_size(filter->stride[0]) &&
                 is_size(filter->stride[1]);
  }
  for (uint32_t i = 0; i < model->hidden_count; i++) {
    are_sizes &= is_size(model->hiddens[i]);
  }
  return are_sizes ? RLW_OK
                   : rlw_fail(error, RLW_BAD_ARGUMENT,
                              "The numbers of \"image_shape\", \"conv_filters\" and "
                              "\"fcnet_hiddens\" must be from 1 to %d.",
                              RLW_MAX_ELEMENTS);
}

// The last convolution has no padding and must leave one pixel.
static rlw_status check_filters_fit(const rlw_carla *model, rlw_error *error) {
  const rlw_conv_filter *last = &model->conv_filters[model->conv_count - 1];
  double least[2];
  double most[2];
  bool fits = true;
  for (int axis = 0; axis < 2; axis++) {
    double stride = 1;
    for (const rlw_conv_filter *filter = model->conv_filters; filter < last; filter++) {
      stride *= filter->stride[axis];
    }
    least[axis] = last->size[axis] == 1 ? 1 : (last->size[axis] - 1) * stride + 1;
    most[axis] = (last->size[axis] + last->stride[axis] - 1) * stride;
    fits &= model->image_shape[axis] >= least[axis] && model->image_shape[axis] <= most[axis];
  }
  if (fits) {
    return RLW_OK;
  }
  uint32_t height = model->image_shape[0];
  uint32_t width = model->image_shape[1];
  rlw_fail(error, RLW_BAD_GRAPH, "\"conv_filters\" do not fit the image: it is %ux%u", height,
           width);
  for (uint32_t i = 0; i + 1 < model->conv_count; i++) {
    height = rlw_ceil_div(height, model->conv_filters[i].stride[0]);
    width = rlw_ceil_div(width, model->conv_filters[i].stride[1]);
    rlw_error_append(error, ", %ux%u after conv%u", height, width, i + 1);
  }
  rlw_error_append(error,
                   ", and conv_out must reduce that to 1x1 with its %ux%u kernel. These filters "
                   "fit heights of %g to %g and widths of %g to %g. Give the \"image_shape\" and "
                   "\"conv_filters\" that the network was trained with.",
                   last->size[0], last->size[1], least[0], most[0], least[1], most[1]);
  return RLW_BAD_GRAPH;
}

// A layer that the recipe leaves out can go unnoticed by the shapes of the others.
static void refuse_extra_layer(rlw_variables *variables, const char *kind, uint32_t number,
                               const char *option) {
  const layer_name name = numbered(kind, number, "/weights");
  if (rlw_variable_exists(variables, name.text)) {
    rlw_builder_fail(variables->reader.builder, RLW_MISMATCH,
                     "The weights hold \"%s\", a layer that the recipe does not have. Give the "
                     "\"%s\" that the network was trained with.",
                     name.text, option);
  }
}

static void add_inputs(rlw_builder *builder, const rlw_carla *model, rlw_value inputs[INPUTS]) {
  const uint32_t *shape = model->image_shape;
  const uint32_t usual_frames = shape[2] % 3 == 0 ? shape[2] / 3 : shape[2];
  const uint32_t frames = model->framestack == 0 ? usual_frames : model->framestack;
  const uint32_t channels = shape[2] / frames;
  if (channels * frames != shape[2] || channels == 2 || channels > 4) {
    rlw_builder_fail(builder, RLW_BAD_ARGUMENT,
                     "\"framestack\" is %u, but the image's %u channels are not that many frames "
                     "of 1, 3 or 4 channels.",
                     frames, shape[2]);
  }
  const rlw_input declared[INPUTS] = {
      {.name = "image",
       .shape = RLW_SHAPE(shape[0], shape[1], shape[2]),
       .image = {shape[0], shape[1], channels, frames, RLW_IMAGE_REPEAT_FIRST, PIXEL_CENTER,
                 PIXEL_CENTER}},
      {.name = "command", .shape = RLW_SHAPE(COMMANDS), .kind = RLW_ONE_HOT},
      {.name = "speed", .shape = RLW_SHAPE(1)},
      {.name = "distance", .shape = RLW_SHAPE(1)},
  };
  for (int i = 0; i < INPUTS; i++) {
    inputs[i] = rlw_add_input(builder, &declared[i]);
  }
  rlw_set_joined_name(builder, "obs");
}

// A copy of `given`, or else of the variable. NULL once the builder has failed.
static double *read_statistic(const rlw_variables *variables, const char *name, const double *given,
                              uint32_t size) {
  rlw_array array = rlw_array_view((rlw_dtype){RLW_NUMBER_FLOAT, sizeof *given, false},
                                   RLW_SHAPE(size), given, false);
  if (given == NULL) {
    rlw_variable_array(variables, name, RLW_SHAPE(size), &array);
  }
  double *numbers = rlw_builder_alloc(variables->reader.builder, size, sizeof *numbers);
  if (numbers != NULL) {
    rlw_array_to_f64(&array, numbers);
  }
  return numbers;
}

static void filter_inputs(rlw_variables unscoped, const rlw_carla *model,
                          rlw_value inputs[INPUTS]) {
  rlw_builder *builder = unscoped.reader.builder;
  unscoped.scope = NULL;
  const bool is_stored =
      model->filter_mean != NULL || rlw_variable_exists(&unscoped, "filter/mean");
  if (model->filter == RLW_CARLA_NO_FILTER ||
      (model->filter == RLW_CARLA_FILTER_IF_STORED && !is_stored)) {
    return;
  }
  const uint32_t size = rlw_size_of(builder, inputs[IMAGE]) + METRICS;
  if ((model->filter_mean != NULL || model->filter_std != NULL) && model->filter_size != size) {
    rlw_builder_fail(builder, RLW_MISMATCH,
                     "\"observation_filter\" has %u values, but the flat observation has %u.",
                     model->filter_size, size);
  }
  const double *mean = read_statistic(&unscoped, "filter/mean", model->filter_mean, size);
  double *scale = read_statistic(&unscoped, "filter/std", model->filter_std, size);
  if (mean == NULL || scale == NULL) {
    return;
  }
  for (uint32_t i = 0; i < size; i++) {
    if (!isfinite(mean[i]) || !isfinite(scale[i]) || scale[i] < 0) {
      rlw_builder_fail(builder, RLW_BAD_FILE,
                       "The observation filter has the mean %g and the std %g at index %u. Both "
                       "must be finite, and a std is not negative.",
                       mean[i], scale[i], i);
    }
    scale[i] = 1 / (scale[i] + FILTER_EPSILON);
  }
  for (uint32_t i = 0, at = 0; i < INPUTS && rlw_builder_error(builder) == NULL; i++) {
    const rlw_shape shape = rlw_shape_of(builder, inputs[i]);
    const rlw_value means = rlw_constant_f64(builder, shape, mean + at);
    const rlw_value scales = rlw_constant_f64(builder, shape, scale + at);
    inputs[i] = rlw_standardize(builder, inputs[i], means, scales, FILTER_CLIP);
    at += rlw_size_of(builder, inputs[i]);
  }
}

static rlw_value add_vision(rlw_variables *variables, const rlw_carla *model, rlw_value x) {
  rlw_builder *builder = variables->reader.builder;
  for (uint32_t i = 0; i < model->conv_count && x != RLW_NONE; i++) {
    const rlw_conv_filter *filter = &model->conv_filters[i];
    const rlw_shape image = rlw_shape_of(builder, x);
    const bool is_last = i + 1 == model->conv_count;
    const layer_name name = is_last ? (layer_name){"conv_out"} : numbered("conv", i + 1, "");
    const rlw_layer_weights conv = rlw_variable_layer(
        variables, RLW_SLIM_NAMES, name.text,
        RLW_SHAPE(filter->size[0], filter->size[1], image.dims[2], filter->channels));
    rlw_window window = {.size = {filter->size[0], filter->size[1]},
                         .stride = {filter->stride[0], filter->stride[1]}};
    if (!is_last) {
      rlw_pad_same(&window, &image);
    }
    // slim.conv2d applies ReLU by default, whatever the dense layers use.
    x = rlw_apply(builder, RLW_RELU, rlw_conv(builder, x, conv.weights, conv.bias, window));
  }
  refuse_extra_layer(variables, "conv", model->conv_count, "conv_filters");
  return rlw_flatten(builder, x);
}

static void add_network(rlw_variables *variables, const rlw_carla *model) {
  rlw_builder *builder = variables->reader.builder;
  rlw_value inputs[INPUTS];
  add_inputs(builder, model, inputs);
  filter_inputs(*variables, model, inputs);
  const rlw_value vision = add_vision(variables, model, inputs[IMAGE]);
  rlw_value x = rlw_concat(builder, &inputs[COMMAND], INPUTS - COMMAND, 0);
  x = rlw_variable_dense(variables, RLW_SLIM_NAMES, "metrics_out", x, METRICS_WIDTH);
  x = rlw_join(builder, vision, rlw_apply(builder, model->activation, x));
  for (uint32_t i = 0; i < model->hidden_count; i++) {
    const layer_name name = numbered("fc", i + 1, "");
    x = rlw_variable_dense(variables, RLW_SLIM_NAMES, name.text, x, model->hiddens[i]);
    x = rlw_apply(builder, model->activation, x);
  }
  refuse_extra_layer(variables, "fc", model->hidden_count + 1, "fcnet_hiddens");
  const rlw_value output =
      rlw_variable_dense(variables, RLW_SLIM_NAMES, "fc_out", x, model->output_count);
  rlw_add_output(builder, "output", output, RLW_REAL);
  rlw_add_output(builder, "last_layer", x, RLW_REAL);
  rlw_carla_set_action(builder, model, output);
  rlw_set_metadata(builder, "source", "RLlib CarlaModel");
}

rlw_status rlw_import_carla(const rlw_carla *model, rlw_bytes *bundle, rlw_error *error) {
  rlw_carla full = *model;
  if (full.conv_filters == NULL) {
    full.conv_filters = DEFAULT_FILTERS;
    full.conv_count = RLW_COUNT(DEFAULT_FILTERS);
  }
  if (full.hiddens == NULL) {
    full.hiddens = DEFAULT_HIDDENS;
    full.hidden_count = RLW_COUNT(DEFAULT_HIDDENS);
  }
  RLW_TRY(check_sizes(&full, error));
  RLW_TRY(check_filters_fit(&full, error));
  rlw_variables variables = rlw_variables_open(&full.weights);
  add_network(&variables, &full);
  return rlw_variables_close(&variables, bundle, error);
}
