// What kernels are given, and the list of them.
//
// A value is [agents][size] floats with no padding. Every buffer is followed by at least one spare
// vector, so a kernel may read, and write in rising order, up to three floats past its end.
#ifndef RLW_KERNELS_KERNEL_H
#define RLW_KERNELS_KERNEL_H

#include "base/arena.h"
#include "base/shape.h"
#include "kernels/node.h"

enum {
  RLW_FAULT_INDEX = 1,
  RLW_FAULT_INTEGER = 2,
  RLW_FAULT_NAN_CHOICE = 4,
};

// Random numbers are a function of these two, the node and the element, and of nothing else.
typedef struct rlw_stream {
  uint64_t key, steps;
} rlw_stream;

// A block of agents on its way through a plan.
typedef struct rlw_frame {
  const rlw_node *nodes;
  void **data;                // by storage value: the first agent's numbers
  float *work;                // as many floats as the kernel asked for
  const rlw_stream *streams;  // NULL unless sampling
  uint32_t agents;
  uint32_t faults;
  uint32_t turn;  // counts blocks; it changes no result
} rlw_frame;

// What a node needs besides its arguments, worked out once at load.
typedef struct rlw_prepared {
  const void *data;
  uint64_t work_floats;
} rlw_prepared;

typedef void rlw_kernel(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out);
// RLW_OUT_OF_MEMORY, or RLW_BAD_GRAPH for weights that are not valid.
typedef rlw_status rlw_preparer(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                                rlw_prepared *prepared);

static inline const rlw_node *rlw_arg(const rlw_node *node, const rlw_node *nodes, uint32_t index) {
  return &nodes[node->args[index]];
}

static inline const void *rlw_arg_data(const rlw_node *node, const rlw_frame *frame,
                                       uint32_t index) {
  return frame->data[rlw_arg(node, frame->nodes, index)->storage];
}

rlw_kernel rlw_run_noise, rlw_run_view, rlw_run_concat, rlw_run_take, rlw_run_unary, rlw_run_binary,
    rlw_run_where, rlw_run_reduce, rlw_run_softmax, rlw_run_matmul, rlw_run_standardize,
    rlw_run_layer_norm, rlw_run_dense, rlw_run_dense_int16, rlw_run_conv, rlw_run_pool,
    rlw_run_features;
rlw_preparer rlw_prepare_view, rlw_prepare_elementwise, rlw_prepare_matmul, rlw_prepare_dense,
    rlw_prepare_dense_int16, rlw_prepare_conv;

// `out` may be `in`. Returns faults.
uint32_t rlw_map(const rlw_function *function, const float *in, float *out, uint32_t count);
// Reads no further than `count`.
bool rlw_all_finite(const float *x, uint32_t count);
uint64_t rlw_stream_key(uint64_t seed, uint32_t stream);

static inline uint32_t rlw_feature_width(uint32_t columns) {
  return ((columns & RLW_COLUMN_VALUE) != 0) + 2 * ((columns & RLW_COLUMN_QUANTILE) != 0) +
         ((columns & RLW_COLUMN_SQRT) != 0) + ((columns & RLW_COLUMN_Z_SCORE) != 0);
}

// The most that the squares of one output's 16-bit weights may add up to, and the most inputs.
#define RLW_INT16_MAX_SQUARES (1ULL << 32)
enum { RLW_INT16_MAX_DEPTH = 1 << 18 };

#endif
