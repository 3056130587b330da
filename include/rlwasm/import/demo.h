// Reads a Unity ML-Agents recording (.demo) piece by piece, so that the file need not be in memory.
//
//   rlw_demo *demo;
//   rlw_demo_open(size, 0, &demo, &error);
//   while (demo->stage != RLW_DEMO_FINISHED) {
//     rlw_demo_feed(demo, file + demo->offset, size - demo->offset, &error);
//     // Use the demo->block.steps steps of demo->block.
//   }
//   rlw_demo_close(demo);
#ifndef RLWASM_IMPORT_DEMO_H
#define RLWASM_IMPORT_DEMO_H

#include "rlwasm/types.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  RLW_DEMO_MAX_FILE_BYTES = INT32_MAX,
  RLW_DEMO_MAX_SENSORS = 1024,
  RLW_DEMO_MAX_PLANES = 1024,      // colour planes in the PNGs of one observation
  RLW_DEMO_MAX_ACTIONS = 4096,     // continuous actions and discrete branches, each
  RLW_DEMO_MAX_CHOICES = 1 << 20,  // in all branches together
};

// An option of rlw_demo_open: keep the whole steps of a file that is cut off.
enum { RLW_DEMO_PARTIAL = 1 };

typedef enum rlw_demo_stage {
  RLW_DEMO_SCANNING = 0,  // counting steps; `spec` and `file.steps` are known once this is over
  RLW_DEMO_READING = 1,
  RLW_DEMO_FINISHED = 2,
} rlw_demo_stage;

typedef struct rlw_demo_sensor {
  const char *name;
  rlw_shape shape;  // a dimension may be 0
  uint32_t size;
  uint32_t dimension_properties[RLW_MAX_RANK];
  uint32_t type;            // 0 ordinary, 1 goal signal
  uint32_t channels_first;  // rank 3 only: [channels, height, width]
  uint32_t png_count;       // per step; 0 where the values are stored as floats
  uint32_t png_channels;    // of each PNG
  const int32_t *mapping;   // the channel of each PNG plane, or -1
  uint32_t mapping_size;    // 0 where the file has no mapping
} rlw_demo_sensor;

typedef struct rlw_demo_spec {
  const char *behavior_name;
  const rlw_demo_sensor *sensors;
  uint32_t sensor_count;
  uint32_t continuous_size;
  const int32_t *branches;
  uint32_t branch_count;
  uint32_t mask_size;  // the sum of the branches
  const char *const *descriptions;
  uint32_t description_count;
} rlw_demo_spec;

typedef struct rlw_demo_file {
  // What the header says.
  int32_t api_version;
  const char *name;
  int32_t number_steps;  // 0 if the recorder was never closed
  int32_t number_episodes;
  float mean_reward;
  // What the file holds.
  uint32_t steps;
  uint32_t flat;            // the step layout from before November 2019
  uint32_t legacy_actions;  // the first step has actions in the field from before hybrid actions
  uint32_t trailing_bytes;
  uint32_t cut_off;  // only with RLW_DEMO_PARTIAL
} rlw_demo_file;

// A PNG file within the bytes last fed.
typedef struct rlw_demo_png {
  const uint8_t *data;
  uint32_t size;
} rlw_demo_png;

// Consecutive steps, one row each, valid until the next rlw_demo_feed.
typedef struct rlw_demo_block {
  uint32_t first_step, steps;
  float **observations;  // per sensor; rlw_demo_put_pixels fills those that are PNGs
  rlw_demo_png **pngs;   // per sensor
  float *rewards;
  uint8_t *dones;
  uint8_t *interrupted;  // the episode reached its step limit
  int32_t *agent_ids;
  float *continuous;  // zeros where `has_action` is 0, as is `discrete`
  int32_t *discrete;
  uint8_t *has_action;
  uint8_t *masks;         // 1 forbids a choice
  uint32_t masked_steps;  // how many of the steps carry a mask
} rlw_demo_block;

// Read-only for the caller.
typedef struct rlw_demo {
  rlw_demo_stage stage;
  uint32_t offset, wanted;  // feed at least `wanted` bytes of the file from `offset`
  rlw_demo_spec spec;
  rlw_demo_file file;
  rlw_demo_block block;
} rlw_demo;

rlw_status rlw_demo_open(uint64_t file_size, uint32_t options, rlw_demo **demo, rlw_error *error);
// Takes what it can of the bytes from `demo->offset` on. After a failure, only close the reader.
rlw_status rlw_demo_feed(rlw_demo *demo, const uint8_t *data, size_t size, rlw_error *error);
// Makes an observation of the block from its decoded PNGs: end to end, each of them 8-bit
// [height, width, png_channels].
void rlw_demo_put_pixels(rlw_demo *demo, uint32_t sensor, uint32_t row, const uint8_t *pixels);
// Accepts NULL.
void rlw_demo_close(rlw_demo *demo);

#ifdef __cplusplus
}
#endif

#endif
