// Each op as plain float64 loops over libm, one element at a time.
#ifndef RLW_TESTS_REFERENCE_H
#define RLW_TESTS_REFERENCE_H

#include "graphs.h"

static inline double clip(double x, double low, double high) {
  return isnan(x) ? x : fmin(fmax(x, low), high);
}

static inline double reference_function(rlw_function function, double x) {
  const double alpha = function.alpha;
  const double beta = function.beta;
  const double elu = x > 0 ? x : alpha * expm1(x);
  const double softplus = x > 40 ? x : log1p(exp(x));
  const double results[RLW_UNARY_KINDS] = {
      [RLW_IDENTITY] = x,
      [RLW_RELU] = clip(x, 0, INFINITY),
      [RLW_LEAKY_RELU] = x > 0 ? x : alpha * x,
      [RLW_TANH] = tanh(x),
      [RLW_SIGMOID] = 1 / (1 + exp(-x)),
      [RLW_SWISH] = x / (1 + exp(-x)),
      [RLW_ELU] = elu,
      [RLW_SELU] = beta * elu,
      [RLW_GELU] = x / 2 * erfc(-x / sqrt(2)),
      [RLW_GELU_TANH] = x / 2 * (1 + tanh(sqrt(2 / acos(-1)) * (x + 0.044715 * x * x * x))),
      [RLW_MISH] = x * tanh(softplus),
      [RLW_SOFTPLUS] = softplus,
      [RLW_SOFTSIGN] = x / (1 + fabs(x)),
      [RLW_HARD_SIGMOID] = clip(alpha * x + beta, 0, 1),
      [RLW_HARD_SWISH] = x * clip(x / 6 + 0.5, 0, 1),
      [RLW_CLIP] = clip(x, alpha, beta),
      [RLW_AFFINE] = alpha * x + beta,
      [RLW_ABS] = fabs(x),
      [RLW_NEG] = -x,
      [RLW_SIGN] = x == 0 || isnan(x) ? x : copysign(1, x),
      [RLW_FLOOR] = floor(x),
      [RLW_CEIL] = ceil(x),
      [RLW_ROUND] = rint(x),
      [RLW_TRUNC] = trunc(x),
      [RLW_SQRT] = sqrt(x),
      [RLW_RECIPROCAL] = 1 / x,
      [RLW_EXP] = exp(x),
      [RLW_LOG] = log(x),
      [RLW_SIN] = sin(x),
      [RLW_COS] = cos(x),
      [RLW_ERF] = erf(x),
      [RLW_EXACT_INTEGER] = trunc(x)};
  return results[function.kind];
}

// A node, and one agent's numbers for each value.
typedef struct operands {
  const rlw_node *node, *nodes;
  const float **data;
} operands;

static inline const rlw_shape *arg_shape(const operands *op, uint32_t arg) {
  return &op->nodes[op->node->args[arg]].shape;
}

static inline double arg_at(const operands *op, uint32_t arg, size_t index) {
  return op->data[op->node->args[arg]][index];
}

// Where element `index` of the result lies in an argument, whose last `skipped` axes count as 0.
static inline size_t broadcast_index(const operands *op, uint32_t arg, size_t index,
                                     uint32_t skipped) {
  size_t at = 0;
  for (uint32_t back = 0, stride = 1; back < op->node->shape.rank; back++) {
    const uint32_t length = rlw_shape_back(&op->node->shape, back);
    const uint32_t own = rlw_shape_back(arg_shape(op, arg), back);
    at += back < skipped ? 0 : index % length % own * stride;
    index /= length;
    stride *= own;
  }
  return at;
}

static inline double broadcast_at(const operands *op, uint32_t arg, size_t index) {
  return arg_at(op, arg, broadcast_index(op, arg, index, 0));
}

static inline double reference_view(const operands *op, size_t index) {
  const rlw_view_attributes *view = op->node->attributes;
  int64_t at = view->offset;
  for (uint32_t axis = view->shape.rank; axis-- > 0; index /= view->shape.dims[axis]) {
    at += (int64_t)(index % view->shape.dims[axis]) * view->strides[axis];
  }
  return arg_at(op, 0, (size_t)at);
}

// Concat, take and reduce, which see their first argument as [outer, length, inner].
static inline double reference_along_axis(const operands *op, size_t index) {
  const rlw_axis_attributes *along = op->node->attributes;
  const rlw_shape *shape = arg_shape(op, 0);
  const size_t inner = rlw_shape_product(shape, along->axis + 1, shape->rank);
  const size_t places = op->node->size / inner / rlw_shape_product(shape, 0, along->axis);
  const size_t outer = index / inner / places;
  size_t place = index / inner % places;
  uint32_t arg = 0;
  for (; op->node->op == RLW_OP_CONCAT && place >= arg_shape(op, arg)->dims[along->axis]; arg++) {
    place -= arg_shape(op, arg)->dims[along->axis];
  }
  const size_t length = arg_shape(op, arg)->dims[along->axis];
  const size_t first = outer * length * inner + index % inner;
  if (op->node->op != RLW_OP_REDUCE) {
    place = op->node->op == RLW_OP_TAKE ? (size_t)arg_at(op, 1, place) : place;
    return arg_at(op, arg, first + place * inner);
  }
  double results[RLW_REDUCE_KINDS] = {[RLW_REDUCE_MAX] = -INFINITY, [RLW_REDUCE_MIN] = INFINITY};
  for (size_t i = 0; i < length; i++) {
    const double x = arg_at(op, 0, first + i * inner);
    results[RLW_REDUCE_SUM] += x;
    results[RLW_REDUCE_MEAN] += x / (double)length;
    results[RLW_ARGMAX] = x > results[RLW_REDUCE_MAX] ? (double)i : results[RLW_ARGMAX];
    results[RLW_ARGMAX_LAST] = x >= results[RLW_REDUCE_MAX] ? (double)i : results[RLW_ARGMAX_LAST];
    results[RLW_REDUCE_MAX] = fmax(results[RLW_REDUCE_MAX], x);
    results[RLW_REDUCE_MIN] = fmin(results[RLW_REDUCE_MIN], x);
  }
  return results[along->kind];
}

static inline double reference_binary(const operands *op, size_t index) {
  const double x = broadcast_at(op, 0, index);
  const double y = broadcast_at(op, 1, index);
  const double results[RLW_BINARY_KINDS] = {x + y,      x - y,     x * y,  x / y, fmin(x, y),
                                            fmax(x, y), pow(x, y), x == y, x < y, x <= y};
  return results[*(const uint32_t *)op->node->attributes];
}

// Softmax and layer norm.
static inline double reference_over_row(const operands *op, size_t index) {
  const uint32_t length = rlw_shape_back(&op->node->shape, 0);
  const size_t first = index - index % length;
  double powers = 0;
  double mean = 0;
  double squares = 0;
  for (size_t i = first; i < first + length; i++) {
    const double difference = arg_at(op, 0, i) - arg_at(op, 0, index);
    powers += exp(difference);
    mean += difference / length;
    squares += difference * difference / length;
  }
  if (op->node->op == RLW_OP_LAYER_NORM) {
    return -mean / sqrt(squares - mean * mean + *(const float *)op->node->attributes);
  }
  return *(const uint32_t *)op->node->attributes != 0 ? -log(powers) : 1 / powers;
}

// Dense and matmul.
static inline double reference_product(const operands *op, size_t index) {
  const bool is_dense = op->node->op == RLW_OP_DENSE;
  const size_t width = rlw_shape_back(&op->node->shape, 0);
  const size_t row = broadcast_index(op, 0, index, 1);
  const size_t column = broadcast_index(op, 1, index, 2) + index % width;
  double sum = is_dense ? arg_at(op, 2, index % width) : 0;
  for (size_t i = 0; i < rlw_shape_back(arg_shape(op, 0), 0); i++) {
    sum += arg_at(op, 0, row + i) * arg_at(op, 1, column + i * width);
  }
  return sum;
}

// Convolution and pooling.
static inline double reference_window(const operands *op, size_t index) {
  const rlw_pool_attributes *pool = op->node->attributes;
  const rlw_conv_attributes *conv = op->node->attributes;
  const bool is_conv = op->node->op == RLW_OP_CONV;
  const rlw_window *window = is_conv ? &conv->window : &pool->window;
  const rlw_shape *in = arg_shape(op, 0);
  const rlw_shape *out = &op->node->shape;
  const size_t channels = rlw_shape_back(in, 0);
  const size_t width = rlw_shape_back(out, 0);
  const size_t line = index / width / rlw_shape_back(out, 1);
  const size_t position[] = {line % rlw_shape_back(out, 2), index / width % rlw_shape_back(out, 1)};
  double sum = 0;
  double largest = -INFINITY;
  double count = 0;
  for (size_t tap = 0; tap < (size_t)window->size[0] * window->size[1]; tap++) {
    const size_t taps[] = {tap / window->size[1], tap % window->size[1]};
    size_t pixel = line / rlw_shape_back(out, 2);
    bool is_inside = true;
    for (uint32_t axis = 0; axis < 2; axis++) {
      const size_t at = position[axis] * window->stride[axis] +
                        taps[axis] * window->dilation[axis] - window->pad_before[axis];
      is_inside = is_inside && at < rlw_shape_back(in, 2 - axis);
      pixel = pixel * rlw_shape_back(in, 2 - axis) + at;
    }
    for (size_t channel = 0; is_inside && channel < channels; channel++) {
      const double x = arg_at(op, 0, pixel * channels + channel);
      if (is_conv) {
        sum += x * arg_at(op, 1, (tap * channels + channel) * width + index % width);
      } else if (channel == index % width) {
        sum += x;
        largest = fmax(largest, x);
        count++;
      }
    }
  }
  if (is_conv) {
    return sum + arg_at(op, 2, index % width);
  }
  return pool->kind == RLW_POOL_MAX ? largest : sum / count;
}

static inline double reference_element(const operands *op, size_t index) {
  const void *attributes = op->node->attributes;
  switch (op->node->op) {
    case RLW_OP_NOISE:
      return *(const uint32_t *)attributes == RLW_NOISE_UNIFORM ? 0.5 : 0;
    case RLW_OP_VIEW:
      return reference_view(op, index);
    case RLW_OP_CONCAT:
    case RLW_OP_TAKE:
    case RLW_OP_REDUCE:
      return reference_along_axis(op, index);
    case RLW_OP_UNARY:
      return reference_function(*(const rlw_function *)attributes, arg_at(op, 0, index));
    case RLW_OP_BINARY:
      return reference_binary(op, index);
    case RLW_OP_WHERE:
      return broadcast_at(op, broadcast_at(op, 0, index) != 0 ? 1 : 2, index);
    case RLW_OP_SOFTMAX:
    case RLW_OP_LAYER_NORM:
      return reference_over_row(op, index);
    case RLW_OP_MATMUL:
    case RLW_OP_DENSE:
      return reference_product(op, index);
    case RLW_OP_STANDARDIZE:
      return clip((arg_at(op, 0, index) - arg_at(op, 1, index)) * arg_at(op, 2, index),
                  -*(const float *)attributes, *(const float *)attributes);
    case RLW_OP_CONV:
    case RLW_OP_POOL:
      return reference_window(op, index);
    default:
      CHECK(op->node->op == RLW_OP_RESHAPE);
      return arg_at(op, 0, index);
  }
}

// Runs the builder's graph unfused, and compares each node with the reference on the very
// arguments that it got. Features are left to their cases from TensorFlow. Destroys the builder.
static inline void check_each_node(rlw_builder *builder, uint32_t rows) {
  const rlw_value last = builder->graph.last;
  const uint32_t before_first = builder->graph.spec.output_count - 1;
  for (rlw_value value = 1; value <= last; value++) {
    add_output(builder, value);
  }
  rlw_bytes bundle;
  rlw_error error;
  expect_ok(rlw_builder_finish(builder, RLW_FINISH_UNFUSED, &bundle, &error), &error);
  rlw_policy *policy = load(bundle);
  rlw_agents *agents = run_rows(policy, 0, rows);
  const float **data = (const float **)calloc(last + 1, sizeof *data);
  CHECK(data != NULL);
  for (rlw_value value = 1; value <= last; value++) {
    const operands op = {&builder->graph.nodes[value], builder->graph.nodes, data};
    data[value] = output_row(policy, agents, before_first + value, rows - 1);
    const bool is_computed = op.node->op > RLW_OP_CONSTANT && op.node->op != RLW_OP_FEATURES;
    for (size_t i = 0; is_computed && i < op.node->size; i++) {
      const double expected = reference_element(&op, i);
      if (!is_close(data[value][i], expected, 2e-5)) {
        (void)fprintf(stderr, "%s %s, element %zu: %g, not %g\n", rlw_ops[op.node->op].name,
                      rlw_shape_text(&op.node->shape).text, i, data[value][i], expected);
        abort();
      }
    }
  }
  free((void *)data);
  rlw_agents_destroy(agents);
  rlw_policy_destroy(policy);
  rlw_builder_destroy(builder);
}

#endif
