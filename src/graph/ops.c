#include "graph/ops.h"

#include <string.h>

enum { MAX_WINDOW = 1 << 15 };

static const char *const UNKNOWN_KIND = "its kind is unknown";
static const char *const NO_SUCH_AXIS = "there is no such axis";
static const char *const MISFIT = "the shapes do not fit";

static const char *set_shape(rlw_node *node, const rlw_shape *shape) {
  if (shape->rank > RLW_MAX_RANK) {
    return "a tensor may have 8 axes at most";
  }
  node->shape = (rlw_shape){.rank = shape->rank};
  memcpy(node->shape.dims, shape->dims, shape->rank * sizeof shape->dims[0]);
  return rlw_shape_size(shape) == 0 ? "a tensor may not be empty" : NULL;
}

static const char *infer_tensor(rlw_node *node, const rlw_node *nodes) {
  const rlw_tensor_attributes *tensor = node->attributes;
  if (tensor->kind > (node->op == RLW_OP_INPUT ? RLW_F64 : RLW_I16)) {
    return UNKNOWN_KIND;
  }
  node->type = (rlw_type)tensor->kind;
  return set_shape(node, &tensor->shape);
}

static const char *infer_noise(rlw_node *node, const rlw_node *nodes) {
  const rlw_tensor_attributes *noise = node->attributes;
  return noise->kind >= RLW_NOISE_KINDS ? UNKNOWN_KIND : set_shape(node, &noise->shape);
}

static const char *infer_reshape(rlw_node *node, const rlw_node *nodes) {
  const rlw_node *x = rlw_arg(node, nodes, 0);
  const char *problem = infer_tensor(node, nodes);
  if (problem == NULL && (node->type != x->type || rlw_shape_size(&node->shape) != x->size)) {
    return "the new shape has another size";
  }
  return problem;
}

static const char *infer_view(rlw_node *node, const rlw_node *nodes) {
  const rlw_view_attributes *view = node->attributes;
  const int64_t size = rlw_arg(node, nodes, 0)->size;
  const char *problem = set_shape(node, &view->shape);
  int64_t lowest = view->offset;
  int64_t highest = view->offset;
  for (uint32_t axis = 0; problem == NULL && axis < view->shape.rank; axis++) {
    const int64_t reach = (int64_t)view->strides[axis] * (view->shape.dims[axis] - 1);
    if (reach <= -size || reach >= size) {
      highest = size;
      break;
    }
    *(reach < 0 ? &lowest : &highest) += reach;
  }
  return problem == NULL && (lowest < 0 || highest >= size) ? "it reaches past the ends" : problem;
}

static const char *infer_concat(rlw_node *node, const rlw_node *nodes) {
  const uint32_t axis = ((const rlw_axis_attributes *)node->attributes)->axis;
  if (axis >= node->shape.rank) {
    return NO_SUCH_AXIS;
  }
  uint64_t total = 0;
  for (uint32_t i = 0; i < node->arg_count; i++) {
    const rlw_shape *part = &rlw_arg(node, nodes, i)->shape;
    node->shape.dims[axis] = part->dims[axis];
    total += part->dims[axis];
    if (!rlw_shape_equal(part, &node->shape)) {
      return MISFIT;
    }
  }
  node->shape.dims[axis] = total > UINT32_MAX ? UINT32_MAX : (uint32_t)total;
  return NULL;
}

static const char *infer_take(rlw_node *node, const rlw_node *nodes) {
  const uint32_t axis = ((const rlw_axis_attributes *)node->attributes)->axis;
  const rlw_shape *table = &rlw_arg(node, nodes, 0)->shape;
  const rlw_shape *indices = &rlw_arg(node, nodes, 1)->shape;
  if (axis >= table->rank) {
    return NO_SUCH_AXIS;
  }
  rlw_shape shape = {.rank = table->rank - 1 + indices->rank};
  for (uint32_t i = 0; i < rlw_min(shape.rank, RLW_MAX_RANK); i++) {
    if (i < axis) {
      shape.dims[i] = table->dims[i];
    } else {
      shape.dims[i] =
          i < axis + indices->rank ? indices->dims[i - axis] : table->dims[i + 1 - indices->rank];
    }
  }
  return set_shape(node, &shape);
}

static const char *infer_unary(rlw_node *node, const rlw_node *nodes) {
  return *(const uint32_t *)node->attributes >= RLW_UNARY_KINDS ? UNKNOWN_KIND : NULL;
}

static const char *infer_broadcast(rlw_node *node, const rlw_node *nodes) {
  for (uint32_t i = 1; i < node->arg_count; i++) {
    if (!rlw_shape_broadcast(&node->shape, &rlw_arg(node, nodes, i)->shape)) {
      return "the shapes do not broadcast";
    }
  }
  return NULL;
}

static const char *infer_binary(rlw_node *node, const rlw_node *nodes) {
  const rlw_axis_attributes *binary = node->attributes;
  return binary->kind >= RLW_BINARY_KINDS ? UNKNOWN_KIND : infer_broadcast(node, nodes);
}

static const char *infer_reduce(rlw_node *node, const rlw_node *nodes) {
  const rlw_axis_attributes *reduce = node->attributes;
  if (reduce->axis >= node->shape.rank) {
    return NO_SUCH_AXIS;
  }
  node->cost = (float)node->shape.dims[reduce->axis];
  node->shape.dims[reduce->axis] = 1;
  if (reduce->kind >= RLW_ARGMAX && node->cost > RLW_MAX_EXACT_INTEGER) {
    return "the axis is too long to index";
  }
  return reduce->kind >= RLW_REDUCE_KINDS ? UNKNOWN_KIND : NULL;
}

static const char *infer_same(rlw_node *node, const rlw_node *nodes) { return NULL; }

static const char *infer_matmul(rlw_node *node, const rlw_node *nodes) {
  rlw_shape y = rlw_arg(node, nodes, 1)->shape;
  const uint32_t depth = rlw_shape_back(&node->shape, 0);
  if (node->shape.rank < 2 || y.rank < 2 || rlw_shape_back(&y, 1) != depth) {
    return MISFIT;
  }
  node->cost = (float)depth;
  node->shape.dims[node->shape.rank - 1] = 1;
  y.dims[y.rank - 2] = 1;
  return rlw_shape_broadcast(&node->shape, &y) ? NULL : MISFIT;
}

static const char *infer_standardize(rlw_node *node, const rlw_node *nodes) {
  const uint32_t size = rlw_arg(node, nodes, 0)->size;
  const rlw_node *mean = rlw_arg(node, nodes, 1);
  const rlw_node *inverse_std = rlw_arg(node, nodes, 2);
  if (mean->size != size || inverse_std->size != size || mean->type != inverse_std->type) {
    return "both statistics need the input's size, and one type";
  }
  return *(const float *)node->attributes >= 0 ? NULL : "the limit must not be negative";
}

// The weights' last two axes are inputs and outputs; the bias and the scales are per output.
static const char *infer_layer(rlw_node *node, const rlw_node *nodes, uint32_t weight_rank) {
  const rlw_node *weights = rlw_arg(node, nodes, 1);
  const uint32_t width = rlw_shape_back(&weights->shape, 0);
  bool fits = node->shape.rank >= weight_rank - 1 && weights->shape.rank == weight_rank &&
              rlw_shape_back(&weights->shape, 1) == rlw_shape_back(&node->shape, 0);
  for (uint32_t i = 0; i < node->arg_count; i++) {
    const rlw_node *arg = rlw_arg(node, nodes, i);
    const rlw_type type = i == 1 && node->op == RLW_OP_DENSE_INT16 ? RLW_I16 : RLW_F32;
    fits = fits && arg->type == type && (i < 2 || arg->size == width);
  }
  if (!fits) {
    return "the weights or the bias do not fit the input";
  }
  node->shape.dims[node->shape.rank - 1] = width;
  node->cost = (float)weights->size / (float)width;
  return infer_unary(node, nodes);
}

static const char *infer_dense(rlw_node *node, const rlw_node *nodes) {
  if (node->op == RLW_OP_DENSE_INT16 && rlw_shape_back(&node->shape, 0) > RLW_INT16_MAX_DEPTH) {
    return "there are too many inputs for 16 bits";
  }
  return infer_layer(node, nodes, 2);
}

static const char *slide(rlw_node *node, const rlw_window *window, uint32_t channels) {
  if (node->shape.rank < 3) {
    return "an image is [height, width, channels]";
  }
  uint64_t padded_size = channels;
  for (uint32_t axis = 0; axis < 2; axis++) {
    uint32_t *length = &node->shape.dims[node->shape.rank - 3 + axis];
    if (window->size[axis] - 1 >= MAX_WINDOW || window->stride[axis] - 1 >= MAX_WINDOW ||
        window->dilation[axis] - 1 >= MAX_WINDOW || window->pad_before[axis] > MAX_WINDOW ||
        window->pad_after[axis] > MAX_WINDOW) {
      return "sizes, strides, dilations and padding go up to 32768";
    }
    const uint32_t padded = *length + window->pad_before[axis] + window->pad_after[axis];
    const uint32_t reach = (window->size[axis] - 1) * window->dilation[axis] + 1;
    padded_size *= padded;
    if (reach > padded || padded_size > RLW_MAX_ELEMENTS) {
      return reach > padded ? "the window is larger than the image" : "the padding is too large";
    }
    *length = (padded - reach) / window->stride[axis] + 1;
  }
  return NULL;
}

static const char *infer_conv(rlw_node *node, const rlw_node *nodes) {
  const rlw_window *window = &((const rlw_conv_attributes *)node->attributes)->window;
  const rlw_shape *weights = &rlw_arg(node, nodes, 1)->shape;
  const char *problem = infer_layer(node, nodes, 4);
  if (problem == NULL &&
      (window->size[0] != weights->dims[0] || window->size[1] != weights->dims[1])) {
    return MISFIT;
  }
  return problem != NULL ? problem : slide(node, window, weights->dims[2]);
}

static const char *infer_pool(rlw_node *node, const rlw_node *nodes) {
  const rlw_pool_attributes *pool = node->attributes;
  node->cost = (float)pool->window.size[0] * (float)pool->window.size[1];
  return pool->kind >= RLW_POOL_KINDS ? UNKNOWN_KIND
                                      : slide(node, &pool->window, rlw_shape_back(&node->shape, 0));
}

static const char *infer_features(rlw_node *node, const rlw_node *nodes) {
  const rlw_feature_attributes *features = node->attributes;
  const rlw_node *knots = rlw_arg(node, nodes, node->arg_count - 1);
  uint32_t candidates = 1;
  uint32_t width = 0;
  uint64_t knot_count = 0;
  for (uint32_t i = 0; i + 1 < node->arg_count; i++) {
    const uint32_t size = rlw_arg(node, nodes, i)->size;
    if (features[i].knots == 0 || (size != 1 && candidates != 1 && size != candidates)) {
      return "each feature needs one value, or one for each candidate";
    }
    candidates = rlw_max(candidates, size);
    width += rlw_feature_width(features[i].columns);
    knot_count += features[i].knots;
  }
  if (knots->op != RLW_OP_CONSTANT || knots->type != RLW_F32 || knots->size != 2 * knot_count) {
    return "the boundaries do not fit the features";
  }
  node->cost = (float)node->arg_count / (float)rlw_max(width, 1);
  return set_shape(node, candidates == 1 ? &RLW_SHAPE(width) : &RLW_SHAPE(candidates, width));
}

#define TENSOR sizeof(rlw_tensor_attributes)
#define AXIS sizeof(rlw_axis_attributes)
#define FUNCTION sizeof(rlw_function)
#define LAYER .has_parameters = true, .packs = true
#define TAKES_F64 .other_types = 1 << RLW_F64

const rlw_op_info rlw_ops[RLW_OP_COUNT] = {
    [RLW_OP_INPUT] = {"input", 0, TENSOR, infer_tensor},
    [RLW_OP_CONSTANT] = {"constant", 0, TENSOR, infer_tensor},
    [RLW_OP_NOISE] = {"noise", 0, TENSOR, infer_noise, rlw_run_noise},
    [RLW_OP_RESHAPE] = {"reshape", 1, TENSOR, infer_reshape, TAKES_F64},
    [RLW_OP_VIEW] = {"view", 1, sizeof(rlw_view_attributes), infer_view, rlw_run_view,
                     rlw_prepare_view},
    [RLW_OP_CONCAT] = {"concat", RLW_VARIADIC, AXIS, infer_concat, rlw_run_concat},
    [RLW_OP_TAKE] = {"take", 2, AXIS, infer_take, rlw_run_take},
    [RLW_OP_UNARY] = {"unary", 1, FUNCTION, infer_unary, rlw_run_unary},
    [RLW_OP_BINARY] = {"binary", 2, AXIS, infer_binary, rlw_run_binary, rlw_prepare_elementwise},
    [RLW_OP_WHERE] = {"where", 3, 0, infer_broadcast, rlw_run_where, rlw_prepare_elementwise},
    [RLW_OP_REDUCE] = {"reduce", 1, AXIS, infer_reduce, rlw_run_reduce},
    [RLW_OP_SOFTMAX] = {"softmax", 1, AXIS, infer_same, rlw_run_softmax},
    [RLW_OP_MATMUL] = {"matmul", 2, 0, infer_matmul, rlw_run_matmul, rlw_prepare_matmul},
    [RLW_OP_STANDARDIZE] = {"standardize", 3, sizeof(float), infer_standardize, rlw_run_standardize,
                            .has_parameters = true, TAKES_F64},
    [RLW_OP_LAYER_NORM] = {"layer_norm", 1, sizeof(float), infer_same, rlw_run_layer_norm},
    [RLW_OP_DENSE] = {"dense", 3, FUNCTION, infer_dense, rlw_run_dense, rlw_prepare_dense, LAYER},
    [RLW_OP_DENSE_INT16] = {"dense_int16", 4, FUNCTION, infer_dense, rlw_run_dense_int16,
                            rlw_prepare_dense_int16, LAYER, .other_types = 1 << RLW_I16},
    [RLW_OP_CONV] = {"conv", 3, sizeof(rlw_conv_attributes), infer_conv, rlw_run_conv,
                     rlw_prepare_conv, LAYER},
    [RLW_OP_POOL] = {"pool", 1, sizeof(rlw_pool_attributes), infer_pool, rlw_run_pool},
    [RLW_OP_FEATURES] = {"features", RLW_VARIADIC, sizeof(rlw_feature_attributes), infer_features,
                         rlw_run_features, TAKES_F64},
};
