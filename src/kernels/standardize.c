#include "kernels/kernel.h"
#include "kernels/simd.h"

RLW_INLINE v128_t load_doubles(const void *x, bool is_wide, size_t at) {
  return is_wide ? v_load((const double *)x + at)
                 : wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero((const float *)x + at));
}

void rlw_run_standardize(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const v128_t high = v_load_one(node->attributes);
  const v128_t low = wasm_f32x4_neg(high);
  const uint32_t size = node->size;
  const void *x = rlw_arg_data(node, frame, 0);
  const void *mean = rlw_arg_data(node, frame, 1);
  const void *inverse_std = rlw_arg_data(node, frame, 2);
  const bool wide_x = rlw_arg(node, frame->nodes, 0)->type == RLW_F64;
  const bool wide_statistics = rlw_arg(node, frame->nodes, 1)->type == RLW_F64;
  for (size_t row = 0; row < (size_t)frame->agents * size; row += size) {
    if (wide_x || wide_statistics) {
      for (size_t i = 0; i < size; i += 2) {
        const v128_t centered = wasm_f64x2_sub(load_doubles(x, wide_x, row + i),
                                               load_doubles(mean, wide_statistics, i));
        const v128_t z = wasm_f64x2_mul(centered, load_doubles(inverse_std, wide_statistics, i));
        v_store(out + row + i, v_clip(wasm_f32x4_demote_f64x2_zero(z), low, high));
      }
    } else {
      for (size_t i = 0; i < size; i += RLW_LANES) {
        const v128_t centered = v_sub(v_load((float *)x + row + i), v_load((float *)mean + i));
        v_store(out + row + i,
                v_clip(v_mul(centered, v_load((float *)inverse_std + i)), low, high));
      }
    }
  }
}
