#include "builder/blocks.h"

#include "builder/builder.h"

static uint32_t last_axis(const rlw_builder *builder, rlw_value x) {
  return rlw_shape_of(builder, x).rank - 1;
}

rlw_value rlw_apply(rlw_builder *builder, rlw_unary_kind kind, rlw_value x) {
  return rlw_unary(builder, x, (rlw_function){kind, 0, 0});
}

rlw_value rlw_flatten(rlw_builder *builder, rlw_value x) {
  return rlw_reshape(builder, x, RLW_SHAPE(rlw_size_of(builder, x)));
}

rlw_value rlw_vector(rlw_builder *builder, const float *data, uint32_t size) {
  return rlw_constant(builder, RLW_SHAPE(size), data);
}

rlw_value rlw_columns(rlw_builder *builder, rlw_value x, uint32_t start, uint32_t count) {
  return rlw_slice(builder, x, last_axis(builder, x), start, count, 1);
}

rlw_value rlw_join(rlw_builder *builder, rlw_value x, rlw_value y) {
  return x == RLW_NONE ? y : rlw_concat(builder, (rlw_value[]){x, y}, 2, last_axis(builder, x));
}

rlw_value rlw_one_hot(rlw_builder *builder, rlw_value indices, uint32_t depth) {
  rlw_shape column = rlw_shape_of(builder, indices);
  if (depth > RLW_MAX_EXACT_INTEGER || column.rank == RLW_MAX_RANK) {
    return rlw_builder_fail(builder, RLW_TOO_LARGE, "A one-hot of %s by %u is too large.",
                            rlw_shape_text(&column).text, depth);
  }
  float *numbers = rlw_derive(builder, depth, sizeof *numbers);
  for (uint32_t i = 0; numbers != NULL && i < depth; i++) {
    numbers[i] = (float)i;
  }
  const rlw_value range =
      rlw_emit_tensor(builder, RLW_OP_CONSTANT, RLW_F32, RLW_SHAPE(depth), numbers);
  // Looking the indices up in the range is what checks them.
  column.dims[column.rank++] = 1;
  const rlw_value checked = rlw_reshape(builder, rlw_take(builder, range, indices, 0), column);
  return rlw_binary(builder, RLW_EQUAL, checked, range);
}

rlw_value rlw_sample_normal(rlw_builder *builder, rlw_value mean, rlw_value log_std) {
  const rlw_value noise = rlw_noise(builder, RLW_NOISE_NORMAL, rlw_shape_of(builder, mean));
  const rlw_value std = rlw_apply(builder, RLW_EXP, log_std);
  return rlw_binary(builder, RLW_ADD, mean, rlw_binary(builder, RLW_MUL, noise, std));
}

rlw_value rlw_choose(rlw_builder *builder, rlw_value logits, bool sample) {
  if (sample) {
    const rlw_value noise = rlw_noise(builder, RLW_NOISE_GUMBEL, rlw_shape_of(builder, logits));
    logits = rlw_binary(builder, RLW_ADD, logits, noise);
  }
  return rlw_reduce(builder, RLW_ARGMAX, logits, last_axis(builder, logits));
}

static rlw_value add_product(rlw_builder *builder, rlw_value sum, rlw_value x, rlw_value y) {
  return rlw_binary(builder, RLW_ADD, sum, rlw_binary(builder, RLW_MUL, x, y));
}

static rlw_value lstm_gate(rlw_builder *builder, rlw_value sum, rlw_value peepholes,
                           uint32_t peephole, rlw_value c) {
  if (peepholes != RLW_NONE) {
    const uint32_t size = rlw_size_of(builder, peepholes) / 3;
    sum = add_product(builder, sum, c, rlw_columns(builder, peepholes, peephole * size, size));
  }
  return rlw_apply(builder, RLW_SIGMOID, sum);
}

void rlw_lstm_step(rlw_builder *builder, rlw_value x, const rlw_recurrent_weights *weights,
                   rlw_value peepholes, rlw_value *h, rlw_value *c) {
  const uint32_t size = rlw_shape_of(builder, weights->hidden).dims[0];
  const rlw_value from_x = rlw_dense(builder, x, weights->input, weights->input_bias);
  const rlw_value from_h = rlw_dense(builder, *h, weights->hidden, weights->hidden_bias);
  const rlw_value sums = rlw_binary(builder, RLW_ADD, from_x, from_h);
  rlw_value gates[4];
  for (uint32_t gate = 0; gate < 4; gate++) {
    gates[gate] = rlw_columns(builder, sums, gate * size, size);
  }
  const rlw_value input = lstm_gate(builder, gates[0], peepholes, 0, *c);
  const rlw_value forget = lstm_gate(builder, gates[1], peepholes, 1, *c);
  const rlw_value kept = rlw_binary(builder, RLW_MUL, forget, *c);
  *c = add_product(builder, kept, input, rlw_apply(builder, RLW_TANH, gates[2]));
  const rlw_value output = lstm_gate(builder, gates[3], peepholes, 2, *c);
  *h = rlw_binary(builder, RLW_MUL, output, rlw_apply(builder, RLW_TANH, *c));
}

static rlw_value dense_columns(rlw_builder *builder, rlw_value x, rlw_value weights, rlw_value bias,
                               uint32_t start, uint32_t count) {
  bias = bias != RLW_NONE ? rlw_columns(builder, bias, start, count) : RLW_NONE;
  return rlw_dense(builder, x, rlw_columns(builder, weights, start, count), bias);
}

rlw_value rlw_gru_step(rlw_builder *builder, rlw_value x, const rlw_recurrent_weights *weights,
                       bool linear_before_reset, rlw_value h) {
  const uint32_t size = rlw_shape_of(builder, weights->hidden).dims[0];
  const rlw_value from_x = rlw_dense(builder, x, weights->input, weights->input_bias);
  const rlw_value from_h = dense_columns(builder, h, weights->hidden, weights->hidden_bias, 0,
                                         (linear_before_reset ? 3 : 2) * size);
  const rlw_value gates_from_x = rlw_columns(builder, from_x, 0, 2 * size);
  const rlw_value gates_from_h = rlw_columns(builder, from_h, 0, 2 * size);
  const rlw_value gates =
      rlw_apply(builder, RLW_SIGMOID, rlw_binary(builder, RLW_ADD, gates_from_x, gates_from_h));
  const rlw_value reset = rlw_columns(builder, gates, 0, size);
  const rlw_value recalled =
      linear_before_reset
          ? rlw_binary(builder, RLW_MUL, reset, rlw_columns(builder, from_h, 2 * size, size))
          : dense_columns(builder, rlw_binary(builder, RLW_MUL, reset, h), weights->hidden,
                          weights->hidden_bias, 2 * size, size);
  const rlw_value sum =
      rlw_binary(builder, RLW_ADD, rlw_columns(builder, from_x, 2 * size, size), recalled);
  const rlw_value fresh = rlw_apply(builder, RLW_TANH, sum);
  const rlw_value update = rlw_columns(builder, gates, size, size);
  return add_product(builder, fresh, update, rlw_binary(builder, RLW_SUB, h, fresh));
}
