// Lays weights out for multiply.c, flushing subnormals and refusing what is not finite.
#include <float.h>

#include "kernels/multiply.h"
#include "kernels/simd.h"

void rlw_copy_flushed(const float *from, uint32_t count, float *to) {
  uint32_t i = 0;
  for (; i + RLW_LANES <= count; i += RLW_LANES) {
    v_store(to + i, v_flush(v_load(from + i), FLT_MIN));
  }
  for (; i < count; i++) {
    to[i] = v_first(v_flush(v_load_one(from + i), FLT_MIN));
  }
}

rlw_status rlw_panels_create(rlw_panels *panels, uint32_t depth, uint32_t width, const float *bias,
                             rlw_arena *arena) {
  const uint32_t padded = rlw_round_up(width, RLW_PANEL);
  *panels = (rlw_panels){rlw_arena_reserve(arena, (uint64_t)depth * padded, sizeof(float)),
                         rlw_arena_alloc(arena, padded, sizeof(float)),
                         depth,
                         width,
                         2 * depth,
                         false};
  if (panels->weights == NULL || panels->bias == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  // Only the last panel has padding.
  memset(rlw_panel_word(panels, 0, padded - RLW_PANEL), 0,
         (size_t)depth * RLW_PANEL * sizeof(float));
  rlw_copy_flushed(bias, bias != NULL ? width : 0, panels->bias);
  return rlw_all_finite(panels->bias, padded) ? RLW_OK : RLW_BAD_GRAPH;
}

static RLW_NOINLINE void pack_row(const float *from, uint32_t width, size_t panel_size, float *to) {
  uint32_t column = 0;
  for (; column + RLW_PANEL <= width; column += RLW_PANEL, to += panel_size) {
    RLW_UNROLL
    for (size_t i = 0; i < RLW_PANEL; i += RLW_LANES) {
      v_store(to + i, v_flush(v_load(from + column + i), FLT_MIN));
    }
  }
  rlw_copy_flushed(from + column, width - column, to);
}

rlw_status rlw_panels_pack(rlw_panels *panels, uint32_t depth, uint32_t width, const float *weights,
                           const float *bias, rlw_arena *arena) {
  rlw_status status = rlw_panels_create(panels, depth, width, bias, arena);
  for (uint32_t input = 0; status == RLW_OK && input < depth; input++, weights += width) {
    pack_row(weights, width, (size_t)depth * RLW_PANEL, rlw_panel_word(panels, input, 0));
    status = rlw_all_finite(weights, width) ? RLW_OK : RLW_BAD_GRAPH;
  }
  return status;
}
