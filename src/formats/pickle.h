// Reads Python pickles of protocols 2 to 5 as inert data. A call is recorded, never made.
#ifndef RLW_FORMATS_PICKLE_H
#define RLW_FORMATS_PICKLE_H

#include "base/arena.h"
#include "formats/pickle_value.h"

enum {
  RLW_MAX_PICKLE_STEPS = 1 << 20,  // opcodes and container items; an array takes about twenty
  RLW_MAX_PICKLE_KEY = 255,        // bytes in a dict's key
};

// Reads the pickle at the start of `data`. The value lives in `arena` and points into `data`; it
// may contain itself. `used`, unless NULL, receives the pickle's length.
rlw_status rlw_pickle_read(rlw_arena *arena, const uint8_t *data, size_t size, const rlw_py **value,
                           size_t *used, rlw_error *error);

#endif
