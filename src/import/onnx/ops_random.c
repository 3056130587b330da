// Random ops draw from the agent's own stream, and give their mode unless it samples.
#include "import/onnx/lowering.h"

static rlw_value lower_noise(onnx_call *call) {
  const rlw_noise_kind kind = call->op->variant;
  const bool like = call->op->required_inputs != 0;
  const rlw_shape shape =
      like ? call->in[0].shape : onnx_shape_from(call, onnx_list(call, "shape", ONNX_NO_INPUT));
  const bool normal = kind == RLW_NOISE_NORMAL;
  const float offset = onnx_float(call, normal ? "mean" : "low", 0);
  const float scale = normal ? onnx_float(call, "scale", 1) : onnx_float(call, "high", 1) - offset;
  const rlw_value noise = rlw_noise(call->builder, kind, shape);
  call->out[0].type = RLW_ONNX_FLOAT;
  return scale == 1 && offset == 0
             ? noise
             : rlw_unary(call->builder, noise, (rlw_function){RLW_AFFINE, scale, offset});
}

static rlw_value lower_bernoulli(onnx_call *call) {
  rlw_builder *b = call->builder;
  call->out[0].type = (rlw_onnx_type)onnx_int(call, "dtype", call->in[0].type);
  if (rlw_onnx_type_size(call->out[0].type) == 0) {
    return onnx_refuse(call, "the data type %u", (uint32_t)call->out[0].type);
  }
  return rlw_binary(b, RLW_LESS, rlw_noise(b, RLW_NOISE_UNIFORM, call->in[0].shape), call->x[0]);
}

static rlw_value lower_multinomial(onnx_call *call) {
  rlw_builder *b = call->builder;
  const rlw_shape *logits = &call->in[0].shape;
  if (logits->rank != 2) {
    return onnx_invalid(call, "rank");
  }
  rlw_shape drawn = RLW_SHAPE(logits->dims[0]);
  onnx_add_axis(call, &drawn, onnx_int(call, "sample_size", 1));
  const rlw_value rows =
      rlw_broadcast(b, rlw_reshape(b, call->x[0], RLW_SHAPE(logits->dims[0], 1, logits->dims[1])),
                    RLW_SHAPE(logits->dims[0], drawn.dims[1], logits->dims[1]));
  return onnx_give_choice(call, rlw_reshape(b, rlw_choose(b, rows, true), drawn), logits->dims[1]);
}

const onnx_op onnx_random_ops[] = {
    {"Bernoulli", lower_bernoulli, 1, 0, 0, "dtype seed"},
    {"Multinomial", lower_multinomial, 1, 0, 0, "dtype seed sample_size"},
    {"RandomNormal", lower_noise, 0, 0, RLW_NOISE_NORMAL, "dtype seed mean scale shape"},
    {"RandomNormalLike", lower_noise, 1, ONNX_IGNORES_VALUES, RLW_NOISE_NORMAL,
     "dtype seed mean scale"},
    {"RandomUniform", lower_noise, 0, 0, RLW_NOISE_UNIFORM, "dtype seed low high shape"},
    {"RandomUniformLike", lower_noise, 1, ONNX_IGNORES_VALUES, RLW_NOISE_UNIFORM,
     "dtype seed low high"},
    {0}};
