#include <math.h>

#include "kernels/elementary.h"
#include "kernels/kernel.h"

// TensorFlow's Bucketize: a tie goes up, and NaN goes to the top.
RLW_INLINE float quantile_of(double x, const float *knots, uint32_t count) {
  // Masking with the comparison keeps the search free of branches, which would be mispredicted.
  while (count > 1) {
    const size_t half = count / 2;
    knots += 2 * half & ((size_t)(x < knots[2 * half]) - 1);
    count -= half;
  }
  return knots[1];
}

RLW_INLINE float *write_columns(const rlw_feature_attributes *feature, double x, const float *knots,
                                float *out) {
  const uint32_t columns = feature->columns;
  const float quantile = quantile_of(x, knots, feature->knots);
  if ((columns & RLW_COLUMN_VALUE) != 0) {
    *out++ = (float)x;
  }
  if ((columns & RLW_COLUMN_QUANTILE) != 0) {
    *out++ = quantile;
    *out++ = quantile * quantile;
  }
  if ((columns & RLW_COLUMN_SQRT) != 0) {
    *out++ = sqrtf(quantile);
  }
  if ((columns & RLW_COLUMN_Z_SCORE) != 0) {
    float y = (float)x;
    if ((columns & RLW_COLUMN_LOG) != 0) {
      y = v_first(rlw_log(v_all(y + feature->log_offset)));
    }
    *out++ = (y - feature->mean) / feature->deviation;
  }
  return out;
}

void rlw_run_features(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const rlw_feature_attributes *features = node->attributes;
  const uint32_t count = node->arg_count - 1;
  const uint32_t candidates = rlw_shape_back(&node->shape, 1);
  const float *all_knots = rlw_arg_data(node, frame, count);
  for (size_t agent = 0; agent < frame->agents; agent++) {
    for (size_t candidate = 0; candidate < candidates; candidate++) {
      const float *knots = all_knots;
      for (uint32_t i = 0; i < count; i++) {
        const rlw_node *arg = rlw_arg(node, frame->nodes, i);
        const void *values = frame->data[arg->storage];
        const size_t at = agent * arg->stride + (arg->size > 1 ? candidate : 0);
        const double x = arg->type == RLW_F64 ? ((double *)values)[at] : ((float *)values)[at];
        out = write_columns(&features[i], x, knots, out);
        knots += (size_t)2 * features[i].knots;
      }
    }
  }
}
