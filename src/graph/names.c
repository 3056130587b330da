#include "graph/ops.h"

// In the order of the enums in rlwasm/ops.h.
static const char *const UNARY[RLW_UNARY_KINDS] = {
    NULL,         "relu",  "leaky_relu", "tanh",         "sigmoid",    "swish",    "elu",
    "selu",       "gelu",  "gelu_tanh",  "mish",         "softplus",   "softsign", "hard_sigmoid",
    "hard_swish", "clip",  "affine",     "abs",          "neg",        "sign",     "floor",
    "ceil",       "round", "trunc",      "sqrt",         "reciprocal", "exp",      "log",
    "sin",        "cos",   "erf",        "exact_integer"};
static const char *const BINARY[RLW_BINARY_KINDS] = {"add", "sub", "mul",   "div",  "min",
                                                     "max", "pow", "equal", "less", "less_equal"};
static const char *const REDUCE[RLW_REDUCE_KINDS] = {"sum", "mean",   "max",
                                                     "min", "argmax", "argmax_last"};
static const char *const POOL[RLW_POOL_KINDS] = {"max", "mean"};
static const char *const NOISE[RLW_NOISE_KINDS] = {"normal", "gumbel", "uniform"};

const char *rlw_variant_name(const rlw_node *node) {
  // Every op that has variants keeps its kind in its first attribute.
  const uint32_t *kind = node->attributes;
  switch (node->op) {
    case RLW_OP_UNARY:
    case RLW_OP_DENSE:
    case RLW_OP_DENSE_INT16:
    case RLW_OP_CONV:
      return UNARY[*kind];
    case RLW_OP_BINARY:
      return BINARY[*kind];
    case RLW_OP_REDUCE:
      return REDUCE[*kind];
    case RLW_OP_POOL:
      return POOL[*kind];
    case RLW_OP_NOISE:
      return NOISE[*kind];
    case RLW_OP_SOFTMAX:
      return *kind != 0 ? "log" : NULL;
    default:
      return NULL;
  }
}
