// RLlib's CarlaModel: convolutions over a camera image, joined with a command, speed and distance.
#ifndef RLWASM_IMPORT_CARLA_H
#define RLWASM_IMPORT_CARLA_H

#include "rlwasm/import/weights.h"
#include "rlwasm/ops.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each pair is {vertical, horizontal}.
typedef struct rlw_conv_filter {
  uint32_t channels, size[2], stride[2];
} rlw_conv_filter;

typedef enum rlw_carla_actions {
  RLW_CARLA_RAW,         // the output as it is
  RLW_CARLA_DISCRETE,    // a row of the action table: its controls and its index
  RLW_CARLA_CONTINUOUS,  // the output is the means of forward and steer, then their log-stds
} rlw_carla_actions;

// PPO's filter over the flat observation: (x - mean) / (std + 1e-8), clipped to 10 either way.
typedef enum rlw_carla_filter {
  RLW_CARLA_FILTER_IF_STORED,  // applied if the weights hold "filter/mean"
  RLW_CARLA_NO_FILTER,
  RLW_CARLA_MEAN_STD_FILTER,
} rlw_carla_filter;

// Apart from `weights`, `image_shape` and `activation`, a zeroed field is the original's default.
typedef struct rlw_carla {
  rlw_weight_source weights;
  uint32_t image_shape[3];  // height, width, channels
  uint32_t framestack;      // 0: a frame is RGB if the channels divide by 3, else grey
  const rlw_conv_filter *conv_filters;
  uint32_t conv_count;
  const uint32_t *hiddens;
  uint32_t hidden_count;
  rlw_unary_kind activation;
  uint32_t output_count;  // 0: as in the weights
  rlw_carla_actions actions;
  const float *action_table;  // rows of {forward, steer}
  uint32_t action_count;
  uint32_t squash_action_logits;
  rlw_carla_filter filter;
  const double *filter_mean, *filter_std;  // NULL: the variables "filter/mean" and "filter/std"
  uint32_t filter_size;
} rlw_carla;

// The inputs are "image", "command", "speed" and "distance", or "obs" for all of them end to end.
// The outputs are "output" and "last_layer". Controls are throttle, brake and steer.
rlw_status rlw_import_carla(const rlw_carla *model, rlw_bytes *bundle, rlw_error *error);

#ifdef __cplusplus
}
#endif

#endif
