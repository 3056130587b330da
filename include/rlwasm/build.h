// Builds a policy's graph and writes its bundle.
//
// Shapes are those of one agent; the engine adds the agent axis. The first failure sticks: later
// calls do nothing and return RLW_NONE, and rlw_builder_finish reports it. All arrays and text are
// copied. An op whose arguments are all constant is computed at once and is a constant too.
#ifndef RLWASM_BUILD_H
#define RLWASM_BUILD_H

#include "rlwasm/ops.h"
#include "rlwasm/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rlw_builder rlw_builder;

// NULL when out of memory. The functions below take that NULL as a builder that has failed.
rlw_builder *rlw_builder_create(void);
// A builder that holds a bundle's graph and contract, to extend, change or embed.
rlw_builder *rlw_builder_open(const void *bundle, size_t size);
void rlw_builder_destroy(rlw_builder *builder);

// NULL while nothing has failed.
const rlw_error *rlw_builder_error(const rlw_builder *builder);
// The contract so far, valid until the next change.
const rlw_spec *rlw_builder_spec(const rlw_builder *builder);

enum {
  RLW_FINISH_UNFUSED = 1,  // keep the ops as they were added
  RLW_FINISH_INT16 = 2,    // store dense weights in 16 bits
};

// Fuses ops, drops what no output or action needs, and writes the bundle. Call it once.
rlw_status rlw_builder_finish(rlw_builder *builder, uint32_t flags, rlw_bytes *bundle,
                              rlw_error *error);

// ---- The contract

rlw_value rlw_add_input(rlw_builder *builder, const rlw_input *input);
// Makes `input` recurrent state, whose value at the following step is `next`.
void rlw_set_state(rlw_builder *builder, rlw_value input, rlw_value next);
// For an input that turns out to be a mask, or unused and then `fill` when left out.
void rlw_set_role(rlw_builder *builder, rlw_value input, rlw_role role, float fill);
void rlw_set_image(rlw_builder *builder, rlw_value input, const rlw_image *image);
void rlw_add_output(rlw_builder *builder, const char *name, rlw_value value, rlw_kind kind);
void rlw_set_action(rlw_builder *builder, const rlw_action *action);
// Replaces the text of a key that is there already.
void rlw_set_metadata(rlw_builder *builder, const char *key, const char *text);
void rlw_set_joined_name(rlw_builder *builder, const char *name);

// Copies `part`'s graph in and returns its action in `builder`'s values. `inputs` has one entry
// for each input of `part`: a value of the same size to stand for it, or RLW_NONE to declare it
// anew, recurrent state included. `outputs`, unless NULL, receives one value for each output.
// Outputs, metadata and the action are not declared; the action's arrays remain `part`'s.
rlw_action rlw_embed(rlw_builder *builder, const rlw_builder *part, const rlw_value *inputs,
                     rlw_value *outputs);

// ---- Values

rlw_value rlw_constant(rlw_builder *builder, rlw_shape shape, const float *data);
// For the statistics of rlw_standardize.
rlw_value rlw_constant_f64(rlw_builder *builder, rlw_shape shape, const double *data);
rlw_value rlw_scalar(rlw_builder *builder, float number);
rlw_value rlw_noise(rlw_builder *builder, rlw_noise_kind kind, rlw_shape shape);

// A scalar's shape for RLW_NONE.
rlw_shape rlw_shape_of(const rlw_builder *builder, rlw_value value);
uint32_t rlw_size_of(const rlw_builder *builder, rlw_value value);
// The numbers of a float32 constant, valid as long as the builder; NULL for any other value.
const float *rlw_constant_data(const rlw_builder *builder, rlw_value value);

// ---- Moving data

// Free at run time.
rlw_value rlw_reshape(rlw_builder *builder, rlw_value x, rlw_shape shape);
// Axis i of the result is axis order[i] of x.
rlw_value rlw_transpose(rlw_builder *builder, rlw_value x, const uint32_t *order);
// `count` entries along `axis`, from `start`, `step` apart. The step may be negative.
rlw_value rlw_slice(rlw_builder *builder, rlw_value x, uint32_t axis, uint32_t start,
                    uint32_t count, int32_t step);
rlw_value rlw_broadcast(rlw_builder *builder, rlw_value x, rlw_shape shape);
rlw_value rlw_concat(rlw_builder *builder, const rlw_value *parts, uint32_t count, uint32_t axis);
// NumPy's `take`. An index outside 0 to dims[axis] - 1 fails the step.
rlw_value rlw_take(rlw_builder *builder, rlw_value x, rlw_value indices, uint32_t axis);

// ---- Arithmetic. Arguments broadcast as in NumPy.

rlw_value rlw_unary(rlw_builder *builder, rlw_value x, rlw_function function);
rlw_value rlw_binary(rlw_builder *builder, rlw_binary_kind kind, rlw_value x, rlw_value y);
rlw_value rlw_where(rlw_builder *builder, rlw_value condition, rlw_value x, rlw_value y);
// The reduced axis stays, with size 1.
rlw_value rlw_reduce(rlw_builder *builder, rlw_reduce_kind kind, rlw_value x, uint32_t axis);
// Over the last axis.
rlw_value rlw_softmax(rlw_builder *builder, rlw_value x, bool log);
// [..., m, k] times [..., k, n], both of rank 2 or more.
rlw_value rlw_matmul(rlw_builder *builder, rlw_value x, rlw_value y);

// ---- Layers. Weights and statistics are constants; a bias may be RLW_NONE.

// clip((x - mean) * inverse_std, -limit, limit), with statistics of x's size, computed in float64
// if they are float64. Pass INFINITY for no limit.
rlw_value rlw_standardize(rlw_builder *builder, rlw_value x, rlw_value mean, rlw_value inverse_std,
                          float limit);
// (x - mean) / sqrt(variance + epsilon) over the last axis.
rlw_value rlw_layer_norm(rlw_builder *builder, rlw_value x, float epsilon);
// [..., in] times weights [in, out]. A following rlw_unary is fused in.
rlw_value rlw_dense(rlw_builder *builder, rlw_value x, rlw_value weights, rlw_value bias);
// [..., height, width, in] with weights [rows, columns, in, out], padded with zeros.
rlw_value rlw_conv(rlw_builder *builder, rlw_value x, rlw_value weights, rlw_value bias,
                   rlw_window window);
// Over [..., height, width, channels]. Padding takes no part in the result.
rlw_value rlw_pool(rlw_builder *builder, rlw_pool_kind kind, rlw_value x, rlw_window window);

typedef struct rlw_feature {
  rlw_value x;              // one value, or one for each candidate
  uint32_t columns;         // RLW_COLUMN_ flags
  const float *boundaries;  // sorted
  uint32_t boundary_count;
  float log_offset, mean, deviation;
} rlw_feature;

// Joins the features' columns: [width], or [candidates, width] if any has several values.
rlw_value rlw_features(rlw_builder *builder, const rlw_feature *features, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
