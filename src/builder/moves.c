// Ops that move data. Chains of them collapse into one view, or into none.
#include <string.h>

#include "builder/builder.h"

rlw_value rlw_reshape(rlw_builder *builder, rlw_value x, rlw_shape shape) {
  const rlw_node *node = rlw_node_of(builder, x);
  if (node->op == RLW_OP_RESHAPE) {
    x = node->storage;
    node = rlw_node_of(builder, x);
  }
  if (rlw_builder_ok(builder) && node->op != RLW_OP_COUNT && shape.rank <= RLW_MAX_RANK &&
      rlw_shape_equal(&node->shape, &shape)) {
    return x;
  }
  rlw_tensor_attributes tensor = {node->type, {.rank = shape.rank}};
  memcpy(tensor.shape.dims, shape.dims, rlw_min(shape.rank, RLW_MAX_RANK) * sizeof shape.dims[0]);
  return rlw_emit(builder, RLW_NODE(RLW_OP_RESHAPE, tensor, x));
}

// Describes *x as a view, and moves *x on to what it is a view of.
static rlw_view_attributes view_of(const rlw_builder *builder, rlw_value *x) {
  const rlw_node *node = rlw_node_of(builder, *x);
  if (node->op == RLW_OP_VIEW) {
    *x = node->args[0];
    return *(const rlw_view_attributes *)node->attributes;
  }
  rlw_view_attributes view = {.shape = node->shape};
  for (uint32_t axis = 0; axis < node->shape.rank; axis++) {
    view.strides[axis] = (int32_t)rlw_shape_product(&node->shape, axis + 1, node->shape.rank);
  }
  return view;
}

rlw_value rlw_emit_view(rlw_builder *builder, rlw_value x, const rlw_view_attributes *view) {
  bool keeps_order = view->offset == 0 && rlw_shape_size(&view->shape) == rlw_size_of(builder, x);
  for (uint32_t axis = 0; keeps_order && axis < view->shape.rank; axis++) {
    keeps_order =
        view->shape.dims[axis] == 1 ||
        view->strides[axis] == (int64_t)rlw_shape_product(&view->shape, axis + 1, view->shape.rank);
  }
  return keeps_order ? rlw_reshape(builder, x, view->shape)
                     : rlw_emit(builder, RLW_NODE(RLW_OP_VIEW, *view, x));
}

rlw_value rlw_transpose(rlw_builder *builder, rlw_value x, const uint32_t *order) {
  const rlw_view_attributes from = view_of(builder, &x);
  rlw_view_attributes view = from;
  uint32_t seen = 0;
  for (uint32_t axis = 0; axis < from.shape.rank; axis++) {
    if (order[axis] >= from.shape.rank || (seen & (1U << order[axis])) != 0) {
      return rlw_builder_fail(builder, RLW_BAD_GRAPH, "transpose of %s: name each axis once.",
                              rlw_shape_text(&from.shape).text);
    }
    seen |= 1U << order[axis];
    view.shape.dims[axis] = from.shape.dims[order[axis]];
    view.strides[axis] = from.strides[order[axis]];
  }
  return rlw_emit_view(builder, x, &view);
}

rlw_value rlw_slice(rlw_builder *builder, rlw_value x, uint32_t axis, uint32_t start,
                    uint32_t count, int32_t step) {
  rlw_view_attributes view = view_of(builder, &x);
  const int64_t last = start + ((int64_t)count - 1) * step;
  if (axis >= view.shape.rank || count == 0 || start >= view.shape.dims[axis] || last < 0 ||
      last >= view.shape.dims[axis]) {
    return rlw_builder_fail(builder, RLW_BAD_GRAPH,
                            "slice of %s: %u entries from %u, %d apart, do not lie on axis %u.",
                            rlw_shape_text(&view.shape).text, count, start, step, axis);
  }
  view.offset += start * (uint32_t)view.strides[axis];
  view.strides[axis] *= count > 1 ? step : 1;
  view.shape.dims[axis] = count;
  return rlw_emit_view(builder, x, &view);
}

rlw_value rlw_broadcast(rlw_builder *builder, rlw_value x, rlw_shape shape) {
  const rlw_view_attributes from = view_of(builder, &x);
  rlw_view_attributes view = {from.shape, from.offset, {0}};
  if (shape.rank > RLW_MAX_RANK || !rlw_shape_broadcast(&view.shape, &shape)) {
    return rlw_builder_fail(builder, RLW_BAD_GRAPH, "%s does not broadcast to %s.",
                            rlw_shape_text(&from.shape).text, rlw_shape_text(&shape).text);
  }
  for (uint32_t axis = 0; axis < from.shape.rank; axis++) {
    view.strides[view.shape.rank - from.shape.rank + axis] =
        from.shape.dims[axis] > 1 ? from.strides[axis] : 0;
  }
  return rlw_emit_view(builder, x, &view);
}

rlw_value rlw_concat(rlw_builder *builder, const rlw_value *parts, uint32_t count, uint32_t axis) {
  if (count == 1) {
    return rlw_reshape(builder, parts[0], rlw_shape_of(builder, parts[0]));
  }
  const rlw_axis_attributes concat = {0, axis};
  return rlw_emit(builder, (rlw_node){RLW_OP_CONCAT, parts, count, &concat, sizeof concat});
}

rlw_value rlw_take(rlw_builder *builder, rlw_value x, rlw_value indices, uint32_t axis) {
  const rlw_axis_attributes take = {0, axis};
  return rlw_emit(builder, RLW_NODE(RLW_OP_TAKE, take, x, indices));
}
