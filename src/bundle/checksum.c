#include "bundle/bundle.h"
#include "kernels/simd.h"

#define PRIME_1 2654435761U
#define PRIME_2 2246822519U
#define PRIME_3 3266489917U

static uint32_t rotate(uint32_t x, int bits) { return (x << bits) | (x >> (32 - bits)); }

// A piece at a time, so that the host can swap in optimized code during a first, long file.
static RLW_NOINLINE void absorb(uint32_t *state, const uint8_t *at, const uint8_t *end) {
  uint32_t lanes[4] = {state[0], state[1], state[2], state[3]};
  for (; at < end; at += sizeof lanes) {
    RLW_UNROLL
    for (size_t i = 0; i < 4; i++) {
      uint32_t word = 0;
      memcpy(&word, at + i * sizeof word, sizeof word);
      lanes[i] = rotate(lanes[i] + word * PRIME_2, 13) * PRIME_1;
    }
  }
  memcpy(state, lanes, sizeof lanes);
}

uint32_t rlw_checksum(const uint8_t *bytes, size_t size) {
  const size_t piece = 1 << 16;
  uint32_t lanes[4] = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1};
  for (size_t done = 0; done < size; done += piece) {
    absorb(lanes, bytes + done, bytes + (size - done < piece ? size : done + piece));
  }
  uint32_t hash = rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) +
                  rotate(lanes[3], 18) + (uint32_t)size;
  hash = (hash ^ (hash >> 15)) * PRIME_2;
  hash = (hash ^ (hash >> 13)) * PRIME_3;
  return hash ^ (hash >> 16);
}
