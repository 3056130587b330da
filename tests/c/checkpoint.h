// Imports a Stable-Baselines3 checkpoint whose parts lie end to end, so that C needs no zip or
// JSON. A part is a letter, a name ending in NUL, a 32-bit size and the bytes. The letter is w for
// weights, p for a pickle, s for a setting and n for the normalizer.
#ifndef RLW_TESTS_CHECKPOINT_H
#define RLW_TESTS_CHECKPOINT_H

#include <string.h>

#include "rlwasm/import/sb3.h"

enum { MAX_PARTS = 64 };

typedef struct checkpoint_parts {
  rlw_named_bytes weights[MAX_PARTS], pickles[MAX_PARTS];
  rlw_sb3_setting settings[MAX_PARTS];
  rlw_sb3_checkpoint checkpoint;
} checkpoint_parts;

// Ignores a last part that is cut off.
static inline void split_checkpoint(const uint8_t *data, size_t size, checkpoint_parts *parts) {
  rlw_sb3_checkpoint *out = &parts->checkpoint;
  *out = (rlw_sb3_checkpoint){
      .weights = parts->weights, .pickles = parts->pickles, .settings = parts->settings};
  for (int i = 0; i < MAX_PARTS && size != 0; i++) {
    uint32_t length;
    const uint8_t *name_end = memchr(data, 0, size);
    const size_t header =
        name_end != NULL ? (size_t)(name_end - data) + 1 + sizeof length : SIZE_MAX;
    if (header > size) {
      return;
    }
    memcpy(&length, data + header - sizeof length, sizeof length);
    if (length > size - header) {
      return;
    }
    const rlw_named_bytes part = {(const char *)data + 1, data + header, length};
    if (data[0] == 'w') {
      parts->weights[out->weight_count++] = part;
    } else if (data[0] == 'p') {
      parts->pickles[out->pickle_count++] = part;
    } else if (data[0] == 's' && length == sizeof(float)) {
      parts->settings[out->setting_count].name = part.name;
      memcpy(&parts->settings[out->setting_count++].number, part.data, length);
    } else if (data[0] == 'n') {
      out->normalizer = part.data;
      out->normalizer_size = length;
    }
    data += header + length;
    size -= header + length;
  }
}

#endif
