#ifndef RLW_MODELS_PADDING_H
#define RLW_MODELS_PADDING_H

#include "base/shape.h"
#include "rlwasm/ops.h"

// TensorFlow's SAME over [..., height, width, channels]: the result has ceil(size / stride) pixels
// each way, and an odd pixel of padding goes last.
static inline void rlw_pad_same(rlw_window *window, const rlw_shape *image) {
  for (uint32_t axis = 0; axis < 2; axis++) {
    const uint32_t size = rlw_shape_back(image, 2 - axis);
    const uint32_t last_start = size - 1 - (size - 1) % rlw_max(1, window->stride[axis]);
    const uint32_t extent = (window->size[axis] - 1) * rlw_max(1, window->dilation[axis]) + 1;
    const uint32_t padding = rlw_max(last_start + extent, size) - size;
    window->pad_before[axis] = padding / 2;
    window->pad_after[axis] = padding - padding / 2;
  }
}

#endif
