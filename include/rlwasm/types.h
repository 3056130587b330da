// Errors, shapes and the policy's contract: the types that running, building and importing share.
#ifndef RLWASM_TYPES_H
#define RLWASM_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The numbers are stable. JavaScript's `error.code` is the name without its prefix.
typedef enum rlw_status {
  RLW_OK = 0,
  RLW_BAD_ARGUMENT = 1,     // a call or an option is wrong
  RLW_BAD_FILE = 2,         // damaged, cut off, or not the kind of file expected
  RLW_UNSUPPORTED = 3,      // a valid file that uses something rlwasm does not run
  RLW_NEWER_FORMAT = 4,     // a bundle from a later release
  RLW_TOO_LARGE = 5,        // past a limit below
  RLW_OUT_OF_MEMORY = 6,    // an allocation failed
  RLW_BAD_GRAPH = 7,        // shapes or ops that do not fit together
  RLW_BAD_OBSERVATION = 8,  // a value that the policy cannot take
  RLW_NO_ACTION = 9,        // the graph runs, but its action is not known
  RLW_NEEDS_NORMALIZER = 10,
  RLW_MISSING_FILE = 11,
  RLW_MISMATCH = 12,  // two things that must describe the same task do not
  RLW_NUMERIC = 13,   // finite observations led to an overflow or an invalid index
} rlw_status;

// Every function that takes one accepts NULL, and leaves it alone on success.
typedef struct rlw_error {
  rlw_status status;
  char message[4092];
} rlw_error;

// Bytes that the caller owns and releases with `free`.
typedef struct rlw_bytes {
  uint8_t *data;
  size_t size;
} rlw_bytes;

enum {
  RLW_MAX_RANK = 8,
  RLW_MAX_NODES = 1 << 18,
  RLW_MAX_PORTS = 4096,             // inputs, outputs and metadata entries, each
  RLW_MAX_ELEMENTS = 1 << 26,       // in one tensor
  RLW_MAX_FILE_BYTES = 1 << 28,     // a file or a bundle, unzipped
  RLW_MAX_SCRATCH_BYTES = 1 << 26,  // working memory for one agent
  RLW_MAX_AGENTS = 1 << 20,
  RLW_MAX_CROWD_BYTES = 1 << 29,    // the inputs and results of all agents of a crowd
  RLW_MAX_EXACT_INTEGER = 1 << 24,  // integers travel as float32
};

// The shape for one agent, row-major. Rank 0 is a scalar; no dimension is 0.
typedef struct rlw_shape {
  uint32_t rank;
  uint32_t dims[RLW_MAX_RANK];
} rlw_shape;

// Names a tensor of a graph.
typedef uint32_t rlw_value;
enum { RLW_NONE = 0 };

// How numbers are stored. Computed values are always RLW_F32.
typedef enum rlw_type { RLW_F32 = 0, RLW_F64 = 1, RLW_I16 = 2 } rlw_type;

// What the numbers of an input or output mean.
typedef enum rlw_kind {
  RLW_REAL = 0,     // finite
  RLW_INTEGER = 1,  // whole, within RLW_MAX_EXACT_INTEGER
  RLW_BOOLEAN = 2,  // 0 or 1
  RLW_ONE_HOT = 3,  // real; JavaScript also takes the index in place of the vector
  RLW_FEATURE = 4,  // a quantile feature: NaN and infinities are allowed
} rlw_kind;

typedef enum rlw_role {
  RLW_OBSERVATION = 0,
  RLW_MASK = 1,    // 1 allows an action; all ones when left out
  RLW_UNUSED = 2,  // a dummy of the exporter; `fill` when left out
  RLW_STATE = 3,   // recurrent: zeros after a reset, then the previous step's `next`
} rlw_role;

enum {
  RLW_IMAGE_CHANNELS_FIRST = 1,  // the input is [channels, height, width]
  RLW_IMAGE_REPEAT_FIRST = 2,    // a reset fills the stack with the first frame, not with zeros
  RLW_IMAGE_LUMA = 4,            // grey is BT.601 luma, not the mean of R, G and B
  RLW_IMAGE_BYTES = 8,           // the trainer's own observation is uint8, in the input's layout
};

// How 8-bit pixels become an input: (byte - center) / divisor, frames joined oldest first.
typedef struct rlw_image {
  uint32_t height, width;
  uint32_t channels;  // of one frame: 1, 3 or 4
  uint32_t frames;    // 0 for an input that is no image
  uint32_t flags;
  float center;
  float divisor;  // 0 where the file does not say how pixels were scaled
} rlw_image;

// A zeroed struct with a name and a shape is a plain float32 observation.
typedef struct rlw_input {
  const char *name;
  rlw_shape shape;
  rlw_type type;  // RLW_F64 can only feed rlw_reshape, rlw_standardize and rlw_features
  rlw_kind kind;
  rlw_role role;
  float fill;
  const float *low, *high;  // the declared space, one per element, or both NULL
  rlw_image image;
  // Filled in by the library.
  uint32_t size;
  rlw_value value, next;
  const double *mean, *inverse_std;  // of the standardizer that reads it, or NULL
} rlw_input;

typedef struct rlw_output {
  const char *name;
  rlw_value value;
  rlw_kind kind;
  rlw_shape shape;
  uint32_t size;
} rlw_output;

// Either part may be RLW_NONE. With neither, `problem` says why and which option mends it.
typedef struct rlw_action {
  rlw_value continuous, discrete;
  // Used when sampling. RLW_NONE means the value above, which may itself hold rlw_noise.
  rlw_value sampled_continuous, sampled_discrete;
  const float *low, *high;   // one per continuous action, or both NULL
  const uint32_t *branches;  // choices per discrete action, or NULL
  const char *const *names;  // one per continuous, then per discrete action, or NULL
  const char *problem;
  // Filled in by the library.
  uint32_t continuous_size, discrete_size;
  uint32_t can_sample;
} rlw_action;

typedef struct rlw_metadata {
  const char *key, *text;
} rlw_metadata;

// Everything that a caller must know about a policy. Text is UTF-8.
typedef struct rlw_spec {
  const rlw_input *inputs;
  uint32_t input_count;
  const rlw_output *outputs;
  uint32_t output_count;
  const rlw_metadata *metadata;
  uint32_t metadata_count;
  const char *joined_name;  // the name for all observations end to end, or NULL
  rlw_action action;
} rlw_spec;

#ifdef __cplusplus
}
#endif

#endif
