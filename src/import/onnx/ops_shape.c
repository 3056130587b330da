// Ops that give a tensor's numbers another shape or order, or repeat them.
#include "import/onnx/lowering.h"

static rlw_value give_view(onnx_call *call, rlw_shape shape) {
  if (!onnx_stopped(call)) {
    call->out[0] = onnx_view(call->builder, &call->in[0], shape);
  }
  return RLW_NONE;
}

static rlw_value lower_identity(onnx_call *call) { return give_view(call, call->in[0].shape); }

static rlw_value lower_dropout(onnx_call *call) {
  rlw_builder *b = call->builder;
  const float *training = call->x[2] != RLW_NONE ? onnx_known(call, 2, "training_mode") : NULL;
  if (training != NULL && *training != 0) {
    return onnx_refuse(call, "training_mode=1 (call model.eval() before exporting)");
  }
  if (call->node->outputs.count > 1) {
    const rlw_value kept = rlw_broadcast(b, rlw_scalar(b, 1), call->in[0].shape);
    call->out[1] =
        onnx_tensor_of(b, call->scope->opset < 10 ? call->in[0].type : RLW_ONNX_BOOL, kept);
  }
  return lower_identity(call);
}

static rlw_value lower_reshape(onnx_call *call) {
  const rlw_shape *from = &call->in[0].shape;
  const onnx_ints sizes = onnx_list(call, "shape", 1);
  const bool zero_copies = onnx_int(call, "allowzero", 0) == 0;
  rlw_shape shape = {0};
  uint32_t *inferred = NULL;
  for (uint32_t i = 0; i < sizes.count && !onnx_stopped(call); i++) {
    int64_t size = sizes.items[i];
    if (size == -1 && inferred == NULL && i < RLW_MAX_RANK) {
      inferred = &shape.dims[i];
      size = 1;
    } else if (size == 0 && zero_copies && i < from->rank) {
      size = from->dims[i];
    }
    onnx_add_axis(call, &shape, size);
  }
  const uint64_t given = rlw_shape_size(&shape);
  if (inferred != NULL && given != 0 && rlw_shape_size(from) % given == 0) {
    *inferred = (uint32_t)(rlw_shape_size(from) / given);
  }
  return give_view(call, shape);
}

static rlw_value lower_flatten(onnx_call *call) {
  const rlw_shape *from = &call->in[0].shape;
  const int64_t given = onnx_int(call, "axis", 1);
  const uint32_t axis = given == from->rank ? from->rank : onnx_axis(call, given, from->rank);
  rlw_shape shape = {0};
  onnx_add_axis(call, &shape, (int64_t)rlw_shape_product(from, 0, axis));
  onnx_add_axis(call, &shape, (int64_t)rlw_shape_product(from, axis, from->rank));
  return give_view(call, shape);
}

static rlw_value lower_squeeze(onnx_call *call) {
  const rlw_shape *from = &call->in[0].shape;
  const uint32_t named = onnx_axis_set(call, onnx_list(call, "axes", 1), from->rank);
  rlw_shape shape = {0};
  for (uint32_t axis = 0; axis < from->rank; axis++) {
    if (named != 0 ? (named >> axis & 1) == 0 : from->dims[axis] != 1) {
      onnx_add_axis(call, &shape, from->dims[axis]);
    }
  }
  return give_view(call, shape);
}

static rlw_value lower_unsqueeze(onnx_call *call) {
  const rlw_shape *from = &call->in[0].shape;
  const onnx_ints axes = onnx_list(call, "axes", 1);
  const uint32_t rank = from->rank + axes.count;
  if (rank > RLW_MAX_RANK) {
    return onnx_refuse(call, "more than 8 axes");
  }
  const uint32_t added = onnx_axis_set(call, axes, rank);
  if ((uint32_t)__builtin_popcount(added) != axes.count) {
    return onnx_invalid(call, "axes");
  }
  rlw_shape shape = {0};
  for (uint32_t axis = 0, source = 0; axis < rank; axis++) {
    onnx_add_axis(call, &shape, (added >> axis & 1) != 0 ? 1 : from->dims[source++]);
  }
  return give_view(call, shape);
}

static rlw_value lower_transpose(onnx_call *call) {
  const onnx_tensor *x = &call->in[0];
  const uint32_t rank = x->shape.rank;
  const onnx_ints given = onnx_list(call, "perm", ONNX_NO_INPUT);
  if (given.given &&
      (given.count != rank || onnx_axis_set(call, given, rank) != (1U << rank) - 1)) {
    return onnx_invalid(call, "perm");
  }
  uint32_t order[RLW_MAX_RANK] = {0};
  bool from_channels_last = rank > 2;
  for (uint32_t axis = 0; axis < rank; axis++) {
    order[axis] = given.given ? onnx_axis(call, given.items[axis], rank) : rank - 1 - axis;
    from_channels_last &= order[axis] == (axis < 2 ? axis * (rank - 1) : axis - 1);
  }
  if (from_channels_last) {
    return onnx_give_channels_last(call, x->value);
  }
  call->out[0] =
      onnx_tensor_of(call->builder, x->type, rlw_transpose(call->builder, x->value, order));
  // The elements of a single row or column keep their order.
  const uint32_t size = rlw_size_of(call->builder, x->value);
  if (rank > 0 && (size == x->shape.dims[0] || size == x->shape.dims[rank - 1])) {
    call->out[0].choices = x->choices;
  }
  return RLW_NONE;
}

static rlw_value lower_expand(onnx_call *call) {
  rlw_shape shape = onnx_shape_from(call, onnx_list(call, "shape", 1));
  if (onnx_is_empty(&call->in[0]) || rlw_shape_size(&shape) == 0) {
    return onnx_refuse(call, "a result with no elements");
  }
  if (!rlw_shape_broadcast(&shape, &call->in[0].shape)) {
    return onnx_invalid(call, "shape");
  }
  return rlw_broadcast(call->builder, call->x[0], shape);
}

static rlw_value lower_tile(onnx_call *call) {
  rlw_builder *b = call->builder;
  const rlw_shape repeats = onnx_shape_from(call, onnx_list(call, "repeats", 1));
  rlw_shape shape = call->in[0].shape;
  if (repeats.rank != shape.rank) {
    return onnx_invalid(call, "repeats");
  }
  rlw_value x = call->x[0];
  for (uint32_t axis = 0; axis < shape.rank && !onnx_stopped(call); axis++) {
    const uint32_t outer = (uint32_t)rlw_shape_product(&shape, 0, axis);
    const uint32_t inner = (uint32_t)rlw_shape_product(&shape, axis, shape.rank);
    x = rlw_broadcast(b, rlw_reshape(b, x, RLW_SHAPE(outer, 1, inner)),
                      RLW_SHAPE(outer, repeats.dims[axis], inner));
    shape.dims[axis] *= repeats.dims[axis];
  }
  return rlw_reshape(b, x, shape);
}

enum { VIEW = ONNX_SELECTS | ONNX_TAKES_EMPTY };

const onnx_op onnx_shape_ops[] = {
    {"Dropout", lower_dropout, 1, 0, 0, "ratio seed"},
    {"Expand", lower_expand, 2, VIEW, 0, NULL},
    {"Flatten", lower_flatten, 1, VIEW, 0, "axis"},
    {"Identity", lower_identity, 1, VIEW | ONNX_TAKES_SEQUENCE, 0, NULL},
    {"Reshape", lower_reshape, 2, VIEW, 0, "allowzero"},
    {"Squeeze", lower_squeeze, 1, VIEW, 0, "axes"},
    {"Tile", lower_tile, 2, ONNX_SELECTS, 0, NULL},
    {"Transpose", lower_transpose, 1, ONNX_SELECTS, 0, "perm"},
    {"Unsqueeze", lower_unsqueeze, 1, VIEW, 0, "axes"},
    {0}};
