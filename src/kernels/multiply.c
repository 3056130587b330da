#include "kernels/multiply.h"

#include "kernels/simd.h"

enum { PANEL_VECTORS = RLW_PANEL / RLW_LANES, TILE_VECTORS = 2, TILE_WIDTH = 8 };

RLW_INLINE v128_t accumulate(bool is_int16, v128_t x, v128_t weights, v128_t sum) {
  return is_int16 ? wasm_i32x4_add(wasm_i32x4_dot_i16x8(x, weights), sum) : v_madd(x, weights, sum);
}

RLW_INLINE v128_t finish(bool is_int16, v128_t sum, const float *bias) {
  return is_int16 ? sum : v_add(sum, v_load(bias));
}

// The loops below are shaped for V8. They are unrolled so that addresses are constant offsets, and
// they test for the end after every step: V8 before version 13 moves all of a basic block's loads
// ahead of its arithmetic, and a longer block would run out of registers.
enum { UNROLL = 4 };

uint32_t rlw_tile_rows = RLW_TILE_ROWS;

// One row against `panel_count` panels from `column` on. `steps` is that count times the depth.
RLW_INLINE void multiply_row(bool is_int16, size_t panel_count, const rlw_panels *panels,
                             const float *x, uint32_t steps, uint32_t column, float *out) {
  const float *weights[2] = {rlw_panel_word(panels, 0, column)};
  weights[1] = weights[0] + (panel_count - 1) * panels->depth * RLW_PANEL;
  v128_t sums[2 * PANEL_VECTORS];
  RLW_UNROLL
  for (size_t i = 0; i < panel_count * PANEL_VECTORS; i++) {
    sums[i] = v_all(0);
  }
  for (;; steps -= UNROLL * panel_count, x += UNROLL) {
    RLW_UNROLL
    for (size_t k = 0; k < UNROLL; k++) {
      const v128_t factor = v_load_one(x + k);
      RLW_UNROLL
      for (size_t panel = 0; panel < panel_count; panel++) {
        RLW_UNROLL
        for (size_t i = 0; i < PANEL_VECTORS; i++) {
          v128_t *sum = &sums[panel * PANEL_VECTORS + i];
          *sum = accumulate(is_int16, factor,
                            v_load(weights[panel] + k * RLW_PANEL + i * RLW_LANES), *sum);
        }
        if (steps == k * panel_count + panel + 1) {
          goto summed;
        }
      }
    }
    weights[0] += (size_t)UNROLL * RLW_PANEL;
    weights[1] += (size_t)UNROLL * RLW_PANEL;
  }
summed:;
  // Rows are written in order, so only the vectors that lie wholly past the end are left out.
  const uint32_t left = panels->width - column;
  const float *bias = panels->bias + column;
  out += column;
  RLW_UNROLL
  for (size_t i = 0; i < panel_count * RLW_PANEL; i += RLW_LANES) {
    if (i >= left) {
      return;
    }
    v_store(out + i, finish(is_int16, sums[i / RLW_LANES], bias + i));
  }
}

RLW_INLINE void multiply_whole_row(bool is_int16, const rlw_panels *panels, const float *x,
                                   uint32_t turn, float *out) {
  const uint32_t paired = (panels->width + RLW_PANEL - 1) / (2 * RLW_PANEL) * (2 * RLW_PANEL);
  for (uint32_t done = 0; done < paired; done += 2 * RLW_PANEL) {
    const uint32_t column = turn % 2 == 0 ? done : paired - 2 * RLW_PANEL - done;
    multiply_row(is_int16, 2, panels, x, panels->twice_depth, column, out);
  }
  if (paired < panels->width) {
    multiply_row(is_int16, 1, panels, x, panels->depth, paired, out);
  }
}

static RLW_NOINLINE void row_float(const rlw_panels *panels, const float *x, uint32_t turn,
                                   float *out) {
  multiply_whole_row(false, panels, x, turn, out);
}

static RLW_NOINLINE void row_int16(const rlw_panels *panels, const float *x, uint32_t turn,
                                   float *out) {
  multiply_whole_row(true, panels, x, turn, out);
}

// Where there are too few rows, the last one is repeated.
typedef struct tile {
  const float *rows[RLW_TILE_ROWS];
  float *out[RLW_TILE_ROWS];
  const uint32_t *run_offsets, *run_end;
  uint32_t run_length;
} tile;

RLW_INLINE void add_run(bool is_int16, size_t height, const tile *at, uint32_t offset,
                        const float *weights, v128_t sums[][TILE_VECTORS]) {
  const float *x[RLW_TILE_ROWS];
  RLW_UNROLL
  for (size_t row = 0; row < height; row++) {
    x[row] = at->rows[row] + offset;
  }
  for (uint32_t steps = at->run_length;; steps -= UNROLL, weights += (size_t)UNROLL * RLW_PANEL) {
    RLW_UNROLL
    for (size_t k = 0; k < UNROLL; k++) {
      const v128_t left = v_load(weights + k * RLW_PANEL);
      const v128_t right = v_load(weights + k * RLW_PANEL + RLW_LANES);
      RLW_UNROLL
      for (size_t row = 0; row < height; row++) {
        const v128_t factor = v_load_one(x[row] + k);
        sums[row][0] = accumulate(is_int16, factor, left, sums[row][0]);
        sums[row][1] = accumulate(is_int16, factor, right, sums[row][1]);
      }
      if (steps == k + 1) {
        return;
      }
    }
    RLW_UNROLL
    for (size_t row = 0; row < height; row++) {
      x[row] += UNROLL;
    }
  }
}

static RLW_NOINLINE void copy_edge(const tile *at, float edge[][TILE_WIDTH], size_t height,
                                   uint32_t column, uint32_t count) {
  for (size_t row = 0; row < height; row++) {
    v_store_some(at->out[row] + column, v_load(edge[row]), (int32_t)count);
    v_store_some(at->out[row] + column + RLW_LANES, v_load(edge[row] + RLW_LANES),
                 (int32_t)count - RLW_LANES);
  }
}

RLW_INLINE void multiply_tile(bool is_int16, size_t height, const rlw_panels *panels,
                              const tile *at) {
  for (uint32_t column = 0; column < panels->width; column += TILE_WIDTH) {
    v128_t sums[RLW_TILE_ROWS][TILE_VECTORS];
    RLW_UNROLL
    for (size_t row = 0; row < height; row++) {
      sums[row][0] = sums[row][1] = v_all(0);
    }
    const float *weights = rlw_panel_word(panels, 0, column);
    const uint32_t *run = at->run_offsets;
    do {
      add_run(is_int16, height, at, *run, weights, sums);
      weights += (size_t)at->run_length * RLW_PANEL;
    } while (++run != at->run_end);
    const float *bias = panels->bias + column;
    const bool is_edge = panels->width - column < TILE_WIDTH;
    float edge[RLW_TILE_ROWS][TILE_WIDTH];
    RLW_UNROLL
    for (size_t row = 0; row < height; row++) {
      float *to = is_edge ? edge[row] : at->out[row] + column;
      v_store(to, finish(is_int16, sums[row][0], bias));
      v_store(to + RLW_LANES, finish(is_int16, sums[row][1], bias + RLW_LANES));
    }
    if (is_edge) {
      copy_edge(at, edge, height, column, panels->width - column);
    }
  }
}

#define DEFINE_TILE(name, is_int16, height)                                 \
  static RLW_NOINLINE void name(const rlw_panels *panels, const tile *at) { \
    multiply_tile(is_int16, height, panels, at);                            \
  }
DEFINE_TILE(tall_float, false, RLW_TILE_ROWS)
DEFINE_TILE(short_float, false, RLW_SHORT_TILE_ROWS)
DEFINE_TILE(short_int16, true, RLW_SHORT_TILE_ROWS)

// The tall tile gains nothing on integers.
static uint32_t tile_height(const rlw_panels *panels) {
  return panels->is_int16 ? RLW_SHORT_TILE_ROWS : rlw_tile_rows;
}

void rlw_multiply(const rlw_panels *panels, const rlw_rows *rows, float *out) {
  tile at = {.run_offsets = rows->run_offsets,
             .run_end = rows->run_offsets + rows->runs,
             .run_length = panels->depth / rows->runs};
  const float *line = rows->data;
  uint32_t place = 0;
  for (uint32_t left = rows->count; left != 0;) {
    // Short tiles take over as soon as no more of them than of tall ones would finish the rows.
    const bool is_tall =
        tile_height(panels) == RLW_TILE_ROWS &&
        rlw_ceil_div(left, RLW_TILE_ROWS) < rlw_ceil_div(left, RLW_SHORT_TILE_ROWS);
    for (uint32_t row = 0; row < (is_tall ? RLW_TILE_ROWS : RLW_SHORT_TILE_ROWS); row++) {
      if (left == 0) {
        at.rows[row] = at.rows[row - 1];
        at.out[row] = at.out[row - 1];
        continue;
      }
      if (place == rows->per_line) {
        line += rows->line_step;
        place = 0;
      }
      at.rows[row] = line + (size_t)place++ * rows->step;
      at.out[row] = out;
      out += panels->width;
      left--;
    }
    if (is_tall) {
      tall_float(panels, &at);
    } else if (panels->is_int16) {
      short_int16(panels, &at);
    } else {
      short_float(panels, &at);
    }
  }
}

void rlw_multiply_plain(const rlw_panels *panels, const float *x, uint32_t count, uint32_t step,
                        uint32_t turn, float *out) {
  static const uint32_t no_offset = 0;
  // One or two rows that would start a tile of their own are quicker alone.
  const uint32_t rest = count <= 2 ? count : count % tile_height(panels);
  const uint32_t tiled = rest <= 2 && count % RLW_SHORT_TILE_ROWS != 0 ? count - rest : count;
  if (tiled != 0) {
    rlw_multiply(panels, &(rlw_rows){x, tiled, tiled, step, 0, 1, &no_offset}, out);
  }
  for (size_t row = tiled; row < count; row++) {
    if (panels->is_int16) {
      row_int16(panels, x + row * step, turn++, out + row * panels->width);
    } else {
      row_float(panels, x + row * step, turn++, out + row * panels->width);
    }
  }
}
