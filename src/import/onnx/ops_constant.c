// Ops whose result is known at load, since every shape is.
#include <math.h>

#include "import/onnx/lowering.h"

static rlw_value give_empty(onnx_call *call, rlw_shape shape) {
  call->out[0].shape = shape;
  return RLW_NONE;
}

static rlw_value lower_constant(onnx_call *call) {
  if (call->attributes.count != 1) {
    return onnx_invalid(call, "number of attributes");
  }
  const rlw_onnx_attribute *value = &call->attributes.items[0];
  if (value->tensor != NULL) {
    call->out[0] = onnx_load(call->scope->import, value->tensor);
    return RLW_NONE;
  }
  const bool real = value->type == RLW_ONNX_A_FLOAT || value->type == RLW_ONNX_A_FLOATS;
  const bool single = value->type == RLW_ONNX_A_FLOAT || value->type == RLW_ONNX_A_INT;
  if (!real && !single && value->type != RLW_ONNX_A_INTS) {
    return onnx_invalid(call, "value");
  }
  const uint32_t count = real ? value->floats.count : value->ints.count;
  call->out[0].type = real ? RLW_ONNX_FLOAT : RLW_ONNX_INT64;
  if (count == 0 && !single) {
    return give_empty(call, RLW_SHAPE(0));
  }
  float *numbers = onnx_numbers(call, count + 1);
  for (uint32_t i = 0; i < count && numbers != NULL; i++) {
    numbers[i] = real ? value->floats.items[i] : (float)value->ints.items[i];
  }
  return rlw_constant(call->builder, single ? (rlw_shape){0} : RLW_SHAPE(count), numbers);
}

static rlw_value lower_constant_of_shape(onnx_call *call) {
  rlw_builder *b = call->builder;
  const rlw_shape shape = onnx_shape_from(call, onnx_list(call, "shape", 0));
  const rlw_onnx_attribute *value = onnx_attribute(call, "value", RLW_ONNX_A_TENSOR);
  const onnx_tensor fill = value != NULL && value->tensor != NULL
                               ? onnx_load(call->scope->import, value->tensor)
                               : onnx_tensor_of(b, RLW_ONNX_FLOAT, rlw_scalar(b, 0));
  call->refused |= fill.refused;
  call->out[0].type = fill.type;
  if (onnx_stopped(call) || rlw_shape_size(&shape) == 0) {
    return give_empty(call, shape);
  }
  return rlw_broadcast(b, rlw_reshape(b, fill.value, (rlw_shape){0}), shape);
}

static uint32_t clamp_axis(int64_t axis, uint32_t rank) {
  axis += axis < 0 ? rank : 0;
  return axis < 0 ? 0 : (uint32_t)(axis < rank ? axis : rank);
}

static rlw_value lower_shape(onnx_call *call) {
  const rlw_shape *shape = &call->in[0].shape;
  const uint32_t end = clamp_axis(onnx_int(call, "end", shape->rank), shape->rank);
  float sizes[RLW_MAX_RANK];
  uint32_t count = 0;
  for (uint32_t axis = clamp_axis(onnx_int(call, "start", 0), shape->rank); axis < end; axis++) {
    sizes[count++] = (float)shape->dims[axis];
  }
  call->out[0].type = RLW_ONNX_INT64;
  return count != 0 ? rlw_vector(call->builder, sizes, count) : give_empty(call, RLW_SHAPE(0));
}

static rlw_value lower_size(onnx_call *call) {
  call->out[0].type = RLW_ONNX_INT64;
  return rlw_scalar(call->builder, (float)rlw_shape_size(&call->in[0].shape));
}

static rlw_value lower_range(onnx_call *call) {
  const float *start = onnx_known(call, 0, "start");
  const float *limit = onnx_known(call, 1, "limit");
  const float *delta = onnx_known(call, 2, "delta");
  if (onnx_stopped(call)) {
    return RLW_NONE;
  }
  const double count = ceil(((double)*limit - *start) / *delta);
  if (!(count <= RLW_MAX_EXACT_INTEGER)) {
    return onnx_invalid(call, "range");
  }
  return count > 0 ? onnx_range(call, *start, *delta, (uint32_t)count)
                   : give_empty(call, RLW_SHAPE(0));
}

enum { FIXED = ONNX_SELECTS | ONNX_TAKES_EMPTY | ONNX_IGNORES_VALUES };

const onnx_op onnx_constant_ops[] = {
    {"Constant", lower_constant, 0, FIXED, 0,
     "value value_float value_floats value_int value_ints"},
    {"ConstantOfShape", lower_constant_of_shape, 1, FIXED, 0, "value"},
    {"Range", lower_range, 3, 0, 0, NULL},
    {"Shape", lower_shape, 1, FIXED, 0, "start end"},
    {"Size", lower_size, 1, FIXED, 0, NULL},
    {0}};
