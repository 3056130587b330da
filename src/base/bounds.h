// Maps between the bounds of a box space and [-1, 1].
#ifndef RLW_BASE_BOUNDS_H
#define RLW_BASE_BOUNDS_H

#include "rlwasm/types.h"

typedef struct rlw_bounds {
  const double *low, *high;
  uint32_t count;
} rlw_bounds;

// A box with any infinite bound is left as it is, all of it and in both directions.
bool rlw_bounds_are_finite(const rlw_bounds *bounds);
// Halving first keeps the widest bounds from overflowing.
static inline double rlw_bounds_radius(const rlw_bounds *bounds, uint32_t index) {
  return bounds->high[index] / 2 - bounds->low[index] / 2;
}

// These work in place on `size` values, with one pair of bounds for each or one for all. Results
// are clipped; a NaN stays one. Equal bounds normalize to 0.
void rlw_bounds_normalize(const rlw_bounds *bounds, double *values, uint32_t size);
void rlw_bounds_denormalize(const rlw_bounds *bounds, double *values, uint32_t size);

#endif
