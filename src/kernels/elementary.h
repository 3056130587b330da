// Our own exp, log and tanh, because a host's may differ in the last bit. tests/c/test_functions.c
// holds each one's bound on its error.
#ifndef RLW_KERNELS_ELEMENTARY_H
#define RLW_KERNELS_ELEMENTARY_H

#include "kernels/simd.h"

// Highest power first. Horner's rule on pairs of terms halves the chain of dependent operations.
#define V_POLYNOMIAL(x, ...) \
  v_polynomial(x, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / 4)

RLW_INLINE v128_t v_polynomial(v128_t x, const float *coefficients, uint32_t count) {
  const v128_t square = v_mul(x, x);
  const uint32_t first = 2 - count % 2;
  v128_t sum = v_held(coefficients[0]);
  sum = first == 2 ? v_madd(sum, x, v_held(coefficients[1])) : sum;
  RLW_UNROLL
  for (uint32_t i = first; i < count; i += 2) {
    sum = v_madd(sum, square, v_madd(v_held(coefficients[i]), x, v_held(coefficients[i + 1])));
  }
  return sum;
}

// Adding this rounds a number, and leaves it in the low bits as a biased exponent.
#define RLW_EXPONENT_ROUNDER 12583039.0F
#define RLW_LOG2_E 1.44269504F

// 2^(n + fraction) + addend, where `shifted` is n + RLW_EXPONENT_ROUNDER and |fraction| <= 1/2.
RLW_INLINE v128_t v_exp2_plus(v128_t shifted, v128_t fraction, v128_t addend) {
  const v128_t power = wasm_i32x4_shl(shifted, 23);
  const v128_t slope = V_POLYNOMIAL(fraction, 0.00133335369F, 0.00966624636F, 0.0555050038F,
                                    0.240223512F, 0.693147123F);
  return v_madd(v_mul(power, fraction), slope, v_add(power, addend));
}

// exp(sign * x) + addend, for an exponent within 87 of zero. The exponential's relative error grows
// by about half an ulp for each unit of x, which activations do not mind.
RLW_INLINE v128_t v_exp_plus(float sign, v128_t x, v128_t addend) {
  const v128_t y = v_mul(x, v_held(sign * RLW_LOG2_E));
  const v128_t shifted = v_add(y, v_held(RLW_EXPONENT_ROUNDER));
  return v_exp2_plus(shifted, v_sub(y, v_sub(shifted, v_held(RLW_EXPONENT_ROUNDER))), addend);
}

// A rational function of degree 9 over 8, fitted for relative error.
RLW_INLINE v128_t v_tanh(v128_t x) {
  x = v_clip(x, v_held(-7.85053253F), v_held(7.85053253F));
  const v128_t square = v_mul(x, x);
  return v_div(
      v_mul(x, V_POLYNOMIAL(square, 1.49029482e-08F, 2.16830249e-05F, 0.00355951837F, 0.134345308F,
                            1)),
      V_POLYNOMIAL(square, 8.39631412e-07F, 0.000339103222F, 0.0261191409F, 0.467678577F, 1));
}

// These take any number.
v128_t rlw_exp(v128_t x);
v128_t rlw_log(v128_t x);
v128_t rlw_erf(v128_t x);
// sin(2 pi x), for x from -0.5 to 0.5.
v128_t rlw_sin_turns(v128_t x);
// sin(x + 2 pi phase).
v128_t rlw_sin(v128_t x, double phase);
float rlw_pow(float x, float y);

#endif
