// Matrix products and normalization layers.
#include "import/onnx/lowering.h"

static const float default_epsilon = 1e-5F;

static rlw_value scaled(rlw_builder *b, rlw_value x, float factor) {
  return factor == 1 ? x : onnx_with(b, RLW_MUL, x, factor);
}

static rlw_value lower_gemm(onnx_call *call) {
  rlw_builder *b = call->builder;
  if (call->in[0].shape.rank != 2 || call->in[1].shape.rank != 2) {
    return onnx_invalid(call, "rank");
  }
  const rlw_value left = onnx_move_axis(b, call->x[0], 0, onnx_int(call, "transA", 0) != 0);
  const rlw_value right = onnx_move_axis(b, call->x[1], 0, onnx_int(call, "transB", 0) != 0);
  const rlw_value product = scaled(b, rlw_matmul(b, left, right), onnx_float(call, "alpha", 1));
  const float beta = onnx_float(call, "beta", 1);
  if (call->x[2] == RLW_NONE || beta == 0) {
    return product;
  }
  return rlw_binary(b, RLW_ADD, product, scaled(b, call->x[2], beta));
}

// As in NumPy, a vector gains an axis for the product, which the result then loses.
static rlw_value lower_matmul(onnx_call *call) {
  rlw_builder *b = call->builder;
  const rlw_shape *left = &call->in[0].shape;
  const rlw_shape *right = &call->in[1].shape;
  const rlw_value product = rlw_matmul(
      b, left->rank == 1 ? rlw_reshape(b, call->x[0], RLW_SHAPE(1, left->dims[0])) : call->x[0],
      right->rank == 1 ? rlw_reshape(b, call->x[1], RLW_SHAPE(right->dims[0], 1)) : call->x[1]);
  const rlw_shape full = rlw_shape_of(b, product);
  rlw_shape shape = {0};
  for (uint32_t axis = 0; axis < full.rank; axis++) {
    if (!(left->rank == 1 && axis + 2 == full.rank) &&
        !(right->rank == 1 && axis + 1 == full.rank)) {
      onnx_add_axis(call, &shape, full.dims[axis]);
    }
  }
  return rlw_reshape(b, product, shape);
}

static rlw_value lower_batch_normalization(onnx_call *call) {
  rlw_builder *b = call->builder;
  if (onnx_int(call, "training_mode", 0) != 0 || call->node->outputs.count > 1) {
    return onnx_refuse(call, "training_mode=1 (call model.eval() before exporting)");
  }
  if (onnx_int(call, "spatial", 1) != 1) {
    return onnx_refuse(call, "spatial=0");
  }
  const uint32_t rank = call->in[0].shape.rank;
  const rlw_value x = rank > 2 ? onnx_channels_last(b, &call->in[0], rank) : call->x[0];
  const float epsilon = onnx_float(call, "epsilon", default_epsilon);
  const rlw_value deviation = rlw_apply(b, RLW_SQRT, onnx_with(b, RLW_ADD, call->x[4], epsilon));
  const rlw_value centered = rlw_binary(b, RLW_SUB, x, call->x[3]);
  const rlw_value gain = rlw_binary(b, RLW_DIV, call->x[1], deviation);
  return onnx_give_channels_last(
      call, rlw_binary(b, RLW_ADD, rlw_binary(b, RLW_MUL, centered, gain), call->x[2]));
}

// The input with its axes from `axis` on merged into one.
static rlw_value merged_from(onnx_call *call, uint32_t axis) {
  rlw_shape shape = call->in[0].shape;
  shape.dims[axis] = (uint32_t)rlw_shape_product(&shape, axis, shape.rank);
  shape.rank = axis + 1;
  return rlw_reshape(call->builder, call->x[0], shape);
}

static rlw_value scale_and_shift(onnx_call *call, rlw_value x) {
  rlw_builder *b = call->builder;
  x = rlw_binary(b, RLW_MUL, x, call->x[1]);
  return call->x[2] != RLW_NONE ? rlw_binary(b, RLW_ADD, x, call->x[2]) : x;
}

static rlw_value inverse_root_mean_square(rlw_builder *b, rlw_value x, uint32_t axis,
                                          float epsilon) {
  const rlw_value power = rlw_reduce(b, RLW_REDUCE_MEAN, rlw_binary(b, RLW_MUL, x, x), axis);
  return rlw_apply(b, RLW_RECIPROCAL,
                   rlw_apply(b, RLW_SQRT, onnx_with(b, RLW_ADD, power, epsilon)));
}

static rlw_value lower_layer_normalization(onnx_call *call) {
  rlw_builder *b = call->builder;
  rlw_shape shape = call->in[0].shape;
  const uint32_t axis = onnx_axis(call, onnx_int(call, "axis", -1), shape.rank);
  const float epsilon = onnx_float(call, "epsilon", default_epsilon);
  const rlw_value rows = merged_from(call, axis);
  const rlw_value normal = rlw_reshape(b, rlw_layer_norm(b, rows, epsilon), shape);
  if (call->node->outputs.count > 1) {
    for (uint32_t i = axis; i < shape.rank; i++) {
      shape.dims[i] = 1;
    }
    const rlw_value mean = rlw_reduce(b, RLW_REDUCE_MEAN, rows, axis);
    const rlw_value inverse_std =
        inverse_root_mean_square(b, rlw_binary(b, RLW_SUB, rows, mean), axis, epsilon);
    call->out[1] = onnx_tensor_of(b, RLW_ONNX_FLOAT, rlw_reshape(b, mean, shape));
    call->out[2] = onnx_tensor_of(b, RLW_ONNX_FLOAT, rlw_reshape(b, inverse_std, shape));
  }
  return scale_and_shift(call, normal);
}

static rlw_value lower_rms_normalization(onnx_call *call) {
  rlw_builder *b = call->builder;
  const uint32_t axis = onnx_axis(call, onnx_int(call, "axis", -1), call->in[0].shape.rank);
  const rlw_value rows = merged_from(call, axis);
  const rlw_value gain =
      inverse_root_mean_square(b, rows, axis, onnx_float(call, "epsilon", default_epsilon));
  return scale_and_shift(call,
                         rlw_reshape(b, rlw_binary(b, RLW_MUL, rows, gain), call->in[0].shape));
}

// Instance normalization has a group for each channel.
static rlw_value lower_group_normalization(onnx_call *call) {
  rlw_builder *b = call->builder;
  const rlw_shape *shape = &call->in[0].shape;
  const int64_t groups = onnx_int(call, "num_groups", shape->dims[1]);
  if (shape->rank < 2 || groups < 1 || shape->dims[1] % groups != 0) {
    return onnx_invalid(call, "number of groups");
  }
  const uint32_t batch = shape->dims[0];
  const uint32_t size = (uint32_t)rlw_shape_product(shape, 1, shape->rank);
  const rlw_shape grouped = RLW_SHAPE(batch, (uint32_t)groups, size / (uint32_t)groups);
  const rlw_value normal = rlw_layer_norm(b, rlw_reshape(b, call->x[0], grouped),
                                          onnx_float(call, "epsilon", default_epsilon));
  // There is a scale for each channel or, before opset 21, for each group.
  const uint32_t scales = rlw_max(1, rlw_size_of(b, call->x[1]));
  call->x[1] = rlw_reshape(b, call->x[1], RLW_SHAPE(scales, 1));
  call->x[2] = rlw_reshape(b, call->x[2], RLW_SHAPE(scales, 1));
  const rlw_value rows = rlw_reshape(b, normal, RLW_SHAPE(batch, scales, size / scales));
  return rlw_reshape(b, scale_and_shift(call, rows), *shape);
}

const onnx_op onnx_layer_ops[] = {
    {"BatchNormalization", lower_batch_normalization, 5, 0, 0,
     "epsilon momentum spatial training_mode"},
    {"Gemm", lower_gemm, 2, 0, 0, "alpha beta transA transB"},
    {"GroupNormalization", lower_group_normalization, 3, 0, 0, "epsilon num_groups stash_type"},
    {"InstanceNormalization", lower_group_normalization, 3, 0, 0, "epsilon"},
    {"LayerNormalization", lower_layer_normalization, 2, 0, 0, "axis epsilon stash_type"},
    {"MatMul", lower_matmul, 2, 0, 0, NULL},
    {"RMSNormalization", lower_rms_normalization, 2, 0, 0, "axis epsilon stash_type"},
    {0}};
