#include "kernels/multiply.h"

#include <float.h>

#include "kernels/simd.h"

enum { PANEL_VECTORS = RLW_PANEL / RLW_LANES, TILE_VECTORS = 2 };

rlw_status rlw_panels_create(rlw_panels *panels, uint32_t depth, uint32_t width, const float *bias,
                             rlw_arena *arena) {
  const uint32_t padded = rlw_round_up(width, RLW_PANEL);
  *panels = (rlw_panels){rlw_arena_alloc(arena, (uint64_t)depth * padded, sizeof(float)),
                         rlw_arena_alloc(arena, padded, sizeof(float)), depth, width, false};
  if (panels->weights == NULL || panels->bias == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  for (uint32_t i = 0; bias != NULL && i < width; i++) {
    panels->bias[i] = v_first(v_flush(v_all(bias[i]), FLT_MIN));
  }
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
  for (; column < width; column++) {
    *to++ = v_first(v_flush(v_load_one(from + column), FLT_MIN));
  }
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

RLW_INLINE v128_t accumulate(bool is_int16, v128_t x, v128_t weights, v128_t sum) {
  return is_int16 ? wasm_i32x4_add(wasm_i32x4_dot_i16x8(x, weights), sum) : v_madd(x, weights, sum);
}

RLW_INLINE v128_t finish(bool is_int16, v128_t sum, const float *bias) {
  return is_int16 ? sum : v_add(sum, v_load(bias));
}

// An input that is not zero, and where its weights are in a panel.
typedef struct term {
  float x;
  uint32_t offset;
} term;

// One row against `panel_count` panels from `column` on: all of `x`, or only `terms`.
RLW_INLINE void multiply_row(bool is_int16, bool is_sparse, size_t panel_count,
                             const rlw_panels *panels, const void *inputs, uint32_t count,
                             uint32_t column, float *out) {
  const float *weights[2] = {rlw_panel_word(panels, 0, column)};
  weights[1] = weights[0] + (panel_count - 1) * panels->depth * RLW_PANEL;
  v128_t sums[2 * PANEL_VECTORS];
  RLW_UNROLL
  for (size_t i = 0; i < panel_count * PANEL_VECTORS; i++) {
    sums[i] = v_all(0);
  }
  for (size_t k = 0; k < count; k++) {
    const v128_t x = v_load_one(is_sparse ? &((const term *)inputs)[k].x : (float *)inputs + k);
    const size_t offset = is_sparse ? ((const term *)inputs)[k].offset : k * RLW_PANEL;
    RLW_UNROLL
    for (size_t i = 0; i < panel_count * PANEL_VECTORS; i++) {
      const float *line = weights[i / PANEL_VECTORS] + offset;
      sums[i] = accumulate(is_int16, x, v_load(line + i % PANEL_VECTORS * RLW_LANES), sums[i]);
    }
  }
  // Rows are written in order, so only the vectors that lie wholly past the end are left out.
  const uint32_t left = panels->width - column;
  RLW_UNROLL
  for (size_t i = 0; i < panel_count * RLW_PANEL; i += RLW_LANES) {
    if (i < left) {
      v_store(out + column + i, finish(is_int16, sums[i / RLW_LANES], panels->bias + column + i));
    }
  }
}

RLW_INLINE void multiply_whole_row(bool is_int16, bool is_sparse, const rlw_panels *panels,
                                   const void *inputs, uint32_t count, float *out) {
  uint32_t column = 0;
  for (; column + RLW_PANEL < panels->width; column += 2 * RLW_PANEL) {
    multiply_row(is_int16, is_sparse, 2, panels, inputs, count, column, out);
  }
  if (column < panels->width) {
    multiply_row(is_int16, is_sparse, 1, panels, inputs, count, column, out);
  }
}

static RLW_NOINLINE void row_float(const rlw_panels *panels, const float *x, float *out) {
  multiply_whole_row(false, false, panels, x, panels->depth, out);
}

static RLW_NOINLINE void row_int16(const rlw_panels *panels, const float *x, float *out) {
  multiply_whole_row(true, false, panels, x, panels->depth, out);
}

// A sum never holds -0, so leaving out zero terms changes no bit.
static RLW_NOINLINE void row_sparse(const rlw_panels *panels, const float *x, term *terms,
                                    float *out) {
  uint32_t count = 0;
  for (uint32_t k = 0; k < panels->depth; k++) {
    terms[count] = (term){x[k], k * RLW_PANEL};
    count += x[k] != 0;
  }
  multiply_whole_row(false, true, panels, terms, count, out);
}

typedef struct tile {
  const float *rows[RLW_TILE_ROWS];
  uint32_t count;
} tile;

RLW_INLINE void multiply_tile(bool is_int16, const rlw_panels *panels, const rlw_rows *rows,
                              const tile *inputs, uint32_t column, float *out) {
  const float *weights = rlw_panel_word(panels, 0, column);
  const uint32_t run_length = panels->depth / rows->runs;
  v128_t sums[RLW_TILE_ROWS][TILE_VECTORS];
  RLW_UNROLL
  for (size_t row = 0; row < RLW_TILE_ROWS; row++) {
    sums[row][0] = sums[row][1] = v_all(0);
  }
  for (uint32_t run = 0; run < rows->runs; run++) {
    const size_t first = rows->run_offsets[run];
    for (size_t k = first; k < first + run_length; k++, weights += RLW_PANEL) {
      const v128_t left = v_load(weights);
      const v128_t right = v_load(weights + RLW_LANES);
      RLW_UNROLL
      for (size_t row = 0; row < RLW_TILE_ROWS; row++) {
        const v128_t x = v_load_one(inputs->rows[row] + k);
        sums[row][0] = accumulate(is_int16, x, left, sums[row][0]);
        sums[row][1] = accumulate(is_int16, x, right, sums[row][1]);
      }
    }
  }
  const int32_t left = (int32_t)(panels->width - column);
  const float *bias = panels->bias + column;
  RLW_UNROLL
  for (size_t row = 0; row < RLW_TILE_ROWS; row++) {
    if (row < inputs->count) {
      float *to = out + row * panels->width + column;
      v_store_some(to, finish(is_int16, sums[row][0], bias), left);
      v_store_some(to + RLW_LANES, finish(is_int16, sums[row][1], bias + RLW_LANES),
                   left - RLW_LANES);
    }
  }
}

static RLW_NOINLINE void tile_float(const rlw_panels *panels, const rlw_rows *rows,
                                    const tile *inputs, uint32_t column, float *out) {
  multiply_tile(false, panels, rows, inputs, column, out);
}

static RLW_NOINLINE void tile_int16(const rlw_panels *panels, const rlw_rows *rows,
                                    const tile *inputs, uint32_t column, float *out) {
  multiply_tile(true, panels, rows, inputs, column, out);
}

void rlw_multiply(const rlw_panels *panels, const rlw_rows *rows, float *out) {
  const float *line = rows->data;
  uint32_t place = 0;
  for (uint32_t first = 0; first < rows->count; first += RLW_TILE_ROWS) {
    tile inputs = {.count = rlw_min(rows->count - first, RLW_TILE_ROWS)};
    for (uint32_t row = 0; row < RLW_TILE_ROWS; row++) {
      if (row >= inputs.count) {
        inputs.rows[row] = inputs.rows[0];
        continue;
      }
      if (place == rows->per_line) {
        line += rows->line_step;
        place = 0;
      }
      inputs.rows[row] = line + (size_t)place++ * rows->step;
    }
    for (uint32_t column = 0; column < panels->width; column += TILE_VECTORS * RLW_LANES) {
      (panels->is_int16 ? tile_int16 : tile_float)(panels, rows, &inputs, column,
                                                   out + (size_t)first * panels->width);
    }
  }
}

void rlw_multiply_plain(const rlw_panels *panels, const float *x, uint32_t count, uint32_t step,
                        float *work, float *out) {
  static const uint32_t no_offset = 0;
  const uint32_t rest = count % RLW_TILE_ROWS;
  const uint32_t tiled = rest <= 3 ? count - rest : count;
  if (tiled != 0) {
    rlw_multiply(panels, &(rlw_rows){x, tiled, tiled, step, 0, 1, &no_offset}, out);
  }
  for (size_t row = tiled; row < count; row++) {
    if (panels->is_int16) {
      row_int16(panels, x + row * step, out + row * panels->width);
    } else if (work != NULL) {
      row_sparse(panels, x + row * step, (term *)work, out + row * panels->width);
    } else {
      row_float(panels, x + row * step, out + row * panels->width);
    }
  }
}
