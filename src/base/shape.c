#include "base/shape.h"

#include <string.h>

#include "base/error.h"

uint64_t rlw_shape_product(const rlw_shape *shape, uint32_t first, uint32_t end) {
  uint64_t product = 1;
  for (uint32_t axis = first; axis < end; axis++) {
    product *= shape->dims[axis];
    product = product > UINT32_MAX ? (uint64_t)UINT32_MAX + 1 : product;
  }
  return product;
}

bool rlw_shape_equal(const rlw_shape *a, const rlw_shape *b) {
  return a->rank == b->rank && memcmp(a->dims, b->dims, a->rank * sizeof a->dims[0]) == 0;
}

bool rlw_shape_broadcast(rlw_shape *shape, const rlw_shape *other) {
  rlw_shape joint = {.rank = rlw_max(shape->rank, other->rank)};
  for (uint32_t back = 0; back < joint.rank; back++) {
    const uint32_t a = rlw_shape_back(shape, back);
    const uint32_t b = rlw_shape_back(other, back);
    if (a != b && a != 1 && b != 1) {
      return false;
    }
    joint.dims[joint.rank - 1 - back] = a == 1 ? b : a;
  }
  *shape = joint;
  return true;
}

rlw_shape_name rlw_shape_text(const rlw_shape *shape) {
  rlw_shape_name name = {"["};
  size_t used = 1;
  for (uint32_t axis = 0; axis < rlw_min(shape->rank, RLW_MAX_RANK); axis++) {
    rlw_format(name.text + used, sizeof name.text - used, axis ? ", %u" : "%u", shape->dims[axis]);
    used = strlen(name.text);
  }
  name.text[used] = ']';
  return name;
}
