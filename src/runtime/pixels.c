// From 8-bit pixels to an image input: dropping channels, scaling and stacking frames.
#include "kernels/simd.h"
#include "runtime/agents.h"

enum { MAX_CHANNELS = 4 };

rlw_status rlw_agents_use_pixels(rlw_agents *agents, uint32_t index, uint32_t channels,
                                 uint8_t **pixels, rlw_error *error) {
  if (index >= agents->port_count) {
    return rlw_fail(error, RLW_BAD_ARGUMENT, "There is no input %u.", index);
  }
  rlw_port *port = &agents->ports[index];
  const rlw_input *input = port->input;
  const rlw_image *image = &input->image;
  if (channels == 0) {
    port->pixel_channels = 0;
    return RLW_OK;
  }
  if (image->frames == 0 || (image->frames > 1 && port->memory == NULL)) {
    return rlw_fail(error, RLW_BAD_OBSERVATION, "Input \"%s\" takes numbers here, not pixels%s.",
                    input->name, image->frames == 0 ? "" : ": run keeps no stack of frames");
  }
  if (image->divisor == 0) {
    return rlw_fail(error, RLW_BAD_OBSERVATION,
                    "The file does not say how the pixels of input \"%s\" were scaled. Load it "
                    "with the option pixels: { range: [0, 1] }, or whichever range it was trained "
                    "on.",
                    input->name);
  }
  if (channels == 2 || channels > MAX_CHANNELS || channels < image->channels) {
    return rlw_fail(error, RLW_BAD_OBSERVATION,
                    "Input \"%s\" needs pixels of %u channels, and these have %u.", input->name,
                    image->channels, channels);
  }
  if (port->pixels == NULL) {
    port->pixels = rlw_arena_alloc(&agents->arena, (uint64_t)agents->count * MAX_CHANNELS,
                                   (size_t)image->height * image->width);
  }
  if (port->pixels == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  port->pixel_channels = channels;
  *pixels = port->pixels;
  return RLW_OK;
}

RLW_INLINE v128_t load_bytes(const uint8_t *from) {
  const v128_t words = wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from));
  return wasm_f32x4_convert_i32x4(wasm_u32x4_extend_low_u16x8(words));
}

// Where the channels of one frame's pixels go, counted in elements.
typedef struct layout {
  size_t pixel_step, channel_step, frame_step;
} layout;

static layout layout_of(const rlw_image *image) {
  const size_t area = (size_t)image->height * image->width;
  return (image->flags & RLW_IMAGE_CHANNELS_FIRST) != 0
             ? (layout){1, area, area * image->channels}
             : (layout){(size_t)image->channels * image->frames, 1, image->channels};
}

static RLW_NOINLINE void write_frame(const rlw_port *port, const uint8_t *pixel, uint32_t frame,
                                     void *row) {
  const rlw_image *image = &port->input->image;
  const layout steps = layout_of(image);
  const uint32_t channels = image->channels;
  const uint32_t given = port->pixel_channels;
  const bool is_wide = port->input->type == RLW_F64;
  const bool is_luma = (image->flags & RLW_IMAGE_LUMA) != 0;
  const v128_t center = v_all(image->center);
  const v128_t divisor = v_all(image->divisor);
  const uint8_t *end = pixel + (size_t)image->height * image->width * given;
  for (size_t at = frame * steps.frame_step; pixel < end; pixel += given, at += steps.pixel_step) {
    v128_t bytes = load_bytes(pixel);
    if (channels == 1 && given > 1) {
      // Luma is rounded to a byte, as image libraries do; a mean is not, as in ML-Agents.
      const int luma = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
      bytes = v_all(is_luma ? (float)luma : (float)(pixel[0] + pixel[1] + pixel[2]) / 3);
    }
    const v128_t scaled = v_div(v_sub(bytes, center), divisor);
    if (!is_wide && steps.channel_step == 1) {
      v_store_some((float *)row + at, scaled, (int32_t)channels);
      continue;
    }
    float lanes[RLW_LANES];
    v_store(lanes, scaled);
    for (size_t channel = 0; channel < channels; channel++) {
      if (is_wide) {
        ((double *)row)[at + channel * steps.channel_step] = lanes[channel];
      } else {
        ((float *)row)[at + channel * steps.channel_step] = lanes[channel];
      }
    }
  }
}

void rlw_read_pixels(const rlw_port *port, uint32_t agent) {
  const rlw_image *image = &port->input->image;
  uint8_t *row = port->buffer + agent * port->row_bytes;
  uint32_t frame = image->frames - 1;
  if (port->memory != NULL) {
    // In either layout, moving everything down by one frame's step ages each frame.
    const uint8_t *last = port->memory + agent * port->memory_bytes;
    const size_t shift = layout_of(image).frame_step * rlw_type_bytes(port->input->type);
    memcpy(row, last + shift, port->row_bytes - shift);
    if (last[port->row_bytes] == 0 && (image->flags & RLW_IMAGE_REPEAT_FIRST) != 0) {
      frame = 0;
    }
  }
  const size_t pixel_bytes = (size_t)image->height * image->width * port->pixel_channels;
  for (; frame < image->frames; frame++) {
    write_frame(port, port->pixels + agent * pixel_bytes, frame, row);
  }
}

void rlw_remember_frames(const rlw_port *port, uint32_t agent) {
  uint8_t *last = port->memory + agent * port->memory_bytes;
  memcpy(last, port->buffer + agent * port->row_bytes, port->row_bytes);
  last[port->row_bytes] = 1;
}
