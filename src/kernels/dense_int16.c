// Dense layers on 16-bit integers. Each row of inputs is scaled to a Euclidean length below 2^15,
// and each output's weights have one of at most 2^16, so by the Cauchy-Schwarz inequality no sum
// can leave 32 bits, whatever the inputs.
#include <math.h>

#include "base/error.h"
#include "kernels/multiply.h"
#include "kernels/simd.h"

// Short of 2^15 by what rounding can add over RLW_INT16_MAX_DEPTH inputs.
#define ROW_LENGTH 32000.0F
enum { ROWS_AT_ONCE = 3 * RLW_SHORT_TILE_ROWS, STEP = 2 * RLW_LANES };

typedef struct dense_int16 {
  rlw_panels panels;
  const float *scales;
  uint32_t inputs;
} dense_int16;

static uint32_t row_words(uint32_t inputs) { return rlw_round_up(inputs, STEP) / 2; }

rlw_status rlw_prepare_dense_int16(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                                   rlw_prepared *prepared) {
  const rlw_node *weights = rlw_arg(node, nodes, 1);
  const uint32_t inputs = weights->shape.dims[0];
  const uint32_t width = weights->shape.dims[1];
  dense_int16 *layer = rlw_arena_alloc(arena, 1, sizeof *layer);
  uint64_t *squares = rlw_arena_alloc(arena, width, sizeof *squares);
  const float *scales = rlw_arena_copy(arena, rlw_arg(node, nodes, 3)->data, width, sizeof(float));
  if (layer == NULL || squares == NULL || scales == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  *layer = (dense_int16){.scales = scales, .inputs = inputs};
  RLW_TRY(rlw_panels_create(&layer->panels, rlw_ceil_div(inputs, 2), width,
                            rlw_arg(node, nodes, 2)->data, arena));
  layer->panels.is_int16 = true;
  for (uint32_t output = 0; output < width; output++) {
    // An odd number of inputs leaves half of each last word unwritten.
    *rlw_panel_word(&layer->panels, (inputs - 1) / 2, output) = 0;
  }
  const int16_t *weight = weights->data;
  bool valid = rlw_all_finite(scales, width);
  for (uint32_t input = 0; input < inputs; input++) {
    for (uint32_t output = 0; output < width; output++, weight++) {
      char *pair = (char *)rlw_panel_word(&layer->panels, input / 2, output);
      memcpy(pair + input % 2 * sizeof *weight, weight, sizeof *weight);
      squares[output] += (uint32_t)(*weight * *weight);
      valid = valid && squares[output] <= RLW_INT16_MAX_SQUARES;
    }
  }
  *prepared = (rlw_prepared){layer, (uint64_t)ROWS_AT_ONCE * row_words(inputs)};
  return valid ? RLW_OK : RLW_BAD_GRAPH;
}

static float scaled_squares(const float *x, uint32_t count, float scale) {
  v128_t sums[2] = {v_all(0), v_all(0)};
  uint32_t i = 0;
  for (; i + STEP <= count; i += STEP) {
    RLW_UNROLL
    for (size_t half = 0; half < 2; half++) {
      const v128_t term = v_mul(v_load(x + i + half * RLW_LANES), v_all(scale));
      sums[half] = v_add(sums[half], v_mul(term, term));
    }
  }
  for (; i < count; i += RLW_LANES) {
    const v128_t term = v_mul(v_keep(v_load(x + i), count - i), v_all(scale));
    sums[0] = v_add(sums[0], v_mul(term, term));
  }
  return v_total(v_add(sums[0], sums[1]));
}

RLW_INLINE v128_t round_to_integers(v128_t x) {
  const v128_t rounder = v_held(12582912.0F);
  return wasm_i32x4_sub(v_add(x, rounder), rounder);
}

// Returns what one integer step is worth.
static float quantize_row(const float *x, uint32_t count, float *to) {
  float prescale = 1;
  float squares = scaled_squares(x, count, prescale);
  if (squares < 0x1p-60F || squares > 0x1p120F) {
    prescale = squares < 1 ? 0x1p70F : 0x1p-76F;
    squares = scaled_squares(x, count, prescale);
  }
  // Rows of less than 2^-100 count as zeros.
  const float scale = squares < 0x1p-60F ? 0 : ROW_LENGTH / sqrtf(squares) * prescale;
  // What lies past the row meets weights of zero.
  for (uint32_t i = 0; i < count; i += STEP, to += RLW_LANES) {
    const v128_t low = v_load(x + i);
    const v128_t high = i + RLW_LANES < count ? v_load(x + i + RLW_LANES) : low;
    v_store(to, wasm_i16x8_narrow_i32x4(round_to_integers(v_mul(low, v_all(scale))),
                                        round_to_integers(v_mul(high, v_all(scale)))));
  }
  return sqrtf(squares) / ROW_LENGTH / prescale;
}

static void restore_row(const dense_int16 *layer, float unit, float *row) {
  const int32_t width = (int32_t)layer->panels.width;
  for (int32_t i = 0; i < width; i += RLW_LANES) {
    const v128_t sum = v_mul(wasm_f32x4_convert_i32x4(v_load(row + i)), v_load(layer->scales + i));
    v_store_some(row + i, v_add(v_mul(sum, v_all(unit)), v_load(layer->panels.bias + i)),
                 width - i);
  }
}

void rlw_run_dense_int16(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const dense_int16 *layer = prepared;
  const uint32_t width = layer->panels.width;
  const uint32_t words = row_words(layer->inputs);
  const float *x = rlw_arg_data(node, frame, 0);
  for (uint32_t left = frame->agents * node->size / width; left != 0;) {
    const uint32_t rows = rlw_min(left, ROWS_AT_ONCE);
    float units[ROWS_AT_ONCE];
    for (size_t row = 0; row < rows; row++, x += layer->inputs) {
      units[row] = quantize_row(x, layer->inputs, frame->work + row * words);
    }
    rlw_multiply_plain(&layer->panels, frame->work, rows, words, frame->turn, out);
    for (size_t row = 0; row < rows; row++) {
      restore_row(layer, units[row], out + row * width);
    }
    frame->faults |= rlw_map(node->attributes, out, out, rows * width);
    out += (size_t)rows * width;
    left -= rows;
  }
}
