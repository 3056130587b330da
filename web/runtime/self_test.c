// Some hosts have accepted SIMD code and then computed nonsense, so a module is tried before use.
#include "exports.h"
#include "kernels/multiply.h"

enum { ROWS = RLW_TILE_ROWS + 1, DEPTH = 3, WIDTH = 2 * RLW_PANEL };

// The sum of tanh(x * weights) over a tile and a lone row. JavaScript knows what it should be.
RLW_EXPORT(self_test) double rlw_web_self_test(void) {
  float x[ROWS * DEPTH];
  float weights[DEPTH * WIDTH];
  float out[ROWS * WIDTH];
  for (int i = 0; i < ROWS * DEPTH; i++) {
    x[i] = (float)(i % 7 - 2) / 4;
  }
  for (int i = 0; i < DEPTH * WIDTH; i++) {
    weights[i] = (float)(i % 11 - 4) / 8;
  }
  rlw_arena arena = {0};
  rlw_panels panels;
  double sum = 0;
  if (rlw_panels_pack(&panels, DEPTH, WIDTH, weights, NULL, &arena) == RLW_OK) {
    rlw_multiply_plain(&panels, x, ROWS, DEPTH, 0, out);
    rlw_map(&(rlw_function){RLW_TANH, 0, 0}, out, out, ROWS * WIDTH);
    for (int i = 0; i < ROWS * WIDTH; i++) {
      sum += (double)out[i] * (i + 1);
    }
  }
  rlw_arena_free(&arena);
  return sum;
}
