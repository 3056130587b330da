#include "models/rescale.h"

#include <float.h>
#include <math.h>

#include "base/bounds.h"
#include "base/shape.h"
#include "builder/blocks.h"

enum { BRIGHTEST = 255 };

static rlw_bounds bounds_of(rlw_builder *builder, const rlw_part *part) {
  if (part->shape.rank > RLW_MAX_RANK || rlw_shape_size(&part->shape) > RLW_MAX_ELEMENTS) {
    rlw_builder_fail(builder, RLW_TOO_LARGE, "\"%s\" has more than %d axes or %d values.",
                     part->name, RLW_MAX_RANK, RLW_MAX_ELEMENTS);
    return (rlw_bounds){0};
  }
  const uint32_t count = part->low == NULL ? 0 : (uint32_t)rlw_shape_size(&part->shape);
  return (rlw_bounds){part->low, part->high, count};
}

// A box of [height, width, channels] from 0 to 1 or to 255 can take pixels.
static rlw_image image_of(const rlw_shape *shape, const rlw_bounds *bounds) {
  const uint32_t channels = rlw_shape_back(shape, 0);
  bool is_image = shape->rank == 3 && (channels == 1 || channels == 3) && bounds->count > 0 &&
                  (bounds->high[0] == 1 || bounds->high[0] == BRIGHTEST);
  for (uint32_t i = 0; is_image && i < bounds->count; i++) {
    is_image = bounds->low[i] == 0 && bounds->high[i] == bounds->high[0];
  }
  if (!is_image) {
    return (rlw_image){0};
  }
  const uint32_t flags = bounds->high[0] == BRIGHTEST ? RLW_IMAGE_BYTES : 0;
  return (rlw_image){
      shape->dims[0], shape->dims[1], channels, 1, flags, 0, (float)(BRIGHTEST / bounds->high[0])};
}

rlw_value rlw_add_normalized_input(rlw_builder *builder, const rlw_part *part) {
  const rlw_bounds bounds = bounds_of(builder, part);
  if (bounds.count == 0) {
    return rlw_add_input(
        builder, &(rlw_input){.name = part->name, .shape = part->shape, .kind = RLW_INTEGER});
  }
  float *limits = rlw_builder_alloc(builder, bounds.count, 2 * sizeof *limits);
  double *centers = rlw_builder_alloc(builder, bounds.count, sizeof *centers);
  double *scales = rlw_builder_alloc(builder, bounds.count, sizeof *scales);
  if (limits == NULL || centers == NULL || scales == NULL) {
    return RLW_NONE;
  }
  for (uint32_t i = 0; i < bounds.count; i++) {
    const double radius = rlw_bounds_radius(&bounds, i);
    limits[i] = (float)bounds.low[i];
    limits[bounds.count + i] = (float)bounds.high[i];
    centers[i] = bounds.low[i] + radius;
    scales[i] = radius >= DBL_MIN ? 1 / radius : 0;
  }
  const rlw_input input = {.name = part->name,
                           .shape = part->shape,
                           .low = limits,
                           .high = limits + bounds.count,
                           .image = image_of(&part->shape, &bounds)};
  const rlw_value x = rlw_add_input(builder, &input);
  if (!rlw_bounds_are_finite(&bounds)) {
    return x;
  }
  const rlw_value center = rlw_constant_f64(builder, part->shape, centers);
  return rlw_standardize(builder, x, center, rlw_constant_f64(builder, part->shape, scales), 1);
}

// clip(a * scale + center, least, most), where the declared bounds may also be infinite.
enum { SCALE, CENTER, LEAST, MOST, LOW, HIGH, ROWS };

static float finite_float(double x) { return (float)fmax(-FLT_MAX, fmin(x, FLT_MAX)); }

static rlw_value stretch(rlw_builder *builder, rlw_value x, const float *table, uint32_t size) {
  static const rlw_binary_kind STEPS[] = {RLW_MUL, RLW_ADD, RLW_MAX, RLW_MIN};
  x = rlw_flatten(builder, x);
  for (size_t row = SCALE; row <= MOST; row++) {
    x = rlw_binary(builder, STEPS[row], x, rlw_vector(builder, table + row * size, size));
  }
  return x;
}

void rlw_denormalize_action(rlw_builder *builder, const rlw_part *parts, uint32_t count,
                            rlw_action *action) {
  const uint32_t size =
      action->continuous == RLW_NONE ? 0 : rlw_size_of(builder, action->continuous);
  uint64_t total = 0;
  for (uint32_t i = 0; i < count; i++) {
    total += bounds_of(builder, &parts[i]).count;
  }
  if (total != size) {
    rlw_builder_fail(
        builder, RLW_MISMATCH,
        "The action space has %llu continuous values, but the policy gives %u. %s",
        (unsigned long long)total, size,
        action->problem != NULL ? action->problem : "Pass the space that it was trained on.");
  }
  float *table = rlw_builder_alloc(builder, size, ROWS * sizeof *table);
  if (table == NULL) {
    return;
  }
  float *column = table;
  for (uint32_t i = 0; i < count; i++) {
    const rlw_bounds bounds = bounds_of(builder, &parts[i]);
    const bool is_rescaled = rlw_bounds_are_finite(&bounds);
    for (uint32_t k = 0; k < bounds.count; k++, column++) {
      const double radius = rlw_bounds_radius(&bounds, k);
      const double low = is_rescaled ? bounds.low[k] : -INFINITY;
      const double high = is_rescaled ? bounds.high[k] : INFINITY;
      const float rows[ROWS] = {is_rescaled ? finite_float(radius) : 1,
                                is_rescaled ? finite_float(low + radius) : 0,
                                finite_float(low),
                                finite_float(high),
                                (float)low,
                                (float)high};
      for (size_t row = 0; row < ROWS; row++) {
        column[row * size] = rows[row];
      }
    }
  }
  action->continuous = stretch(builder, action->continuous, table, size);
  if (action->sampled_continuous != RLW_NONE) {
    action->sampled_continuous = stretch(builder, action->sampled_continuous, table, size);
  }
  action->low = table + (size_t)LOW * size;
  action->high = table + (size_t)HIGH * size;
}
