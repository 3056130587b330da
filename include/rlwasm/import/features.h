// MLGO's quantile features, alone or in front of a network that chooses an action.
#ifndef RLWASM_IMPORT_FEATURES_H
#define RLWASM_IMPORT_FEATURES_H

#include "rlwasm/import/weights.h"
#include "rlwasm/ops.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rlw_feature_kind {
  RLW_FEATURE_QUANTILE,   // q and q * q, then what the flags add
  RLW_FEATURE_IDENTITY,   // the value
  RLW_FEATURE_DISCARD,    // no column
  RLW_FEATURE_ZERO,       // a column of zeros, as MLGO discards since December 2022
  RLW_FEATURE_EMBEDDING,  // the row of a learned table
} rlw_feature_kind;

enum {
  RLW_FEATURE_SQRT = 1,
  RLW_FEATURE_Z_SCORE = 2,
  RLW_FEATURE_LOG = 4,      // the z-score is that of log(x + log_offset)
  RLW_FEATURE_IS_INF = 8,   // a first column tells whether x is infinite, and x is then taken as 1
  RLW_FEATURE_SCALAR = 16,  // one value, which all candidates share
};

typedef struct rlw_named_feature {
  double eps, log_offset;
  const char *name;
  rlw_feature_kind kind;
  uint32_t flags;
  const double *quantiles;  // sorted
  uint32_t quantile_count;
  const char *embedding;  // the table's variable
} rlw_named_feature;

typedef struct rlw_feature_model {
  const rlw_named_feature *features;  // in any order: they join in that of their names
  uint32_t feature_count;
  uint32_t candidates;  // 0 where every feature is one value
  rlw_weight_source weights;
  const char *const *layers;  // each has the variables "NAME/kernel" and "NAME/bias"
  uint32_t layer_count;       // 0 for the features alone
  rlw_unary_kind activation;  // after each layer but the last
  const char *mask;           // the input that allows actions; NULL for "mask"
} rlw_feature_model;

// The outputs are "features" and, with layers, "output". The action is the allowed index with the
// largest output.
rlw_status rlw_import_features(const rlw_feature_model *model, rlw_bytes *bundle, rlw_error *error);

#ifdef __cplusplus
}
#endif

#endif
