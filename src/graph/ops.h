// The one table that describes each op.
#ifndef RLW_GRAPH_OPS_H
#define RLW_GRAPH_OPS_H

#include "kernels/kernel.h"

enum { RLW_VARIADIC = 255 };

// Sets the node's shape, which starts as that of its first argument, and where they are not the
// defaults its type and its cost per element. Returns what is wrong, or NULL.
typedef const char *rlw_shape_rule(rlw_node *node, const rlw_node *nodes);

typedef struct rlw_op_info {
  const char *name;
  uint8_t arg_count, attribute_bytes;
  rlw_shape_rule *infer;
  rlw_kernel *run;  // NULL for values that need no work
  rlw_preparer *prepare;
  bool has_parameters;  // every argument but the first is a constant
  bool packs;           // ... which `prepare` takes in, so that `run` never reads it
  uint8_t other_types;  // a bit for each rlw_type besides float32 that an argument may have
} rlw_op_info;

extern const rlw_op_info rlw_ops[RLW_OP_COUNT];

// The name of the node's activation or variant, or NULL.
const char *rlw_variant_name(const rlw_node *node);

#endif
