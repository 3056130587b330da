// Stores dense weights in 16 bits, with a scale for each output. See kernels/dense_int16.c.
#include <float.h>
#include <math.h>

#include "builder/builder.h"
#include "kernels/kernel.h"

// Short of 2^16 by what rounding can add over RLW_INT16_MAX_DEPTH weights.
#define COLUMN_LENGTH 65000.0

typedef struct quantized {
  rlw_value weights, scales;
} quantized;

typedef struct column {
  double largest, squares, inverse_scale;
} column;

static quantized quantize_weights(rlw_builder *builder, rlw_node matrix) {
  const uint32_t width = matrix.shape.dims[1];
  column *columns = rlw_builder_alloc(builder, width, sizeof *columns);
  float *scales = rlw_builder_alloc(builder, width, sizeof *scales);
  int16_t *integers = rlw_builder_alloc(builder, matrix.size, sizeof *integers);
  const float *weights = matrix.data;
  if (columns == NULL || scales == NULL || integers == NULL ||
      !rlw_all_finite(weights, matrix.size)) {
    return (quantized){0};
  }
  for (size_t row = 0; row < matrix.size; row += width) {
    for (uint32_t i = 0; i < width; i++) {
      const double size = fabsf(weights[row + i]);
      columns[i].largest = size > columns[i].largest ? size : columns[i].largest;
      columns[i].squares += size * size;
    }
  }
  for (uint32_t i = 0; i < width; i++) {
    const double by_size = columns[i].largest / (INT16_MAX - 1);
    const double by_length = sqrt(columns[i].squares) / COLUMN_LENGTH;
    scales[i] = (float)(by_size > by_length ? by_size : by_length);
    scales[i] = scales[i] < FLT_MIN ? 0 : scales[i];
    columns[i].inverse_scale = scales[i] != 0 ? 1.0 / scales[i] : 0;
  }
  for (size_t row = 0; row < matrix.size; row += width) {
    for (uint32_t i = 0; i < width; i++) {
      integers[row + i] = (int16_t)rint(weights[row + i] * columns[i].inverse_scale);
    }
  }
  const rlw_value packed =
      rlw_emit_tensor(builder, RLW_OP_CONSTANT, RLW_I16, matrix.shape, integers);
  return (quantized){packed,
                     rlw_emit_tensor(builder, RLW_OP_CONSTANT, RLW_F32, RLW_SHAPE(width), scales)};
}

void rlw_quantize(rlw_builder *builder) {
  const rlw_value last = builder->graph.last;
  quantized *made = rlw_builder_alloc(builder, last + 1, sizeof *made);
  for (rlw_value value = 1; rlw_builder_ok(builder) && value <= last; value++) {
    const rlw_node node = *rlw_node_of(builder, value);
    if (node.op != RLW_OP_DENSE ||
        rlw_shape_of(builder, node.args[1]).dims[0] > RLW_INT16_MAX_DEPTH) {
      continue;
    }
    quantized *layer = &made[node.args[1]];
    if (layer->scales == RLW_NONE) {
      *layer = quantize_weights(builder, *rlw_node_of(builder, node.args[1]));
    }
    if (layer->scales != RLW_NONE) {
      const rlw_function activation = *(const rlw_function *)node.attributes;
      rlw_graph_replace(&builder->graph, value,
                        RLW_NODE(RLW_OP_DENSE_INT16, activation, node.args[0], layer->weights,
                                 node.args[2], layer->scales),
                        &builder->error);
    }
  }
}
