// Random graphs of every op, with the chains that builder/fuse.c rewrites and their near misses.
#ifndef RLW_TESTS_RANDOM_GRAPH_H
#define RLW_TESTS_RANDOM_GRAPH_H

#include "graphs.h"

enum { GROWTH_STEPS = 9, GRAPH_INPUTS = 2, LARGEST_VALUE = 150 };

typedef struct growth {
  rlw_builder *builder;
  rlw_value values[GRAPH_INPUTS + GROWTH_STEPS];
  uint32_t count;
} growth;

static rlw_shape shape_of(const growth *graph, rlw_value x) {
  return rlw_shape_of(graph->builder, x);
}

// `size` elements on `rank` axes.
static rlw_shape random_shape(uint32_t size, uint32_t rank) {
  rlw_shape shape = {.rank = rank};
  for (uint32_t axis = 0; axis < rank; axis++) {
    uint32_t length = axis + 1 == rank ? size : 1 + below(rlw_min(size, 7));
    while (size % length != 0) {
      length--;
    }
    shape.dims[axis] = length;
    size /= length;
  }
  return shape;
}

static rlw_value with_rank(growth *graph, rlw_value x, uint32_t rank) {
  return rlw_reshape(graph->builder, x, random_shape(rlw_size_of(graph->builder, x), rank));
}

// Something that broadcasts to `shape`.
static rlw_shape narrowed(rlw_shape shape) {
  rlw_shape part = {.rank = below(4) == 0 ? below(shape.rank + 1) : shape.rank};
  for (uint32_t axis = 0; axis < part.rank; axis++) {
    part.dims[axis] = below(3) == 0 ? 1 : shape.dims[shape.rank - part.rank + axis];
  }
  return part;
}

// Sometimes gives `x` another reader, which must keep it from being fused away.
static rlw_value share(growth *graph, rlw_value x) {
  if (below(8) == 0) {
    add_output(graph->builder,
               below(2) == 0 ? with_rank(graph, x, 2) : rlw_apply(graph->builder, RLW_TANH, x));
  }
  return x;
}

// Sometimes shares or reshapes `x`, between the links of a chain.
static rlw_value disturb(growth *graph, rlw_value x) {
  share(graph, x);
  return below(4) == 0 ? with_rank(graph, x, 1 + below(4)) : x;
}

// An earlier value, made to have the given shape.
static rlw_value other_value(growth *graph, rlw_shape shape) {
  rlw_builder *builder = graph->builder;
  const rlw_value x = rlw_flatten(builder, graph->values[below(graph->count)]);
  const uint32_t size = (uint32_t)rlw_shape_size(&shape);
  const uint32_t have = rlw_size_of(builder, x);
  const rlw_value repeated = rlw_broadcast(builder, x, RLW_SHAPE(rlw_ceil_div(size, have), have));
  const rlw_value flat = rlw_flatten(builder, repeated);
  const uint32_t start = below(rlw_size_of(builder, flat) - size + 1);
  return rlw_reshape(builder, rlw_columns(builder, flat, start, size), shape);
}

static rlw_value operand_for(growth *graph, rlw_shape shape) {
  const rlw_shape part = narrowed(shape);
  return below(3) == 0 ? random_constant(graph->builder, part, -2, 2) : other_value(graph, part);
}

static rlw_value activate(growth *graph, rlw_value x) {
  rlw_function function = {(rlw_unary_kind)below(RLW_NEG + 1), between(-1, 0), between(0, 1)};
  if (below(3) == 0) {
    function =
        (rlw_function){RLW_CLIP, below(4) == 0 ? function.alpha : -function.beta, function.beta};
  }
  return rlw_unary(graph->builder, x, function);
}

static rlw_value by_constant(growth *graph, rlw_binary_kind kind, rlw_value x) {
  rlw_shape shape = shape_of(graph, x);
  shape = below(2) == 0 ? RLW_SHAPE(rlw_shape_back(&shape, 0)) : narrowed(shape);
  const rlw_value constant = random_constant(graph->builder, shape, 0.5F, 1.5F);
  return kind != RLW_DIV && below(3) == 0 ? rlw_binary(graph->builder, kind, constant, x)
                                          : rlw_binary(graph->builder, kind, x, constant);
}

static rlw_value swish(growth *graph, rlw_value x) {
  const rlw_value source = below(5) == 0 ? other_value(graph, shape_of(graph, x)) : x;
  const rlw_value gate = rlw_apply(graph->builder, RLW_SIGMOID, disturb(graph, source));
  const rlw_value fitted = rlw_reshape(graph->builder, share(graph, gate), shape_of(graph, x));
  return below(2) == 0 ? rlw_binary(graph->builder, RLW_MUL, x, fitted)
                       : rlw_binary(graph->builder, RLW_MUL, fitted, x);
}

// What may be fused into the layer that made `x`.
static rlw_value follow_layer(growth *graph, rlw_value x) {
  for (uint32_t left = below(4); left != 0; left--) {
    x = disturb(graph, x);
    const uint32_t choice = below(7);
    if (choice <= RLW_DIV) {
      x = by_constant(graph, (rlw_binary_kind)choice, x);
    } else {
      x = choice == 4 ? swish(graph, x) : activate(graph, x);
    }
  }
  return x;
}

static rlw_value transpose(growth *graph, rlw_value x) {
  uint32_t order[RLW_MAX_RANK] = {0};
  for (uint32_t axis = 0; axis < shape_of(graph, x).rank; axis++) {
    const uint32_t place = below(axis + 1);
    order[axis] = order[place];
    order[place] = axis;
  }
  return rlw_transpose(graph->builder, x, order);
}

static rlw_value slice(growth *graph, rlw_value x) {
  const rlw_shape shape = shape_of(graph, x);
  const uint32_t axis = below(shape.rank);
  const uint32_t length = shape.dims[axis];
  const uint32_t stride = 1 + below(2);
  const uint32_t skipped = below(rlw_min(length, 3));
  const uint32_t count = rlw_ceil_div(length - skipped, stride);
  return below(2) == 0
             ? rlw_slice(graph->builder, x, axis, skipped, count, (int32_t)stride)
             : rlw_slice(graph->builder, x, axis, length - 1 - skipped, count, -(int32_t)stride);
}

static rlw_value dense(growth *graph, rlw_value x) {
  return follow_layer(graph, random_dense(graph->builder, x, 1 + below(below(3) == 0 ? 40 : 9)));
}

static rlw_value moved_dense(growth *graph, rlw_value x) {
  for (uint32_t left = 1 + below(2); left != 0; left--) {
    x = with_rank(graph, x, 2 + below(3));
    x = share(graph, below(5) == 0 ? slice(graph, x) : transpose(graph, x));
  }
  return dense(graph, below(5) == 0 ? x : rlw_flatten(graph->builder, x));
}

static rlw_value slide(growth *graph, rlw_value x) {
  rlw_builder *builder = graph->builder;
  x = with_rank(graph, x, 3 + below(2));
  const rlw_shape image = shape_of(graph, x);
  const bool pools = below(3) == 0;
  rlw_window window = {0};
  for (uint32_t axis = 0; axis < 2; axis++) {
    const uint32_t length = rlw_shape_back(&image, 2 - axis);
    window.stride[axis] = 1 + below(2);
    window.dilation[axis] = 1 + below(2);
    window.size[axis] = 1 + below(rlw_min(rlw_ceil_div(length, window.dilation[axis]), 3));
    // A pool's window must hold some of the image.
    window.pad_before[axis] = below(pools ? window.size[axis] : 3);
    window.pad_after[axis] = below(pools ? window.size[axis] : 3);
  }
  if (pools) {
    return rlw_pool(builder, (rlw_pool_kind)below(RLW_POOL_KINDS), x, window);
  }
  const uint32_t width = 1 + below(9);
  const rlw_value weights = random_weights(
      builder, RLW_SHAPE(window.size[0], window.size[1], rlw_shape_back(&image, 0), width));
  const rlw_value bias = random_constant(builder, RLW_SHAPE(width), -1, 1);
  return follow_layer(graph, rlw_conv(builder, x, weights, bias, window));
}

static rlw_value standardize(growth *graph, rlw_value x) {
  if (below(3) == 0) {
    const rlw_value mean = random_constant(graph->builder, shape_of(graph, x), -1, 1);
    const rlw_value scale = random_constant(graph->builder, shape_of(graph, x), 0.5F, 2);
    x = rlw_standardize(graph->builder, x, mean, scale, between(0, 1));
  } else {
    x = disturb(graph, by_constant(graph, below(2) == 0 ? RLW_ADD : RLW_SUB, x));
    x = by_constant(graph, below(2) == 0 ? RLW_MUL : RLW_DIV, x);
  }
  return activate(graph, disturb(graph, x));
}

static rlw_value mean_of(growth *graph, rlw_value x) {
  const uint32_t rank = shape_of(graph, x).rank;
  const uint32_t axis = below(6) == 0 ? below(rank) : rank - 1;
  const rlw_reduce_kind kind = below(10) == 0 ? RLW_REDUCE_MAX : RLW_REDUCE_MEAN;
  return share(graph, rlw_reduce(graph->builder, kind, x, axis));
}

static rlw_value layer_norm(growth *graph, rlw_value x) {
  rlw_builder *builder = graph->builder;
  if (below(4) == 0) {
    return rlw_layer_norm(builder, x, 0.1F);
  }
  const rlw_value centered = share(graph, rlw_binary(builder, RLW_SUB, x, mean_of(graph, x)));
  const rlw_value base = below(8) == 0 ? x : centered;
  const rlw_value variance = mean_of(graph, rlw_binary(builder, RLW_MUL, base, base));
  const rlw_shape spread = below(6) == 0 ? shape_of(graph, variance) : (rlw_shape){0};
  const rlw_value sum =
      rlw_binary(builder, RLW_ADD, variance, random_constant(builder, spread, 0.1F, 0.5F));
  const rlw_value root = share(graph, rlw_apply(builder, RLW_SQRT, share(graph, sum)));
  return follow_layer(graph, rlw_binary(builder, RLW_DIV, centered, root));
}

static rlw_value combine(growth *graph, rlw_value x) {
  static const rlw_binary_kind kinds[] = {RLW_ADD, RLW_SUB, RLW_MUL, RLW_MIN, RLW_MAX};
  rlw_shape shape = shape_of(graph, x);
  const uint32_t axis = below(shape.rank);
  shape.dims[axis] += shape.dims[axis] == 1 ? below(4) : 0;
  const rlw_value y = operand_for(graph, shape);
  const rlw_binary_kind kind = kinds[below(RLW_COUNT(kinds))];
  return below(2) == 0 ? rlw_binary(graph->builder, kind, x, y)
                       : rlw_binary(graph->builder, kind, y, x);
}

// Choices are made on an input itself, so that rounding cannot change them.
static rlw_value choose(growth *graph, rlw_value x) {
  rlw_builder *builder = graph->builder;
  const rlw_shape shape = shape_of(graph, x);
  growth inputs = *graph;
  inputs.count = GRAPH_INPUTS;
  if (below(2) == 0) {
    const uint32_t axis = below(shape.rank);
    const rlw_value scores = other_value(&inputs, RLW_SHAPE(1 + below(3), shape.dims[axis]));
    const rlw_value best = rlw_reduce(builder, (rlw_reduce_kind)(RLW_ARGMAX + below(2)), scores, 1);
    x = below(4) == 0 ? random_constant(builder, shape, -1, 1) : x;
    return rlw_take(builder, x, rlw_flatten(builder, best), axis);
  }
  const rlw_value left = other_value(&inputs, narrowed(shape));
  const rlw_value right = operand_for(&inputs, shape);
  const rlw_value condition =
      rlw_binary(builder, (rlw_binary_kind)(RLW_EQUAL + below(3)), left, right);
  return rlw_where(builder, condition, x, operand_for(graph, shape));
}

static rlw_value concat(growth *graph, rlw_value x) {
  rlw_shape shape = shape_of(graph, x);
  const uint32_t axis = below(shape.rank);
  shape.dims[axis] = 1 + below(3);
  const rlw_value computed = other_value(graph, shape);
  const rlw_value parts[] = {computed, x, random_constant(graph->builder, shape, -1, 1), x};
  return rlw_concat(graph->builder, parts, 2 + below(3), axis);
}

static rlw_value reduce(growth *graph, rlw_value x) {
  if (below(3) == 0) {
    return rlw_softmax(graph->builder, x, below(2) == 0);
  }
  const uint32_t axis = below(shape_of(graph, x).rank);
  return rlw_reduce(graph->builder, (rlw_reduce_kind)below(RLW_ARGMAX), x, axis);
}

static rlw_value matmul(growth *graph, rlw_value x) {
  x = rlw_apply(graph->builder, RLW_TANH, with_rank(graph, x, 2 + below(3)));
  rlw_shape shape = shape_of(graph, x);
  const uint32_t depth = rlw_shape_back(&shape, 0);
  shape.rank -= 2;
  shape = narrowed(shape);
  shape.dims[shape.rank++] = depth;
  shape.dims[shape.rank++] = 1 + below(19);
  const rlw_value y =
      below(4) == 0 ? random_weights(graph->builder, shape) : other_value(graph, shape);
  return rlw_apply(graph->builder, RLW_SOFTSIGN, rlw_matmul(graph->builder, x, y));
}

static rlw_value add_noise(growth *graph, rlw_value x) {
  const rlw_noise_kind kind = (rlw_noise_kind)below(RLW_NOISE_KINDS);
  const rlw_value noise = rlw_noise(graph->builder, kind, narrowed(shape_of(graph, x)));
  return rlw_binary(graph->builder, RLW_ADD, x, noise);
}

static rlw_value features(growth *graph, rlw_value x) {
  static const float boundaries[] = {-1, 0, 0, 0.5F};
  const rlw_value first = rlw_flatten(graph->builder, graph->values[0]);
  const rlw_feature list[] = {
      {x, RLW_COLUMN_VALUE},
      {rlw_columns(graph->builder, first, 0, 1), 1 + below(15), boundaries, 4, 0, 0.5F, 2}};
  return rlw_features(graph->builder, list, 2);
}

static rlw_builder *random_graph(uint32_t seed) {
  static rlw_value (*const growers[])(growth *, rlw_value) = {
      activate, swish,  transpose, slice,  dense,  moved_dense, slide,   standardize, layer_norm,
      combine,  choose, concat,    reduce, matmul, add_noise,   disturb, features};
  random_state = (seed + 1) * 0xD1B54A32D192ED03ULL;
  growth graph = {rlw_builder_create()};
  for (; graph.count < GRAPH_INPUTS; graph.count++) {
    const uint32_t size = (1 + below(6)) * (1 + below(12));
    graph.values[graph.count] =
        add_input(graph.builder, graph.count == 0 ? "a" : "b", random_shape(size, 1 + below(4)));
  }
  for (; graph.count < RLW_COUNT(graph.values); graph.count++) {
    rlw_value x = graph.values[below(3) == 0 ? below(graph.count) : graph.count - 1];
    x = growers[below(RLW_COUNT(growers))](&graph, x);
    if (rlw_size_of(graph.builder, x) > LARGEST_VALUE) {
      x = rlw_slice(graph.builder, rlw_flatten(graph.builder, share(&graph, x)), 0, 0, 48, 3);
    }
    graph.values[graph.count] = x;
  }
  add_output(graph.builder, graph.values[graph.count - 1]);
  add_output(graph.builder, graph.values[below(graph.count)]);
  rlw_set_action(graph.builder, &(rlw_action){.continuous = graph.values[below(graph.count)]});
  return graph.builder;
}

#endif
