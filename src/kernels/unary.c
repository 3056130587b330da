#include <math.h>

#include "kernels/elementary.h"
#include "kernels/kernel.h"

// 1 + exp(-x).
RLW_INLINE v128_t sigmoid_divisor(v128_t x) {
  return v_exp_plus(-1, v_clip(x, v_held(-80), v_held(80)), v_held(1));
}

// x * sigmoid(gate). Limiting x keeps a vast negative one from leaking through a shut gate.
RLW_INLINE v128_t gated(v128_t x, v128_t gate) {
  return v_div(v_max(x, v_held(-80)), sigmoid_divisor(gate));
}

RLW_INLINE v128_t elu(v128_t x, v128_t alpha) {
  const v128_t below = v_exp_plus(1, v_clip(x, v_held(-80), v_all(0)), v_held(-1));
  return v_madd(alpha, below, v_max(x, v_all(0)));
}

static v128_t softplus(v128_t x) {
  // log(1 + e) loses the low bits of a small e; the correction puts them back.
  const v128_t e = rlw_exp(wasm_f32x4_neg(wasm_f32x4_abs(x)));
  const v128_t sum = v_add(e, v_all(1));
  const v128_t correction = v_div(v_sub(e, v_sub(sum, v_all(1))), sum);
  return v_add(v_max(x, v_all(0)), v_add(rlw_log(sum), correction));
}

static v128_t mish(v128_t x) {
  // tanh(softplus(x)) = n / (n + 2), where n = e * (e + 2).
  const v128_t e = rlw_exp(v_min(x, v_all(20)));
  const v128_t n = v_mul(e, v_add(e, v_all(2)));
  return v_mul(x, v_div(n, v_add(n, v_all(2))));
}

static v128_t sign(v128_t x) {
  return v_select(wasm_f32x4_gt(x, v_all(0)), v_all(1),
                  v_select(wasm_f32x4_lt(x, v_all(0)), v_all(-1), x));
}

static uint32_t exact_integers(const float *x, float *out, uint32_t count) {
  uint32_t faults = 0;
  for (uint32_t i = 0; i < count; i++) {
    out[i] = truncf(x[i]);
    faults |= fabsf(x[i]) < RLW_MAX_EXACT_INTEGER ? 0 : RLW_FAULT_INTEGER;
  }
  return faults;
}

#define MAP(kind, expression)                                        \
  case kind:                                                         \
    for (const float *end = in + count; in < end; in += RLW_LANES) { \
      const v128_t x = v_load(in);                                   \
      v_store(out, expression);                                      \
      out += RLW_LANES;                                              \
    }                                                                \
    return 0

// The activations that networks spend their time in have a function of their own, which the host
// optimizes sooner than one with every case.
static RLW_NOINLINE uint32_t map_rare(const rlw_function *function, const float *in, float *out,
                                      uint32_t count) {
  const v128_t alpha = v_all(function->alpha);
  const v128_t beta = v_all(function->beta);
  const v128_t zero = v_all(0);
  const v128_t half = v_all(0.5F);
  const v128_t one = v_all(1);
  switch (function->kind) {
    MAP(RLW_SELU, v_mul(beta, elu(x, alpha)));
    MAP(RLW_GELU, v_mul(x, v_madd(half, rlw_erf(v_mul(x, v_all(0.70710678F))), half)));
    MAP(RLW_GELU_TANH, gated(x, v_mul(x, V_POLYNOMIAL(v_mul(x, x), 0.07135482F, 1.59576912F))));
    MAP(RLW_MISH, mish(x));
    MAP(RLW_SOFTPLUS, softplus(x));
    MAP(RLW_SOFTSIGN, v_div(x, v_add(one, wasm_f32x4_abs(x))));
    MAP(RLW_HARD_SIGMOID, v_clip(v_madd(alpha, x, beta), zero, one));
    MAP(RLW_HARD_SWISH, v_mul(x, v_clip(v_madd(v_all(1.0F / 6), x, half), zero, one)));
    MAP(RLW_AFFINE, v_madd(alpha, x, beta));
    MAP(RLW_ABS, wasm_f32x4_abs(x));
    MAP(RLW_NEG, wasm_f32x4_neg(x));
    MAP(RLW_SIGN, sign(x));
    MAP(RLW_FLOOR, wasm_f32x4_floor(x));
    MAP(RLW_CEIL, wasm_f32x4_ceil(x));
    MAP(RLW_ROUND, wasm_f32x4_nearest(x));
    MAP(RLW_TRUNC, wasm_f32x4_trunc(x));
    MAP(RLW_SQRT, wasm_f32x4_sqrt(x));
    MAP(RLW_RECIPROCAL, v_div(one, x));
    MAP(RLW_EXP, rlw_exp(x));
    MAP(RLW_LOG, rlw_log(x));
    MAP(RLW_SIN, rlw_sin(x, 0));
    MAP(RLW_COS, rlw_sin(x, 0.25));
    MAP(RLW_ERF, rlw_erf(x));
    default:
      return exact_integers(in, out, count);
  }
}

uint32_t rlw_map(const rlw_function *function, const float *in, float *out, uint32_t count) {
  const v128_t alpha = v_all(function->alpha);
  const v128_t beta = v_all(function->beta);
  const v128_t zero = v_all(0);
  switch (function->kind) {
    MAP(RLW_RELU, v_max(x, zero));
    MAP(RLW_LEAKY_RELU, v_madd(alpha, v_min(x, zero), v_max(x, zero)));
    MAP(RLW_TANH, v_tanh(x));
    MAP(RLW_SIGMOID, v_div(v_held(1), sigmoid_divisor(x)));
    MAP(RLW_SWISH, gated(x, x));
    MAP(RLW_ELU, elu(x, alpha));
    MAP(RLW_CLIP, v_clip(x, alpha, beta));
    case RLW_IDENTITY:
      v_copy(out, in, in == out ? 0 : count);
      return 0;
    default:
      return map_rare(function, in, out, count);
  }
}

void rlw_run_unary(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const float *x = rlw_arg_data(node, frame, 0);
  frame->faults |= rlw_map(node->attributes, x, out, frame->agents * node->size);
}

bool rlw_all_finite(const float *x, uint32_t count) {
  // x - x has no bit set unless x is NaN or infinite.
  v128_t bits = v_all(0);
  const float *end = x + count;
  for (; end - x >= 16; x += 16) {
    v128_t parts[4];
    RLW_UNROLL
    for (size_t i = 0; i < 4; i++) {
      const v128_t part = v_load(x + i * RLW_LANES);
      parts[i] = v_sub(part, part);
    }
    bits = wasm_v128_or(
        bits, wasm_v128_or(wasm_v128_or(parts[0], parts[1]), wasm_v128_or(parts[2], parts[3])));
  }
  for (; x < end; x++) {
    const v128_t part = v_load_one(x);
    bits = wasm_v128_or(bits, v_sub(part, part));
  }
  return !wasm_v128_any_true(bits);
}
