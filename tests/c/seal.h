#ifndef RLW_TESTS_SEAL_H
#define RLW_TESTS_SEAL_H

#include <string.h>

#include "bundle/bundle.h"

// Gives changed bytes a valid header, so that they get past it. `size` is a multiple of 16.
static inline void seal_bundle(uint8_t *bytes, size_t size) {
  rlw_bundle_header header = {RLW_BUNDLE_MAGIC, RLW_BUNDLE_VERSION, (uint32_t)size, 0};
  header.checksum = rlw_checksum(bytes + sizeof header, size - sizeof header);
  memcpy(bytes, &header, sizeof header);
}

#endif
