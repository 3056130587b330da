#include <math.h>

#include "kernels/kernel.h"
#include "kernels/simd.h"

// The part of a window that lies inside the image, along one axis.
typedef struct span {
  uint32_t first, count;
} span;

static span clip_window(const rlw_window *window, int axis, uint32_t position, uint32_t limit) {
  const int32_t step = (int32_t)window->dilation[axis];
  int32_t first = (int32_t)(position * window->stride[axis]) - (int32_t)window->pad_before[axis];
  int32_t last = first + (int32_t)(window->size[axis] - 1) * step;
  if (first < 0) {
    first += (-first + step - 1) / step * step;
  }
  last = last < (int32_t)limit ? last : (int32_t)limit - 1;
  return last < first ? (span){0, 0}
                      : (span){(uint32_t)first, (uint32_t)((last - first) / step + 1)};
}

void rlw_run_pool(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const rlw_pool_attributes *pool = node->attributes;
  const bool is_max = pool->kind == RLW_POOL_MAX;
  const rlw_node *input = rlw_arg(node, frame->nodes, 0);
  const uint32_t height = rlw_shape_back(&input->shape, 2);
  const uint32_t width = rlw_shape_back(&input->shape, 1);
  const size_t channels = rlw_shape_back(&input->shape, 0);
  const size_t down = pool->window.dilation[0] * channels * width;
  const size_t across = pool->window.dilation[1] * channels;
  const float *image = rlw_arg_data(node, frame, 0);
  const float *end = image + (size_t)frame->agents * input->size;
  for (; image < end; image += channels * width * height) {
    for (uint32_t y = 0; y < rlw_shape_back(&node->shape, 2); y++) {
      const span rows = clip_window(&pool->window, 0, y, height);
      for (uint32_t x = 0; x < rlw_shape_back(&node->shape, 1); x++, out += channels) {
        const span columns = clip_window(&pool->window, 1, x, width);
        const float *corner = image + ((size_t)rows.first * width + columns.first) * channels;
        const v128_t count = v_all((float)rlw_max(rows.count * columns.count, 1));
        for (size_t channel = 0; channel < channels; channel += RLW_LANES) {
          v128_t result = v_all(is_max ? -INFINITY : 0);
          v128_t any_nan = v_all(0);
          for (size_t row = 0; row < rows.count; row++) {
            for (size_t column = 0; column < columns.count; column++) {
              const v128_t pixel = v_load(corner + row * down + column * across + channel);
              result = is_max ? v_max(pixel, result) : v_add(pixel, result);
              any_nan = wasm_v128_or(any_nan, wasm_f32x4_ne(pixel, pixel));
            }
          }
          v_store(out + channel, is_max ? wasm_v128_or(result, any_nan) : v_div(result, count));
        }
      }
    }
  }
}
