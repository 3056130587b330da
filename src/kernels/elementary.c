#include "kernels/elementary.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

v128_t rlw_exp(v128_t x) {
  // Above zero, half the result is computed and doubled, so that it overflows where it should.
  const v128_t bounded = v_clip(x, v_all(-87), v_all(89));
  const v128_t shifted = v_madd(bounded, v_all(RLW_LOG2_E), v_all(RLW_EXPONENT_ROUNDER));
  const v128_t n = v_sub(shifted, v_all(RLW_EXPONENT_ROUNDER));
  const v128_t halving = wasm_v128_and(wasm_f32x4_gt(x, v_all(0)), v_all(1));
  // ln 2 in two parts, of which the first times n is exact.
  const v128_t rest = v_madd(n, v_all(2.12194440e-4F), v_madd(n, v_all(-0.693359375F), bounded));
  const v128_t result =
      v_exp2_plus(v_sub(shifted, halving), v_mul(rest, v_all(RLW_LOG2_E)), v_all(0));
  return wasm_v128_andnot(v_madd(result, halving, result), wasm_f32x4_lt(x, v_all(-87)));
}

v128_t rlw_log(v128_t x) {
  const v128_t subnormal = wasm_f32x4_lt(x, v_all(FLT_MIN));
  const v128_t scaled = wasm_f32x4_abs(v_select(subnormal, v_mul(x, v_all(0x1p24F)), x));
  // x = m * 2^e, with m between sqrt(1/2) and sqrt(2).
  const v128_t exponent = wasm_i32x4_shr(wasm_i32x4_sub(scaled, v_all(0.70710678F)), 23);
  const v128_t m = wasm_i32x4_sub(scaled, wasm_i32x4_shl(exponent, 23));
  const v128_t e = v_sub(wasm_f32x4_convert_i32x4(exponent), wasm_v128_and(subnormal, v_all(24)));
  const v128_t s = v_div(v_sub(m, v_all(1)), v_add(m, v_all(1)));
  const v128_t series = V_POLYNOMIAL(v_mul(s, s), 2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3, 2);
  v128_t result = v_madd(e, v_all(0.69314718F), v_mul(s, series));
  result = v_select(wasm_f32x4_lt(x, v_all(INFINITY)), result, x);
  result = v_select(wasm_f32x4_lt(x, v_all(0)), v_all(NAN), result);
  return v_select(wasm_f32x4_eq(x, v_all(0)), v_all(-INFINITY), result);
}

v128_t rlw_erf(v128_t x) {
  const v128_t size = wasm_f32x4_abs(x);
  const v128_t square = v_mul(x, x);
  // Abramowitz and Stegun 7.1.26, and the Taylor series where that loses relative accuracy.
  const v128_t t = v_div(v_all(1), v_madd(size, v_all(0.3275911F), v_all(1)));
  const v128_t tail =
      V_POLYNOMIAL(t, 1.061405429F, -1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F, 0);
  const v128_t far =
      v_sub(v_all(1), v_mul(tail, v_exp_plus(-1, v_min(square, v_all(80)), v_all(0))));
  const v128_t series =
      V_POLYNOMIAL(square, -1.0F / 1320, 1.0F / 216, -1.0F / 42, 0.1F, -1.0F / 3, 1);
  const v128_t near = v_mul(v_mul(size, v_all(1.12837917F)), series);
  const v128_t magnitude = v_select(wasm_f32x4_lt(size, v_all(0.5F)), near, far);
  return wasm_v128_or(magnitude, wasm_v128_and(x, v_all(-0.0F)));
}

v128_t rlw_sin_turns(v128_t x) {
  const v128_t folded = v_max(v_min(x, v_sub(v_all(0.5F), x)), v_sub(v_all(-0.5F), x));
  const v128_t angle = v_mul(folded, v_all(6.28318531F));
  return v_mul(angle, V_POLYNOMIAL(v_mul(angle, angle), -1.0F / 39916800.0F, 1.0F / 362880,
                                   -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1));
}

v128_t rlw_sin(v128_t x, double phase) {
  float lanes[RLW_LANES];
  v_store(lanes, x);
  for (int i = 0; i < RLW_LANES; i++) {
    const double turns = lanes[i] * 0.15915494309189535 + phase;
    lanes[i] = (float)(turns - rint(turns));
  }
  return rlw_sin_turns(v_load(lanes));
}

float rlw_pow(float x, float y) {
  const bool whole = floorf(y) == y;
  if (whole && fabsf(y) <= 1024) {
    // By squaring, so that powers of integers are exact.
    double result = 1;
    double base = x;
    for (uint32_t bits = (uint32_t)fabsf(y); bits != 0; bits >>= 1) {
      result *= (bits & 1) != 0 ? base : 1;
      base *= base;
    }
    return (float)(y < 0 ? 1 / result : result);
  }
  const float base = whole || isinf(x) ? fabsf(x) : x;
  const float size = base == 1 ? 1 : v_first(rlw_exp(v_mul(rlw_log(v_all(base)), v_all(y))));
  return signbit(x) && whole && floorf(y / 2) * 2 != y ? -size : size;
}
