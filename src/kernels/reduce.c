// Ops that gather along an axis.
#include <math.h>

#include "kernels/elementary.h"
#include "kernels/kernel.h"

// The sum of (x - center), or of its squares.
RLW_INLINE float row_sum(const float *x, uint32_t count, float center, bool squared) {
  v128_t sum = v_all(0);
  for (uint32_t i = 0; i < count; i += RLW_LANES) {
    const v128_t term = v_keep(v_sub(v_load(x + i), v_all(center)), count - i);
    sum = v_add(sum, squared ? v_mul(term, term) : term);
  }
  return v_total(sum);
}

// A NaN beats every number, as in NumPy.
static uint32_t best_index(const float *x, uint32_t count, size_t step, uint32_t kind) {
  const float sign = kind == RLW_REDUCE_MIN ? -1 : 1;
  uint32_t index = 0;
  float best = sign * x[0];
  for (uint32_t i = 1; i < count && !isnan(best); i++) {
    const float candidate = sign * x[i * step];
    if (!(candidate <= best) || (kind == RLW_ARGMAX_LAST && candidate == best)) {
      best = candidate;
      index = i;
    }
  }
  return index;
}

static void sum_columns(const float *x, uint32_t count, uint32_t inner, float divisor, float *out) {
  if (inner == 1) {
    *out = row_sum(x, count, 0, false) / divisor;
    return;
  }
  for (uint32_t column = 0; column < inner; column += RLW_LANES) {
    v128_t sum = v_all(0);
    for (size_t i = 0; i < count; i++) {
      sum = v_add(sum, v_load(x + i * inner + column));
    }
    v_store(out + column, v_div(sum, v_all(divisor)));
  }
}

void rlw_run_reduce(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const rlw_axis_attributes *reduce = node->attributes;
  const float *x = rlw_arg_data(node, frame, 0);
  const uint32_t count = rlw_arg(node, frame->nodes, 0)->shape.dims[reduce->axis];
  const uint32_t inner = (uint32_t)rlw_shape_product(&node->shape, reduce->axis, node->shape.rank);
  const float *end = out + (size_t)frame->agents * node->size;
  for (; out < end; out += inner, x += (size_t)count * inner) {
    if (reduce->kind <= RLW_REDUCE_MEAN) {
      sum_columns(x, count, inner, reduce->kind == RLW_REDUCE_MEAN ? (float)count : 1, out);
      continue;
    }
    for (uint32_t column = 0; column < inner; column++) {
      const uint32_t index = best_index(x + column, count, inner, reduce->kind);
      out[column] = x[(size_t)index * inner + column];
      if (reduce->kind >= RLW_ARGMAX) {
        frame->faults |= isnan(out[column]) ? RLW_FAULT_NAN_CHOICE : 0;
        out[column] = (float)index;
      }
    }
  }
}

// (x - center) * scale + shift.
static void rescale(const float *x, uint32_t count, float center, float scale, float shift,
                    float *out) {
  for (uint32_t i = 0; i < count; i += RLW_LANES) {
    v_store(out + i, v_madd(v_sub(v_load(x + i), v_all(center)), v_all(scale), v_all(shift)));
  }
}

void rlw_run_softmax(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const bool is_log = ((const rlw_axis_attributes *)node->attributes)->kind != 0;
  const uint32_t count = rlw_shape_back(&node->shape, 0);
  const float *x = rlw_arg_data(node, frame, 0);
  const float *end = out + (size_t)frame->agents * node->size;
  for (; out < end; out += count, x += count) {
    const float largest = x[best_index(x, count, 1, RLW_REDUCE_MAX)];
    v128_t sums = v_all(0);
    for (uint32_t i = 0; i < count; i += RLW_LANES) {
      const v128_t shifted = v_sub(v_load(x + i), v_all(largest));
      const v128_t power = wasm_v128_andnot(v_exp_plus(1, v_max(shifted, v_held(-80)), v_all(0)),
                                            wasm_f32x4_lt(shifted, v_held(-80)));
      v_store(out + i, power);
      sums = v_add(sums, v_keep(power, count - i));
    }
    if (is_log) {
      rescale(x, count, largest, 1, -v_first(rlw_log(v_all(v_total(sums)))), out);
    } else {
      rescale(out, count, 0, 1 / v_total(sums), 0, out);
    }
  }
}

void rlw_run_layer_norm(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const float epsilon = *(const float *)node->attributes;
  const uint32_t count = rlw_shape_back(&node->shape, 0);
  const float *x = rlw_arg_data(node, frame, 0);
  const float *end = out + (size_t)frame->agents * node->size;
  for (; out < end; out += count, x += count) {
    const float mean = row_sum(x, count, 0, false) / (float)count;
    const float variance = row_sum(x, count, mean, true) / (float)count;
    rescale(x, count, mean, 1 / sqrtf(variance + epsilon), 0, out);
  }
}
