// Reads a whole recording as a caller would, for the tests and the fuzz target.
#ifndef RLW_TESTS_READ_DEMO_H
#define RLW_TESTS_READ_DEMO_H

#include <stdlib.h>
#include <string.h>

#include "rlwasm/import/demo.h"

typedef struct demo_totals {
  uint32_t steps, dones;
  double rewards, observations;
} demo_totals;

// White pixels stand in for what a PNG decoder would give.
static rlw_status put_white_pixels(rlw_demo *demo, uint32_t index) {
  const rlw_demo_sensor *sensor = &demo->spec.sensors[index];
  const size_t area = sensor->size / sensor->shape.dims[sensor->channels_first ? 0 : 2];
  const size_t size = area * sensor->png_count * sensor->png_channels;
  uint8_t *pixels = malloc(size);
  if (pixels == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  memset(pixels, 255, size);
  for (uint32_t row = 0; row < demo->block.steps; row++) {
    rlw_demo_put_pixels(demo, index, row, pixels);
  }
  free(pixels);
  return RLW_OK;
}

static rlw_status add_block(rlw_demo *demo, demo_totals *totals) {
  const rlw_demo_block *block = &demo->block;
  for (uint32_t i = 0; i < demo->spec.sensor_count && block->steps != 0; i++) {
    if (demo->spec.sensors[i].png_count != 0 && put_white_pixels(demo, i) != RLW_OK) {
      return RLW_OUT_OF_MEMORY;
    }
    for (size_t at = 0; at < (size_t)block->steps * demo->spec.sensors[i].size; at++) {
      totals->observations += block->observations[i][at];
    }
  }
  for (uint32_t row = 0; row < block->steps; row++) {
    totals->rewards += block->rewards[row];
    totals->dones += block->dones[row];
  }
  totals->steps += block->steps;
  return RLW_OK;
}

// Feeds windows of `window` bytes, or more where the reader wants them, each in an allocation of
// its exact size.
static rlw_status read_demo(const uint8_t *data, size_t size, size_t window, uint32_t options,
                            demo_totals *totals) {
  rlw_demo *demo = NULL;
  rlw_error error;
  *totals = (demo_totals){0};
  rlw_status status = rlw_demo_open(size, options, &demo, &error);
  while (status == RLW_OK && demo->stage != RLW_DEMO_FINISHED) {
    const size_t left = size - demo->offset;
    const size_t offered = window < left ? window : left;
    const size_t count = offered > demo->wanted ? offered : demo->wanted;
    uint8_t *copy = malloc(count + (count == 0));
    if (copy == NULL) {
      status = RLW_OUT_OF_MEMORY;
      break;
    }
    status = rlw_demo_feed(demo, memcpy(copy, data + demo->offset, count), count, &error);
    status = status == RLW_OK ? add_block(demo, totals) : status;
    free(copy);
  }
  rlw_demo_close(demo);
  return status;
}

#endif
