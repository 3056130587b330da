// Wasm SIMD128. Native builds compile the same intrinsics through SIMDe.
#ifndef RLW_KERNELS_SIMD_H
#define RLW_KERNELS_SIMD_H

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#else
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/wasm/simd128.h>
#endif

#include <stdint.h>
#include <string.h>

#define RLW_INLINE static inline __attribute__((always_inline))
#define RLW_NOINLINE __attribute__((noinline))
#ifdef __clang__
#define RLW_UNROLL _Pragma("clang loop unroll(full)")
#else
#define RLW_UNROLL _Pragma("GCC unroll 16")
#endif

enum { RLW_LANES = 4 };

RLW_INLINE v128_t v_all(float x) { return wasm_f32x4_splat(x); }
RLW_INLINE v128_t v_load(const void *from) { return wasm_v128_load(from); }
RLW_INLINE v128_t v_load_one(const void *from) { return wasm_v128_load32_splat(from); }
// A constant for use in a loop. V8 rebuilds a visible one with three instructions at every use,
// which doubles the cost of an activation, so this one depends on zeros that no compiler can see.
extern const uint32_t rlw_hidden_zeros[RLW_LANES];
RLW_INLINE v128_t v_held(float x) { return wasm_v128_or(v_all(x), v_load(rlw_hidden_zeros)); }
RLW_INLINE void v_store(void *to, v128_t x) { wasm_v128_store(to, x); }
RLW_INLINE float v_first(v128_t x) { return wasm_f32x4_extract_lane(x, 0); }
RLW_INLINE v128_t v_add(v128_t a, v128_t b) { return wasm_f32x4_add(a, b); }
RLW_INLINE v128_t v_sub(v128_t a, v128_t b) { return wasm_f32x4_sub(a, b); }
RLW_INLINE v128_t v_mul(v128_t a, v128_t b) { return wasm_f32x4_mul(a, b); }
RLW_INLINE v128_t v_div(v128_t a, v128_t b) { return wasm_f32x4_div(a, b); }
// One instruction each on x86, and a NaN in `x` survives.
RLW_INLINE v128_t v_min(v128_t x, v128_t limit) { return wasm_f32x4_pmin(x, limit); }
RLW_INLINE v128_t v_max(v128_t x, v128_t limit) { return wasm_f32x4_pmax(x, limit); }
RLW_INLINE v128_t v_clip(v128_t x, v128_t low, v128_t high) { return v_min(v_max(x, low), high); }
RLW_INLINE v128_t v_select(v128_t mask, v128_t yes, v128_t no) {
  return wasm_v128_bitselect(yes, no, mask);
}

// a * b + c. This is all that separates fast math from exact math.
RLW_INLINE v128_t v_madd(v128_t a, v128_t b, v128_t c) {
#ifdef __wasm_relaxed_simd__
  return wasm_f32x4_relaxed_madd(a, b, c);
#else
  return v_add(v_mul(a, b), c);
#endif
}

RLW_INLINE float v_total(v128_t x) {
  x = v_add(x, wasm_i32x4_shuffle(x, x, 2, 3, 0, 1));
  return v_first(v_add(x, wasm_i32x4_shuffle(x, x, 1, 0, 3, 2)));
}

// Zeroes the lanes from `count` on.
RLW_INLINE v128_t v_keep(v128_t x, uint32_t count) {
  const v128_t limit = wasm_i32x4_splat((int32_t)count);
  return wasm_v128_and(x, wasm_i32x4_lt(wasm_i32x4_make(0, 1, 2, 3), limit));
}

// Zeroes magnitudes below `smallest`: some processors are very slow on subnormal numbers.
RLW_INLINE v128_t v_flush(v128_t x, float smallest) {
  return wasm_v128_andnot(x, wasm_f32x4_lt(wasm_f32x4_abs(x), v_all(smallest)));
}

// Stores the first `count` lanes, for a count that may be outside 0 to 4.
RLW_INLINE void v_store_some(float *to, v128_t x, int32_t count) {
  if (count >= RLW_LANES) {
    v_store(to, x);
  } else if (count > 0) {
    to[0] = wasm_f32x4_extract_lane(x, 0);
    if (count > 1) {
      to[1] = wasm_f32x4_extract_lane(x, 1);
    }
    if (count > 2) {
      to[2] = wasm_f32x4_extract_lane(x, 2);
    }
  }
}

// Stores whole vectors: up to three floats past `count` are written.
RLW_INLINE void v_fill(float *to, float x, size_t count) {
  for (size_t i = 0; i < count; i += RLW_LANES) {
    v_store(to + i, v_all(x));
  }
}

// Copies whole vectors: up to three floats past `count` are read and written. Short copies beat
// memcpy, which leaves wasm for a call into the host.
RLW_INLINE void v_copy(float *to, const float *from, uint32_t count) {
  if (count > 256) {
    memcpy(to, from, count * sizeof(float));
    return;
  }
  for (uint32_t i = 0; i < count; i += RLW_LANES) {
    v_store(to + i, v_load(from + i));
  }
}

#endif
