#ifndef RLW_RUNTIME_AGENTS_H
#define RLW_RUNTIME_AGENTS_H

#include "runtime/policy.h"

typedef struct rlw_port {
  const rlw_input *input;
  uint8_t *buffer;  // [count][row_bytes]
  size_t row_bytes;
  // What an agent remembers: `buffer` itself for recurrent state; for a frame stack, its last
  // input, followed by a word that is not zero once there is one.
  uint8_t *memory;
  size_t memory_bytes;
  uint8_t *pixels;
  uint32_t pixel_channels;  // 0 while the caller writes `buffer`
} rlw_port;

typedef enum rlw_result_kind {
  RLW_RESULT_FLOATS,
  RLW_RESULT_INTEGERS,
  RLW_RESULT_ACTION,
  RLW_RESULT_STATE,
} rlw_result_kind;

// A value that is copied out of scratch memory after each block.
typedef struct rlw_result {
  const rlw_node *node;
  rlw_result_kind kind;
  void *buffer;     // [count][size]
  rlw_port *state;  // takes the buffer's contents once the whole step has succeeded
} rlw_result;

struct rlw_agents {
  rlw_arena arena;
  const rlw_policy *policy;
  const rlw_plan *plan;
  rlw_mode mode;
  uint32_t count, block;
  rlw_frame frame;
  float *scratch;
  rlw_port *ports;
  rlw_result *results;
  uint32_t port_count, result_count;
  bool remembers;
  float *continuous;
  int32_t *discrete;
  rlw_stream *streams;
  size_t state_bytes;
};

// Writes one agent's input from its pixels and its frame stack, leaving the stack as it is.
void rlw_read_pixels(const rlw_port *port, uint32_t agent);
void rlw_remember_frames(const rlw_port *port, uint32_t agent);

#endif
