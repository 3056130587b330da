// What the parts of the .demo reader share.
#ifndef RLW_FORMATS_DEMO_READER_H
#define RLW_FORMATS_DEMO_READER_H

#include "base/arena.h"
#include "formats/demo_messages.h"
#include "rlwasm/import/demo.h"

// The end of a message about a file that is not what its recorder wrote.
#define RLW_DEMO_CURE " The recording is damaged: copy or record it again."

enum { RLW_DEMO_HEADER_BYTES = 33 };

typedef struct rlw_demo_reader {
  rlw_demo demo;  // first, so that the caller's pointer is the reader's
  rlw_arena arena;
  uint32_t file_size, options;
  uint8_t header[RLW_DEMO_HEADER_BYTES];
  uint32_t first_step_offset;  // 0 until the brain parameters are read
  uint32_t next_step;

  // The flat layout's cameras come first among the sensors, and its vector last.
  bool *grey_cameras;
  uint32_t camera_count;
  uint32_t flat_png_count;
  bool has_flat_vector;

  int32_t **plane_channels;   // per PNG sensor: its mapping, or the one implied
  uint32_t step_values;       // in all observations of one step
  uint32_t least_step_bytes;  // what a frame needs to hold them
  uint32_t block_capacity;
  float *legacy_action;
} rlw_demo_reader;

// demo_header.c
rlw_status rlw_demo_read_metadata(rlw_demo_reader *reader, rlw_error *error);
rlw_status rlw_demo_read_brain(rlw_demo_reader *reader, rlw_pb message, rlw_error *error);

// demo_sensors.c: takes the layout and the sensors from the first step.
rlw_status rlw_demo_find_sensors(rlw_demo_reader *reader, rlw_pb frame, rlw_error *error);

// demo_steps.c
rlw_status rlw_demo_allocate_block(rlw_demo_reader *reader, rlw_error *error);
void rlw_demo_clear_block(rlw_demo_reader *reader);
rlw_status rlw_demo_add_step(rlw_demo_reader *reader, rlw_pb frame, rlw_error *error);
// The error for a step whose messages do not parse.
rlw_status rlw_demo_fail_step(const rlw_demo_reader *reader, rlw_error *error);

// demo_images.c
// Works out how the PNGs of the first step fill `sensor`. One of rank 0 takes its shape from them.
rlw_status rlw_demo_plan_image(rlw_demo_reader *reader, rlw_demo_sensor *sensor, uint32_t index,
                               rlw_pb pngs, rlw_error *error);
// Lists the PNGs of sensor `index` in the block's next row, checking each against the plan.
rlw_status rlw_demo_add_pngs(rlw_demo_reader *reader, uint32_t index, rlw_pb pngs,
                             rlw_error *error);

#endif
