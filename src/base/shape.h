#ifndef RLW_BASE_SHAPE_H
#define RLW_BASE_SHAPE_H

#include "rlwasm/types.h"

#define RLW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
// RLW_SHAPE(2, 3) is the shape [2, 3].
#define RLW_SHAPE(...) ((rlw_shape){RLW_COUNT(((uint32_t[]){__VA_ARGS__})), {__VA_ARGS__}})

static inline uint32_t rlw_min(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t rlw_max(uint32_t a, uint32_t b) { return a > b ? a : b; }
static inline uint32_t rlw_ceil_div(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
static inline uint32_t rlw_round_up(uint32_t a, uint32_t b) { return rlw_ceil_div(a, b) * b; }

// The product of dims[first] to dims[end - 1]. Stops growing once past UINT32_MAX.
uint64_t rlw_shape_product(const rlw_shape *shape, uint32_t first, uint32_t end);
static inline uint64_t rlw_shape_size(const rlw_shape *shape) {
  return rlw_shape_product(shape, 0, shape->rank);
}
// The size of the axis that is `back` places before the last, or 1 where there is none.
static inline uint32_t rlw_shape_back(const rlw_shape *shape, uint32_t back) {
  return back < shape->rank ? shape->dims[shape->rank - 1 - back] : 1;
}
bool rlw_shape_equal(const rlw_shape *a, const rlw_shape *b);
// Widens `shape` by NumPy's rule so that `other` broadcasts to it. False if they do not fit.
bool rlw_shape_broadcast(rlw_shape *shape, const rlw_shape *other);

typedef struct rlw_shape_name {
  char text[RLW_MAX_RANK * 12 + 3];
} rlw_shape_name;

// For messages: rlw_shape_text(&shape).text is "[2, 3]".
rlw_shape_name rlw_shape_text(const rlw_shape *shape);

#endif
