// A graph node and each op's attributes. Attributes are 32-bit words, stored in bundles as they
// are.
#ifndef RLW_KERNELS_NODE_H
#define RLW_KERNELS_NODE_H

#include "rlwasm/ops.h"
#include "rlwasm/types.h"

// The numbers are part of the bundle format: add, never renumber.
typedef enum rlw_op {
  RLW_OP_INPUT,
  RLW_OP_CONSTANT,
  RLW_OP_NOISE,
  RLW_OP_RESHAPE,
  RLW_OP_VIEW,
  RLW_OP_CONCAT,
  RLW_OP_TAKE,
  RLW_OP_UNARY,
  RLW_OP_BINARY,
  RLW_OP_WHERE,
  RLW_OP_REDUCE,
  RLW_OP_SOFTMAX,
  RLW_OP_MATMUL,
  RLW_OP_STANDARDIZE,
  RLW_OP_LAYER_NORM,
  RLW_OP_DENSE,
  RLW_OP_DENSE_INT16,
  RLW_OP_CONV,
  RLW_OP_POOL,
  RLW_OP_FEATURES,
  RLW_OP_COUNT
} rlw_op;

typedef struct rlw_node {
  rlw_op op;
  const rlw_value *args;
  uint32_t arg_count;
  const void *attributes;
  uint32_t attribute_bytes;
  const void *data;  // of a constant
  // Inferred.
  rlw_type type;
  rlw_shape shape;
  uint32_t size;
  uint32_t stride;    // from one agent to the next: `size`, or 0 for what all agents share
  rlw_value storage;  // the value whose memory this one uses: itself, unless it is a reshape
  float cost;         // multiply-adds, or the like, for one agent
} rlw_node;

// Input, constant and reshape, where `kind` is the rlw_type, and noise.
typedef struct rlw_tensor_attributes {
  uint32_t kind;
  rlw_shape shape;
} rlw_tensor_attributes;

// Transposes, slices and broadcasts: element i comes from offset + sum(i[axis] * strides[axis]).
typedef struct rlw_view_attributes {
  rlw_shape shape;
  uint32_t offset;
  int32_t strides[RLW_MAX_RANK];
} rlw_view_attributes;

// Concat, take, binary, reduce and softmax (kind 1 is its logarithm). An unused field is 0.
typedef struct rlw_axis_attributes {
  uint32_t kind, axis;
} rlw_axis_attributes;

typedef struct rlw_conv_attributes {
  rlw_function activation;
  rlw_window window;
} rlw_conv_attributes;

typedef struct rlw_pool_attributes {
  uint32_t kind;
  rlw_window window;
} rlw_pool_attributes;

// One per feature. The op's last argument holds all features' knots: pairs of a boundary and the
// quantile from there on, each feature's list starting with a pair whose boundary is not read.
typedef struct rlw_feature_attributes {
  uint32_t columns, knots;
  float log_offset, mean, deviation;
} rlw_feature_attributes;

static inline size_t rlw_type_bytes(rlw_type type) {
  return type == RLW_F64 ? 8 : type == RLW_F32 ? 4 : 2;
}

#endif
