// Rows of inputs times packed weights: the loop that dense layers and convolutions spend their
// time in. Each output is summed in the order of its inputs, then its bias is added, whichever
// tile computes it. That is why a crowd gives the same bits as one agent.
#ifndef RLW_KERNELS_MULTIPLY_H
#define RLW_KERNELS_MULTIPLY_H

#include "kernels/kernel.h"

enum { RLW_PANEL = 16, RLW_TILE_ROWS = 5, RLW_SHORT_TILE_ROWS = 4 };

// The most rows in a tile. It changes no result. Hosts whose compilers run out of registers on the
// tall tile get the short one.
extern uint32_t rlw_tile_rows;

// Weights as [panels][depth][RLW_PANEL] words, a cache line for each input, padded with zeros.
// A word is a float or, for `is_int16`, the weights of two inputs in 16 bits each.
typedef struct rlw_panels {
  float *weights, *bias;
  uint32_t depth, width;
  uint32_t twice_depth;  // stored, or the compiler would drop the tests for odd steps
  bool is_int16;         // rows are pairs too; results are int32 sums without the bias
} rlw_panels;

// Row r starts at data + r / per_line * line_step + r % per_line * step, and is made of `runs`
// stretches of equal length, `run_offsets` from there. A convolution needs no copy of its windows.
typedef struct rlw_rows {
  const float *data;
  uint32_t count, per_line, step, line_step;
  uint32_t runs;
  const uint32_t *run_offsets;
} rlw_rows;

// Weights for the caller to write, with their padding zeroed, and a copy of `bias` unless NULL.
rlw_status rlw_panels_create(rlw_panels *panels, uint32_t depth, uint32_t width, const float *bias,
                             rlw_arena *arena);
// Copies exactly `count` floats, with zeros for the subnormal ones.
void rlw_copy_flushed(const float *from, uint32_t count, float *to);
static inline float *rlw_panel_word(const rlw_panels *panels, uint32_t input, uint32_t output) {
  return panels->weights + ((size_t)output / RLW_PANEL * panels->depth + input) * RLW_PANEL +
         output % RLW_PANEL;
}
// Creates panels from [depth][width] floats, which must be finite.
rlw_status rlw_panels_pack(rlw_panels *panels, uint32_t depth, uint32_t width, const float *weights,
                           const float *bias, rlw_arena *arena);

// Writes [rows->count][width].
void rlw_multiply(const rlw_panels *panels, const rlw_rows *rows, float *out);
// The same for `count` plain rows, `step` apart. On odd turns a lone row goes through the panels
// backwards, so that it starts with the weights that the last turn left in the cache.
void rlw_multiply_plain(const rlw_panels *panels, const float *x, uint32_t count, uint32_t step,
                        uint32_t turn, float *out);

#endif
