// PNG observations: finding the PNGs, which the caller decodes, and making channels of them.
#include <string.h>

#include "base/error.h"
#include "base/shape.h"
#include "formats/demo_reader.h"

enum {
  PNG_WIDTH_AT = 16,
  PNG_HEIGHT_AT = 20,
  PNG_DEPTH_AT = 24,
  PNG_COLOUR_TYPE_AT = 25,
  PNG_SIGNATURE_BYTES = 8,
  PNG_CHUNK_OVERHEAD = 12,
  PNG_PREFIX_BYTES = 33,
  RGB = 3,
};

typedef struct image_size {
  uint32_t height, width, channels;
} image_size;

static uint32_t big_endian(const uint8_t *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// The length of the PNG that `bytes` start with, or 0 if there is no whole one.
static uint32_t png_length(rlw_pb bytes) {
  static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
  if (bytes.size < PNG_PREFIX_BYTES || memcmp(bytes.data, start, sizeof start - 1) != 0) {
    return 0;
  }
  for (uint64_t at = PNG_PREFIX_BYTES; at + PNG_CHUNK_OVERHEAD <= bytes.size;) {
    const uint8_t *type = bytes.data + at + 4;
    at += (uint64_t)big_endian(bytes.data + at) + PNG_CHUNK_OVERHEAD;
    // A second header would change the size after it has been checked.
    if (at > bytes.size || memcmp(type, "IHDR", 4) == 0) {
      return 0;
    }
    if (memcmp(type, "IEND", 4) == 0) {
      return (uint32_t)at;
    }
  }
  return 0;
}

static rlw_status take_png(const rlw_demo_reader *reader, uint32_t index, rlw_pb *pngs,
                           rlw_demo_png *png, image_size *size, rlw_error *error) {
  static const uint8_t channels_of_colour_type[] = {1, 0, 3, 0, 2, 0, 4};
  *png = (rlw_demo_png){pngs->data, png_length(*pngs)};
  if (png->size == 0) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "Observation %u of step %u is compressed, but is no whole PNG." RLW_DEMO_CURE,
                    index, reader->next_step);
  }
  const uint8_t colour_type = png->data[PNG_COLOUR_TYPE_AT];
  if (png->data[PNG_DEPTH_AT] != 8 || colour_type >= RLW_COUNT(channels_of_colour_type) ||
      channels_of_colour_type[colour_type] == 0) {
    return rlw_fail(error, RLW_UNSUPPORTED,
                    "Observation %u of step %u is a PNG of bit depth %d and colour type %d. Store "
                    "it as 8-bit RGB, as Unity does.",
                    index, reader->next_step, png->data[PNG_DEPTH_AT], colour_type);
  }
  *size = (image_size){big_endian(png->data + PNG_HEIGHT_AT), big_endian(png->data + PNG_WIDTH_AT),
                       channels_of_colour_type[colour_type]};
  pngs->data += png->size;
  pngs->size -= png->size;
  return RLW_OK;
}

static image_size size_of_sensor(const rlw_demo_sensor *sensor) {
  const uint32_t *dims = sensor->shape.dims;
  return sensor->channels_first ? (image_size){dims[1], dims[2], dims[0]}
                                : (image_size){dims[0], dims[1], dims[2]};
}

static bool fits(const rlw_demo_sensor *sensor, image_size png) {
  const image_size wanted = size_of_sensor(sensor);
  return sensor->shape.rank == 3 && png.height == wanted.height && png.width == wanted.width &&
         png.height != 0 && png.width != 0;
}

static rlw_status fail_size(const rlw_demo_reader *reader, const rlw_demo_sensor *sensor,
                            uint32_t index, image_size png, rlw_error *error) {
  return rlw_fail(error, RLW_BAD_FILE,
                  "Observation %u of step %u is a PNG of height %u, width %u and %u channels, "
                  "which does not fit its shape %s." RLW_DEMO_CURE,
                  index, reader->next_step, png.height, png.width, png.channels,
                  rlw_shape_text(&sensor->shape).text);
}

// Without a mapping, one channel is the mean of the first PNG's colours, and more are the first
// planes.
static int32_t implied_channel(const rlw_demo_sensor *sensor, uint32_t plane, uint32_t channels) {
  if (channels == 1) {
    return plane < (sensor->png_channels >= RGB ? RGB : 1) ? 0 : -1;
  }
  return plane < channels ? (int32_t)plane : -1;
}

static rlw_status map_planes(rlw_demo_reader *reader, const rlw_demo_sensor *sensor, uint32_t index,
                             rlw_error *error) {
  const uint32_t planes = sensor->png_count * sensor->png_channels;
  const uint32_t channels = size_of_sensor(sensor).channels;
  if (sensor->mapping_size != 0 && sensor->mapping_size != planes) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "Observation %u has a channel mapping of %u entries for %u PNG planes. Check "
                    "the sensor's compressed channel mapping.",
                    index, sensor->mapping_size, planes);
  }
  int32_t *targets = rlw_arena_alloc(&reader->arena, planes, sizeof *targets);
  if (targets == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  bool filled[RLW_DEMO_MAX_PLANES] = {0};
  uint32_t filled_count = 0;
  bool outside = false;
  for (uint32_t plane = 0; plane < planes; plane++) {
    const int32_t target = sensor->mapping_size != 0 ? sensor->mapping[plane]
                                                     : implied_channel(sensor, plane, channels);
    targets[plane] = target;
    if (target >= (int32_t)rlw_min(channels, planes)) {
      outside = true;
    } else if (target >= 0 && !filled[target]) {
      filled[target] = true;
      filled_count++;
    }
  }
  if (outside || filled_count != channels || channels == 0) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The %u PNG planes of observation %u do not map to exactly the %u channels of "
                    "its shape %s. Check the sensor's compressed channel mapping.",
                    planes, index, channels, rlw_shape_text(&sensor->shape).text);
  }
  reader->plane_channels[index] = targets;
  return RLW_OK;
}

rlw_status rlw_demo_plan_image(rlw_demo_reader *reader, rlw_demo_sensor *sensor, uint32_t index,
                               rlw_pb pngs, rlw_error *error) {
  rlw_demo_png png;
  image_size size = {0};
  do {
    RLW_TRY(take_png(reader, index, &pngs, &png, &size, error));
    sensor->png_count++;
  } while (pngs.size != 0);
  sensor->png_channels = size.channels;
  const uint64_t planes = (uint64_t)sensor->png_count * size.channels;
  const uint64_t pixels = (uint64_t)size.height * size.width;
  if (planes > RLW_DEMO_MAX_PLANES || pixels > RLW_MAX_ELEMENTS ||
      pixels * planes > RLW_MAX_ELEMENTS) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "Observation %u has %llu PNG planes of %u by %u pixels. The limits are %d "
                    "planes and %d values.",
                    index, (unsigned long long)planes, size.height, size.width, RLW_DEMO_MAX_PLANES,
                    RLW_MAX_ELEMENTS);
  }
  if (sensor->shape.rank == 0) {
    const bool grey =
        size.channels < RGB || (index < reader->camera_count && reader->grey_cameras[index]);
    sensor->shape = RLW_SHAPE(size.height, size.width, grey ? 1 : RGB);
  }
  // Nothing in the file states the axis order, but the PNG's own size usually settles it.
  if (!fits(sensor, size)) {
    sensor->channels_first = !sensor->channels_first;
  }
  if (!fits(sensor, size)) {
    return fail_size(reader, sensor, index, size, error);
  }
  return map_planes(reader, sensor, index, error);
}

rlw_status rlw_demo_add_pngs(rlw_demo_reader *reader, uint32_t index, rlw_pb pngs,
                             rlw_error *error) {
  const rlw_demo_sensor *sensor = &reader->demo.spec.sensors[index];
  const rlw_demo_block *block = &reader->demo.block;
  uint32_t count = 0;
  for (; pngs.size != 0 && count < sensor->png_count; count++) {
    rlw_demo_png *png = &block->pngs[index][block->steps * sensor->png_count + count];
    image_size size = {0};
    RLW_TRY(take_png(reader, index, &pngs, png, &size, error));
    if (!fits(sensor, size) || size.channels != sensor->png_channels) {
      return fail_size(reader, sensor, index, size, error);
    }
  }
  if (pngs.size != 0 || count != sensor->png_count) {
    return rlw_fail(
        error, RLW_BAD_FILE,
        "Observation %u of step %u does not have the %u PNGs that it has in step 0." RLW_DEMO_CURE,
        index, reader->next_step, sensor->png_count);
  }
  return RLW_OK;
}

void rlw_demo_put_pixels(rlw_demo *demo, uint32_t sensor, uint32_t row, const uint8_t *pixels) {
  const rlw_demo_sensor *source = &demo->spec.sensors[sensor];
  const int32_t *targets = ((const rlw_demo_reader *)demo)->plane_channels[sensor];
  const image_size size = size_of_sensor(source);
  const size_t area = (size_t)size.height * size.width;
  const size_t channel_stride = source->channels_first ? area : 1;
  const size_t pixel_stride = source->channels_first ? 1 : size.channels;
  const size_t png_channels = source->png_channels;
  float *values = demo->block.observations[sensor] + (size_t)row * source->size;

  // Bytes add up exactly in float32, so a channel's mean is rounded only once.
  uint16_t plane_counts[RLW_DEMO_MAX_PLANES] = {0};
  memset(values, 0, source->size * sizeof(float));
  for (size_t plane = 0; plane < source->png_count * png_channels; plane++) {
    if (targets[plane] < 0) {
      continue;
    }
    plane_counts[targets[plane]]++;
    const uint8_t *bytes =
        pixels + plane / png_channels * area * png_channels + plane % png_channels;
    float *sums = values + (size_t)targets[plane] * channel_stride;
    for (size_t i = 0; i < area; i++) {
      sums[i * pixel_stride] += (float)bytes[i * png_channels];
    }
  }
  for (size_t channel = 0; channel < size.channels; channel++) {
    const float divisor = 255.0F * (float)plane_counts[channel];
    float *sums = values + channel * channel_stride;
    for (size_t i = 0; i < area; i++) {
      sums[i * pixel_stride] /= divisor;
    }
  }
}
