// Convolutions whose kernel is up to twice their stride, as most in reinforcement learning are.
// Over cells of one stride they are 2x2 convolutions, and Winograd's F(3x3, 2x2) gives a tile of
// 3x3 results from 4x4 cells with 16 multiplications in place of 36. Along one axis:
//
//   m0 = (d0 - d2) g0                    y0 = m0 + m1 + m2
//   m1 = (d1 + d2) (g0 + g1) / 2         y1 = m1 - m2
//   m2 = (d2 - d1) (g0 - g1) / 2         y2 = m1 + m2 + m3
//   m3 = (d3 - d1) g1
#include "base/error.h"
#include "kernels/conv.h"
#include "kernels/simd.h"

enum { CELLS = 4, POINTS = CELLS * CELLS, RESULTS = 3 };
enum { BATCH = RLW_TILE_ROWS * RLW_SHORT_TILE_ROWS, MIN_WIDTH = 8, MAX_WEIGHTS = 1 << 20 };

struct rlw_winograd {
  rlw_panels points[POINTS];
  const float *bias;
  uint32_t cell_height, cell_line;  // the line counts floats
  uint32_t height, width;           // of the result, in pixels
  // Work memory is [POINTS][BATCH][row_step], then [POINTS][product_step], then one patch.
  uint32_t row_step, point_step, product_step;
};

// A kernel that is short of two whole cells is filled up with zeros.
static void transform_weights(const rlw_winograd *layer, const rlw_node *weights, uint32_t point,
                              float *out) {
  static const float mix[CELLS][2] = {{1, 0}, {0.5F, 0.5F}, {0.5F, -0.5F}, {0, 1}};
  const float *down = mix[point / CELLS];
  const float *across = mix[point % CELLS];
  const size_t rows = weights->shape.dims[0];
  const size_t line = weights->size / rows;
  const size_t run = (size_t)layer->cell_line * weights->shape.dims[3];
  for (size_t y = 0; y < layer->cell_height; y++) {
    for (size_t i = 0; i < run; i++) {
      double sum = 0;
      for (size_t half = 0, row = y; row < rows; half++, row += layer->cell_height) {
        const float *left = (const float *)weights->data + row * line + i;
        sum +=
            down[half] * ((double)across[0] * *left + across[1] * (i + run < line ? left[run] : 0));
      }
      *out++ = (float)sum;
    }
  }
}

static bool is_worthwhile(const rlw_node *node, const rlw_node *weights) {
  const rlw_window *window = &((const rlw_conv_attributes *)node->attributes)->window;
  double share = 1;
  for (uint32_t axis = 0; axis < 2; axis++) {
    const uint32_t length = rlw_shape_back(&node->shape, 2 - axis);
    if (rlw_ceil_div(window->size[axis], window->stride[axis]) != 2 ||
        window->dilation[axis] != 1) {
      return false;
    }
    share *= (double)rlw_ceil_div(length, RESULTS) * CELLS * window->stride[axis] / length /
             window->size[axis];
  }
  const uint32_t pixels = rlw_shape_back(&node->shape, 1) * rlw_shape_back(&node->shape, 2);
  return share < 0.72 && pixels >= RLW_SHORT_TILE_ROWS * RESULTS * RESULTS &&
         weights->shape.dims[3] >= MIN_WIDTH && weights->size <= MAX_WEIGHTS;
}

rlw_status rlw_prepare_winograd(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                                const rlw_winograd **winograd, uint64_t *work_floats) {
  const rlw_node *weights = rlw_arg(node, nodes, 1);
  if (!is_worthwhile(node, weights)) {
    return RLW_OK;
  }
  const uint32_t width = weights->shape.dims[3];
  const uint32_t *stride = ((const rlw_conv_attributes *)node->attributes)->window.stride;
  const uint32_t depth = stride[0] * stride[1] * weights->shape.dims[2];
  rlw_winograd *layer = rlw_arena_alloc(arena, 1, sizeof *layer);
  float *mixed = rlw_arena_alloc(arena, (uint64_t)depth * width, sizeof *mixed);
  const float *bias = rlw_arena_copy(arena, rlw_arg(node, nodes, 2)->data, width, sizeof *bias);
  if (layer == NULL || mixed == NULL || bias == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  layer->bias = bias;
  layer->cell_height = stride[0];
  layer->cell_line = depth / layer->cell_height;
  layer->height = rlw_shape_back(&node->shape, 2);
  layer->width = rlw_shape_back(&node->shape, 1);
  // The spare vectors take what kernels spill, and keep the points in different cache sets.
  layer->row_step = rlw_round_up(depth, RLW_LANES) + RLW_LANES;
  layer->point_step = BATCH * layer->row_step + RLW_PANEL;
  layer->product_step = BATCH * width + RLW_PANEL;
  for (uint32_t point = 0; point < POINTS; point++) {
    transform_weights(layer, weights, point, mixed);
    RLW_TRY(rlw_panels_pack(&layer->points[point], depth, width, mixed, NULL, arena));
  }
  *winograd = layer;
  *work_floats = (uint64_t)POINTS * (layer->point_step + layer->product_step + depth);
  return rlw_all_finite(bias, width) ? RLW_OK : RLW_BAD_GRAPH;
}

RLW_INLINE void store_line(const v128_t d[CELLS], size_t step, float *to) {
  v_store(to, v_sub(d[0], d[2]));
  v_store(to + step, v_add(d[1], d[2]));
  v_store(to + 2 * step, v_sub(d[2], d[1]));
  v_store(to + 3 * step, v_sub(d[3], d[1]));
}

// One vector of each of the 16 cells. The order keeps no more than three lines in registers.
RLW_INLINE void transform_cells(const float *from, size_t across, size_t down, size_t step,
                                float *to) {
  v128_t second[CELLS];
  v128_t third[CELLS];
  v128_t line[CELLS];
#define LINE(index, expression)        \
  RLW_UNROLL                           \
  for (size_t i = 0; i < CELLS; i++) { \
    line[i] = (expression);            \
  }                                    \
  store_line(line, step, to + step * CELLS * (index))
  LINE(0, v_sub(v_load(from + i * across), third[i] = v_load(from + 2 * down + i * across)));
  LINE(1, v_add(second[i] = v_load(from + down + i * across), third[i]));
  LINE(2, v_sub(third[i], second[i]));
  LINE(3, v_sub(v_load(from + 3 * down + i * across), second[i]));
#undef LINE
}

static RLW_NOINLINE void transform_tile(const rlw_winograd *layer, const float *corner, size_t line,
                                        float *row) {
  const size_t across = layer->cell_line;
  const size_t down = layer->cell_height * line;
  const size_t step = layer->point_step;
  for (const float *end = corner + down; corner < end; corner += line, row += across) {
    for (size_t i = 0; i < across; i += RLW_LANES) {
      transform_cells(corner + i, across, down, step, row + i);
    }
  }
}

static void read_tile(const rlw_winograd *layer, const rlw_padded_image *geometry,
                      const float *image, uint32_t y, uint32_t x, float *patch, float *row) {
  const int32_t height = (int32_t)(CELLS * layer->cell_height);
  const int32_t line = (int32_t)(CELLS * layer->cell_line);
  const int32_t top = (int32_t)(y * layer->cell_height) - geometry->top;
  const int32_t left = (int32_t)(x * layer->cell_line) - geometry->left;
  if (top >= 0 && left >= 0 && top + height <= geometry->height && left + line <= geometry->line) {
    transform_tile(layer, image + (top * geometry->line + left), (size_t)geometry->line, row);
  } else {
    rlw_copy_patch(geometry, image, top + geometry->top, left + geometry->left, height, line,
                   patch);
    transform_tile(layer, patch, (size_t)line, row);
  }
}

RLW_INLINE v128_t combine(size_t result, v128_t m0, v128_t m1, v128_t m2, v128_t m3) {
  return result == 1 ? v_sub(m1, m2) : v_add(v_add(m1, m2), result == 0 ? m0 : m3);
}

static RLW_NOINLINE void write_tile(const rlw_winograd *layer, const float *products, uint32_t y,
                                    uint32_t x, float *out) {
  const size_t channels = layer->points[0].width;
  const size_t step = layer->product_step;
  const size_t rows = rlw_min(layer->height - y, RESULTS);
  const size_t columns = rlw_min(layer->width - x, RESULTS);
  out += ((size_t)y * layer->width + x) * channels;
  for (size_t channel = 0; channel < channels; channel += RLW_LANES) {
    v128_t halves[RESULTS][CELLS];
    for (size_t i = 0; i < CELLS; i++) {
      const float *m = products + i * step + channel;
      RLW_UNROLL
      for (size_t row = 0; row < RESULTS; row++) {
        halves[row][i] = combine(row, v_load(m), v_load(m + step * CELLS),
                                 v_load(m + step * 2 * CELLS), v_load(m + step * 3 * CELLS));
      }
    }
    const v128_t bias = v_load(layer->bias + channel);
    for (size_t row = 0; row < rows; row++) {
      const v128_t *m = halves[row];
      float *to = out + row * layer->width * channels + channel;
      RLW_UNROLL
      for (size_t column = 0; column < RESULTS; column++) {
        v_store_some(to + column * channels, v_add(combine(column, m[0], m[1], m[2], m[3]), bias),
                     column < columns ? (int32_t)(channels - channel) : 0);
      }
    }
  }
}

void rlw_run_winograd(const rlw_winograd *layer, const rlw_padded_image *geometry,
                      const float *image, float *work, float *out) {
  float *products = work + (size_t)POINTS * layer->point_step;
  float *patch = products + (size_t)POINTS * layer->product_step;
  const uint32_t per_line = rlw_ceil_div(layer->width, RESULTS);
  const uint32_t tiles = rlw_ceil_div(layer->height, RESULTS) * per_line;
  for (uint32_t first = 0; first < tiles; first += BATCH) {
    const uint32_t count = rlw_min(tiles - first, BATCH);
    for (uint32_t tile = first; tile < first + count; tile++) {
      read_tile(layer, geometry, image, tile / per_line * RESULTS, tile % per_line * RESULTS, patch,
                work + (size_t)(tile - first) * layer->row_step);
    }
    for (size_t point = 0; point < POINTS; point++) {
      rlw_multiply_plain(&layer->points[point], work + point * layer->point_step, count,
                         layer->row_step, 0, products + point * layer->product_step);
    }
    for (uint32_t tile = first; tile < first + count; tile++) {
      write_tile(layer, products + (size_t)(tile - first) * layer->points[0].width,
                 tile / per_line * RESULTS, tile % per_line * RESULTS, out);
    }
  }
}
