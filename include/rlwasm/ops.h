// The parameters of graph ops. Their numbers are part of the bundle format: add, never renumber.
#ifndef RLWASM_OPS_H
#define RLWASM_OPS_H

#include <stdint.h>

typedef enum rlw_unary_kind {
  RLW_IDENTITY,
  RLW_RELU,
  RLW_LEAKY_RELU,  // alpha is the slope
  RLW_TANH,
  RLW_SIGMOID,
  RLW_SWISH,
  RLW_ELU,   // alpha
  RLW_SELU,  // beta * elu(x, alpha)
  RLW_GELU,
  RLW_GELU_TANH,
  RLW_MISH,
  RLW_SOFTPLUS,
  RLW_SOFTSIGN,
  RLW_HARD_SIGMOID,  // clip(alpha * x + beta, 0, 1)
  RLW_HARD_SWISH,
  RLW_CLIP,    // min(max(x, alpha), beta)
  RLW_AFFINE,  // alpha * x + beta
  RLW_ABS,
  RLW_NEG,
  RLW_SIGN,
  RLW_FLOOR,
  RLW_CEIL,
  RLW_ROUND,  // half to even
  RLW_TRUNC,
  RLW_SQRT,
  RLW_RECIPROCAL,
  RLW_EXP,
  RLW_LOG,
  RLW_SIN,
  RLW_COS,
  RLW_ERF,
  RLW_EXACT_INTEGER,  // truncates; fails the step from RLW_MAX_EXACT_INTEGER up
  RLW_UNARY_KINDS
} rlw_unary_kind;

typedef struct rlw_function {
  rlw_unary_kind kind;
  float alpha, beta;
} rlw_function;

// Comparisons give 0 or 1. On such values RLW_MIN is "and", and RLW_MAX is "or".
typedef enum rlw_binary_kind {
  RLW_ADD,
  RLW_SUB,
  RLW_MUL,
  RLW_DIV,
  RLW_MIN,
  RLW_MAX,
  RLW_POW,
  RLW_EQUAL,
  RLW_LESS,
  RLW_LESS_EQUAL,
  RLW_BINARY_KINDS
} rlw_binary_kind;

typedef enum rlw_reduce_kind {
  RLW_REDUCE_SUM,
  RLW_REDUCE_MEAN,
  RLW_REDUCE_MAX,
  RLW_REDUCE_MIN,
  RLW_ARGMAX,  // the first of equals; a NaN fails an acting step
  RLW_ARGMAX_LAST,
  RLW_REDUCE_KINDS
} rlw_reduce_kind;

typedef enum rlw_pool_kind {
  RLW_POOL_MAX,
  RLW_POOL_MEAN,  // of the pixels inside the image
  RLW_POOL_KINDS
} rlw_pool_kind;

// Unless agents sample, normal and Gumbel noise is 0 and uniform noise is 0.5.
typedef enum rlw_noise_kind {
  RLW_NOISE_NORMAL,
  RLW_NOISE_GUMBEL,  // argmax(logits + noise) draws from softmax(logits)
  RLW_NOISE_UNIFORM,
  RLW_NOISE_KINDS
} rlw_noise_kind;

// A sliding window. Each pair is {vertical, horizontal}; a stride or dilation of 0 means 1.
typedef struct rlw_window {
  uint32_t size[2];  // rlw_conv takes it from the weights
  uint32_t stride[2];
  uint32_t dilation[2];
  uint32_t pad_before[2];
  uint32_t pad_after[2];
} rlw_window;

// The columns that a feature gives, in this order. None of them: the feature is discarded.
enum {
  RLW_COLUMN_VALUE = 1,     // x itself
  RLW_COLUMN_QUANTILE = 2,  // q and q * q, where q = (boundaries <= x) / boundaries
  RLW_COLUMN_SQRT = 4,      // sqrt(q)
  RLW_COLUMN_Z_SCORE = 8,   // (y - mean) / deviation, where y is x ...
  RLW_COLUMN_LOG = 16,      // ... or, with this flag, log(x + log_offset)
};

#endif
