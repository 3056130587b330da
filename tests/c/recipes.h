// The models of tests/fixtures/recipes, each importing one file's bytes and running the result.
#ifndef RLW_TESTS_RECIPES_H
#define RLW_TESTS_RECIPES_H

#include <stdlib.h>

#include "exercise.h"
#include "formats/buckets.h"
#include "rlwasm/import/carla.h"
#include "rlwasm/import/features.h"

static inline rlw_status use_bundle(rlw_status status, rlw_bytes *bundle) {
  if (status == RLW_OK) {
    status = exercise_bundle(bundle->data, bundle->size);
    free(bundle->data);
  }
  return status;
}

// For continuous.safetensors.
static inline rlw_status import_carla(const uint8_t *data, size_t size, rlw_bytes *bundle) {
  static const rlw_conv_filter FILTERS[] = {
      {4, {4, 3}, {2, 2}}, {5, {3, 3}, {3, 3}}, {8, {2, 3}, {1, 1}}};
  const rlw_carla model = {.weights = {&(rlw_weight_file){"carla", data, size}, 1, NULL},
                           .image_shape = {11, 16, 6},
                           .conv_filters = FILTERS,
                           .conv_count = 3,
                           .hiddens = (const uint32_t[]){6, 6},
                           .hidden_count = 2,
                           .activation = RLW_RELU,
                           .actions = RLW_CARLA_CONTINUOUS};
  return rlw_import_carla(&model, bundle, NULL);
}

static inline rlw_status use_carla(const uint8_t *data, size_t size) {
  rlw_bytes bundle = {0};
  return use_bundle(import_carla(data, size, &bundle), &bundle);
}

static inline rlw_status use_table(const rlw_weight_file *file) {
  const rlw_named_feature feature = {
      .name = "stage", .kind = RLW_FEATURE_EMBEDDING, .embedding = "embeddings"};
  const rlw_feature_model model = {
      .features = &feature, .feature_count = 1, .candidates = 3, .weights = {file, 1, NULL}};
  rlw_bytes bundle = {0};
  return use_bundle(rlw_import_features(&model, &bundle, NULL), &bundle);
}

// For kernel.npy.
static inline rlw_status use_npy(const uint8_t *data, size_t size) {
  return use_table(&(rlw_weight_file){"embeddings.npy", data, size});
}

// For allocator.safetensors.
static inline rlw_status use_safetensors(const uint8_t *data, size_t size) {
  return use_table(&(rlw_weight_file){"tables", data, size});
}

static inline rlw_status use_buckets(const uint8_t *data, size_t size) {
  double *quantiles = NULL;
  uint32_t count = 0;
  rlw_status status = rlw_buckets_read("x.buckets", data, size, &quantiles, &count, NULL);
  if (status == RLW_OK) {
    const rlw_named_feature feature = {
        .name = "x",
        .flags = RLW_FEATURE_SQRT | RLW_FEATURE_Z_SCORE | RLW_FEATURE_IS_INF,
        .eps = 1e-8,
        .quantiles = quantiles,
        .quantile_count = count};
    const rlw_feature_model model = {.features = &feature, .feature_count = 1};
    rlw_bytes bundle = {0};
    status = use_bundle(rlw_import_features(&model, &bundle, NULL), &bundle);
  }
  free(quantiles);
  return status;
}

#endif
