// Our own exp, log and tanh, because a host's may differ in the last bit. Each is within a few ulp.
#ifndef RLW_KERNELS_ELEMENTARY_H
#define RLW_KERNELS_ELEMENTARY_H

#include "kernels/simd.h"

// Highest power first. Horner's rule on pairs of terms halves the chain of dependent operations.
#define V_POLYNOMIAL(x, ...) \
  v_polynomial(x, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / 4)

RLW_INLINE v128_t v_polynomial(v128_t x, const float *coefficients, uint32_t count) {
  const v128_t square = v_mul(x, x);
  const uint32_t first = 2 - count % 2;
  v128_t sum = v_all(coefficients[0]);
  sum = first == 2 ? v_madd(sum, x, v_all(coefficients[1])) : sum;
  RLW_UNROLL
  for (uint32_t i = first; i < count; i += 2) {
    sum = v_madd(sum, square, v_madd(v_all(coefficients[i]), x, v_all(coefficients[i + 1])));
  }
  return sum;
}

// For x from -87 to 88: exp(x) = *power * (1 + result).
RLW_INLINE v128_t v_split_exp(v128_t x, v128_t *power) {
  // Adding 1.5 * 2^23 + 127 rounds x / ln 2 and leaves its biased exponent in the low bits.
  const v128_t rounder = v_all(12583039.0F);
  const v128_t shifted = v_madd(x, v_all(1.44269504F), rounder);
  const v128_t n = v_sub(shifted, rounder);
  *power = wasm_i32x4_shl(shifted, 23);
  const v128_t r = v_madd(n, v_all(2.12194440e-4F), v_madd(n, v_all(-0.693359375F), x));
  return v_mul(
      r, V_POLYNOMIAL(r, 0.00139464461F, 0.00836658292F, 0.0416662805F, 0.166665435F, 0.5F, 1));
}

// exp(x) for x up to 88; it does not go below exp(-87).
RLW_INLINE v128_t v_bounded_exp(v128_t x) {
  v128_t power;
  const v128_t rest = v_split_exp(v_max(x, v_all(-87)), &power);
  return v_madd(power, rest, power);
}

// exp(x) - 1 for x up to 88.
RLW_INLINE v128_t v_expm1(v128_t x) {
  v128_t power;
  const v128_t rest = v_split_exp(v_max(x, v_all(-87)), &power);
  return v_madd(power, rest, v_sub(power, v_all(1)));
}

// A rational function of degree 9 over 8, fitted for relative error.
RLW_INLINE v128_t v_tanh(v128_t x) {
  x = v_clip(x, v_all(-7.85053253F), v_all(7.85053253F));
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
