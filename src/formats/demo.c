// The frames of a recording, walked twice: to count the steps, then to decode them. The header's
// count cannot size the output, since it is 0 in a file that was never closed and wrong in one that
// was cut off.
#include <string.h>

#include "base/error.h"
#include "base/shape.h"
#include "formats/demo_reader.h"

// Holds any length prefix, and the whole of a trailer.
enum { LOOKAHEAD = RLW_DEMO_HEADER_BYTES };

// A step may leave out its action and mask, so their declared sizes need a bound of their own.
enum { FREE_ACTION_BYTES = 1 << 26, ACTION_BYTES_PER_FILE_BYTE = 256 };

typedef struct frame {
  uint64_t size;  // with its length prefix
  rlw_pb message;
  bool in_file, in_window;
} frame;

static uint32_t bytes_left(const rlw_demo_reader *reader) {
  return reader->file_size - reader->demo.offset;
}

static void seek(rlw_demo_reader *reader, uint32_t offset) {
  reader->demo.offset = offset;
  reader->demo.wanted = rlw_min(LOOKAHEAD, bytes_left(reader));
}

// `size` is within the file, but may reach past the window.
static void advance(rlw_demo_reader *reader, rlw_pb *window, uint64_t size) {
  const size_t taken = size < window->size ? (size_t)size : window->size;
  window->data += taken;
  window->size -= taken;
  seek(reader, reader->demo.offset + (uint32_t)size);
}

static inline frame peek_frame(const rlw_demo_reader *reader, rlw_pb window) {
  rlw_pb rest = window;
  const uint64_t length = rlw_pb_number(&rest, RLW_PB_VARINT);
  const uint64_t size = length + (window.size - rest.size);
  const bool in_file = !rest.damaged && length <= INT32_MAX && size <= bytes_left(reader);
  return (frame){size, {rest.data, (size_t)length, false}, in_file, size <= window.size};
}

static rlw_status ask_for(rlw_demo_reader *reader, const frame *next, rlw_error *error) {
  if (next->size > RLW_MAX_FILE_BYTES) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "The message at byte %u of the recording has %llu bytes. The limit is %d.",
                    reader->demo.offset, (unsigned long long)next->size, RLW_MAX_FILE_BYTES);
  }
  reader->demo.wanted = (uint32_t)next->size;
  return RLW_OK;
}

static rlw_status scan_header(rlw_demo_reader *reader, rlw_pb *window, rlw_error *error) {
  if (reader->demo.offset == 0) {
    memcpy(reader->header, window->data, RLW_DEMO_HEADER_BYTES);
    advance(reader, window, RLW_DEMO_HEADER_BYTES);
    return rlw_demo_read_metadata(reader, error);
  }
  const frame brain = peek_frame(reader, *window);
  if (!brain.in_file) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The recording is cut off in its brain parameters, before step 0. Copy or "
                    "record it again.");
  }
  if (!brain.in_window) {
    return ask_for(reader, &brain, error);
  }
  advance(reader, window, brain.size);
  reader->first_step_offset = reader->demo.offset;
  return rlw_demo_read_brain(reader, brain.message, error);
}

static rlw_status finish_scan(rlw_demo_reader *reader, rlw_error *error) {
  rlw_demo *demo = &reader->demo;
  const uint64_t action_bytes =
      4 * (demo->spec.continuous_size + demo->spec.branch_count) + demo->spec.mask_size;
  if (action_bytes * reader->next_step >
      FREE_ACTION_BYTES + (uint64_t)ACTION_BYTES_PER_FILE_BYTE * reader->file_size) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "The recording declares %llu bytes of actions and masks for each of %u steps, "
                    "over %d times its own size." RLW_DEMO_CURE,
                    (unsigned long long)action_bytes, reader->next_step,
                    ACTION_BYTES_PER_FILE_BYTE);
  }
  demo->file.steps = reader->next_step;
  demo->file.trailing_bytes = bytes_left(reader);
  demo->stage = RLW_DEMO_READING;
  reader->next_step = 0;
  seek(reader, reader->first_step_offset);
  return RLW_OK;
}

static rlw_status stop_at_cut(rlw_demo_reader *reader, rlw_error *error) {
  rlw_demo_file *file = &reader->demo.file;
  if ((reader->options & RLW_DEMO_PARTIAL) != 0 && reader->next_step != 0) {
    file->cut_off = true;
    return finish_scan(reader, error);
  }
  rlw_fail(error, RLW_BAD_FILE, "The recording is cut off at step %u", reader->next_step);
  if (file->number_steps != 0) {
    rlw_error_append(error, " of %d. Copy or record it again.", file->number_steps);
  } else {
    rlw_error_append(error, ", and its recorder was never closed.");
  }
  if (reader->next_step != 0) {
    rlw_error_append(error, " The option `partial` (--partial) keeps the %u steps before the cut.",
                     reader->next_step);
  }
  return RLW_BAD_FILE;
}

// Unity ends a file with its metadata again, without a length prefix.
static bool at_trailer(const rlw_demo_reader *reader, rlw_pb window) {
  const uint32_t size = reader->header[0];
  return bytes_left(reader) == size && size < RLW_DEMO_HEADER_BYTES &&
         memcmp(window.data, reader->header + 1, size) == 0;
}

static rlw_status scan_step(rlw_demo_reader *reader, rlw_pb *window, rlw_error *error) {
  const uint32_t promised = (uint32_t)reader->demo.file.number_steps;
  const bool ended = promised != 0 ? reader->next_step == promised
                                   : bytes_left(reader) == 0 || at_trailer(reader, *window);
  if (ended) {
    return reader->next_step != 0
               ? finish_scan(reader, error)
               : rlw_fail(error, RLW_BAD_FILE,
                          "The recording has no steps. Let the agent make decisions while the "
                          "Demonstration Recorder is on.");
  }
  const frame step = peek_frame(reader, *window);
  if (!step.in_file || at_trailer(reader, *window)) {
    return stop_at_cut(reader, error);
  }
  if (reader->next_step == 0) {
    if (!step.in_window) {
      return ask_for(reader, &step, error);
    }
    RLW_TRY(rlw_demo_find_sensors(reader, step.message, error));
  }
  if (step.message.size < rlw_max(reader->least_step_bytes, 1)) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "Step %u has %zu bytes, too few for the %u observation values that step 0 "
                    "declares." RLW_DEMO_CURE,
                    reader->next_step, step.message.size, reader->step_values);
  }
  advance(reader, window, step.size);
  reader->next_step++;
  return RLW_OK;
}

static rlw_status scan(rlw_demo_reader *reader, rlw_pb window, rlw_error *error) {
  while (reader->demo.stage == RLW_DEMO_SCANNING && window.size >= reader->demo.wanted) {
    RLW_TRY(reader->first_step_offset == 0 ? scan_header(reader, &window, error)
                                           : scan_step(reader, &window, error));
  }
  return RLW_OK;
}

static rlw_status read_block(rlw_demo_reader *reader, rlw_pb window, rlw_error *error) {
  rlw_demo *demo = &reader->demo;
  if (reader->block_capacity == 0) {
    RLW_TRY(rlw_demo_allocate_block(reader, error));
  }
  rlw_demo_clear_block(reader);
  while (demo->block.steps < reader->block_capacity && window.size >= demo->wanted) {
    const frame step = peek_frame(reader, window);
    if (!step.in_file) {
      return rlw_demo_fail_step(reader, error);
    }
    if (!step.in_window) {
      return ask_for(reader, &step, error);
    }
    RLW_TRY(rlw_demo_add_step(reader, step.message, error));
    advance(reader, &window, step.size);
    if (++reader->next_step == demo->file.steps) {
      demo->stage = RLW_DEMO_FINISHED;
      break;
    }
  }
  return RLW_OK;
}

rlw_status rlw_demo_open(uint64_t file_size, uint32_t options, rlw_demo **demo, rlw_error *error) {
  *demo = NULL;
  if (file_size > RLW_DEMO_MAX_FILE_BYTES) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "The recording has %llu bytes. The limit is %d: record shorter sessions.",
                    (unsigned long long)file_size, RLW_DEMO_MAX_FILE_BYTES);
  }
  if (file_size < RLW_DEMO_HEADER_BYTES) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The file has %llu bytes: it is cut off before step 0, or no ML-Agents "
                    "recording. Copy or record it again.",
                    (unsigned long long)file_size);
  }
  rlw_arena arena = {0};
  rlw_demo_reader *reader = rlw_arena_alloc(&arena, 1, sizeof *reader);
  if (reader == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  reader->arena = arena;
  reader->file_size = (uint32_t)file_size;
  reader->options = options;
  seek(reader, 0);
  *demo = &reader->demo;
  return RLW_OK;
}

rlw_status rlw_demo_feed(rlw_demo *demo, const uint8_t *data, size_t size, rlw_error *error) {
  rlw_demo_reader *reader = (rlw_demo_reader *)demo;
  if (demo->stage == RLW_DEMO_FINISHED || size < demo->wanted) {
    return rlw_fail(error, RLW_BAD_ARGUMENT,
                    "Feed a recording at least the bytes that it wants, until it is finished.");
  }
  const rlw_pb window = {data, size < bytes_left(reader) ? size : bytes_left(reader), false};
  return demo->stage == RLW_DEMO_SCANNING ? scan(reader, window, error)
                                          : read_block(reader, window, error);
}

void rlw_demo_close(rlw_demo *demo) {
  if (demo != NULL) {
    rlw_arena_free(&((rlw_demo_reader *)demo)->arena);
  }
}
