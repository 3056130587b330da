// Products of two computed matrices, as in attention. Weights go through multiply.c.
#include "kernels/simd.h"
#include "kernels/walk.h"

rlw_status rlw_prepare_matmul(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                              rlw_prepared *prepared) {
  return rlw_prepare_broadcast(node, nodes, 2, arena, prepared);
}

RLW_INLINE void multiply_row(const float *x, const float *y, uint32_t depth, uint32_t width,
                             size_t vectors, float *out) {
  v128_t sums[4] = {v_all(0), v_all(0), v_all(0), v_all(0)};
  for (const float *end = x + depth; x < end; x++, y += width) {
    const v128_t factor = v_load_one(x);
    RLW_UNROLL
    for (size_t i = 0; i < vectors; i++) {
      sums[i] = v_madd(factor, v_load(y + i * RLW_LANES), sums[i]);
    }
  }
  RLW_UNROLL
  for (size_t i = 0; i < vectors; i++) {
    v_store(out + i * RLW_LANES, sums[i]);
  }
}

static float *multiply_plane(const rlw_plane *plane, float *out) {
  const uint32_t height = rlw_shape_back(&plane->node->shape, 1);
  const uint32_t width = rlw_shape_back(&plane->node->shape, 0);
  const uint32_t depth = rlw_shape_back(&rlw_arg(plane->node, plane->nodes, 0)->shape, 0);
  for (uint32_t outer = 0; outer < plane->rows.count; outer++) {
    for (ptrdiff_t inner = 0; inner < (ptrdiff_t)plane->columns.count; inner++) {
      const float *x = rlw_plane_row(plane, 0, outer) + inner * plane->columns.strides[0];
      const float *y = rlw_plane_row(plane, 1, outer) + inner * plane->columns.strides[1];
      for (uint32_t row = 0; row < height; row++, x += depth, out += width) {
        uint32_t column = 0;
        for (; column + 3 * RLW_LANES < width; column += 4 * RLW_LANES) {
          multiply_row(x, y + column, depth, width, 4, out + column);
        }
        for (; column < width; column += RLW_LANES) {
          multiply_row(x, y + column, depth, width, 1, out + column);
        }
      }
    }
  }
  return out;
}

void rlw_run_matmul(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  rlw_walk_planes(node, prepared, frame, multiply_plane, out);
}
