// Counter-based random numbers: no draw depends on another, so none depends on the crowd's size.
#include "kernels/elementary.h"
#include "kernels/kernel.h"

// SplitMix64: output `index` of the sequence that starts at `seed`.
static uint64_t split_mix(uint64_t seed, uint64_t index) {
  uint64_t x = seed + (index + 1) * 0x9E3779B97F4A7C15ULL;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
  return x ^ (x >> 31);
}

uint64_t rlw_stream_key(uint64_t seed, uint32_t stream) {
  return split_mix(split_mix(seed, 0), stream);
}

// Strictly between 0 and 1.
static v128_t uniform(uint64_t seed, uint32_t index) {
  const v128_t bits =
      wasm_i64x2_make((int64_t)split_mix(seed, index), (int64_t)split_mix(seed, index + 1));
  return v_mul(v_add(wasm_f32x4_convert_i32x4(wasm_u32x4_shr(bits, 9)), v_all(0.5F)),
               v_all(0x1p-23F));
}

static v128_t draw(uint32_t kind, uint64_t seed, uint32_t index) {
  const v128_t first = uniform(seed, index);
  if (kind == RLW_NOISE_UNIFORM) {
    return first;
  }
  const v128_t exponential = wasm_f32x4_neg(rlw_log(first));
  if (kind == RLW_NOISE_GUMBEL) {
    return wasm_f32x4_neg(rlw_log(exponential));
  }
  // Box and Muller's transform.
  return v_mul(wasm_f32x4_sqrt(v_add(exponential, exponential)),
               rlw_sin_turns(v_sub(uniform(seed, index + 2), v_all(0.5F))));
}

void rlw_run_noise(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const uint32_t kind = ((const rlw_tensor_attributes *)node->attributes)->kind;
  if (frame->streams == NULL) {
    v_fill(out, kind == RLW_NOISE_UNIFORM ? 0.5F : 0, (size_t)frame->agents * node->size);
    return;
  }
  for (uint32_t agent = 0; agent < frame->agents; agent++, out += node->size) {
    const rlw_stream *stream = &frame->streams[agent];
    const uint64_t seed = split_mix(split_mix(stream->key, stream->steps), node->storage);
    for (uint32_t i = 0; i < node->size; i += RLW_LANES) {
      v_store(out + i, draw(kind, seed, i));
    }
  }
}
