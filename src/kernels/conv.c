// Convolution in NHWC, where each row of a window is one run of memory.
#include "kernels/multiply.h"
#include "kernels/simd.h"

typedef struct conv {
  rlw_panels panels;
  rlw_rows windows;                                   // of one padded image, without its address
  uint32_t height, line, padded_height, padded_line;  // lines count floats
  uint32_t top, left;
  bool is_padded;
} conv;

rlw_status rlw_prepare_conv(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                            rlw_prepared *prepared) {
  const rlw_window *window = &((const rlw_conv_attributes *)node->attributes)->window;
  const rlw_shape *image = &rlw_arg(node, nodes, 0)->shape;
  const rlw_node *weights = rlw_arg(node, nodes, 1);
  const uint32_t channels = rlw_shape_back(image, 0);
  const uint32_t runs_per_row = window->dilation[1] == 1 ? 1 : window->size[1];
  const uint32_t runs = window->size[0] * runs_per_row;
  conv *layer = rlw_arena_alloc(arena, 1, sizeof *layer);
  uint32_t *offsets = rlw_arena_alloc(arena, runs, sizeof *offsets);
  if (layer == NULL || offsets == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  layer->height = rlw_shape_back(image, 2);
  layer->line = rlw_shape_back(image, 1) * channels;
  layer->top = window->pad_before[0];
  layer->left = window->pad_before[1] * channels;
  layer->padded_height = layer->top + layer->height + window->pad_after[0];
  layer->padded_line = layer->left + layer->line + window->pad_after[1] * channels;
  layer->is_padded = layer->padded_height != layer->height || layer->padded_line != layer->line;
  for (uint32_t run = 0; run < runs; run++) {
    offsets[run] = run / runs_per_row * window->dilation[0] * layer->padded_line +
                   run % runs_per_row * window->dilation[1] * channels;
  }
  const uint32_t per_line = rlw_shape_back(&node->shape, 1);
  layer->windows = (rlw_rows){.count = rlw_shape_back(&node->shape, 2) * per_line,
                              .per_line = per_line,
                              .step = window->stride[1] * channels,
                              .line_step = window->stride[0] * layer->padded_line,
                              .runs = runs,
                              .run_offsets = offsets};
  *prepared = (rlw_prepared){
      layer, layer->is_padded ? (uint64_t)layer->padded_height * layer->padded_line : 0};
  const uint32_t width = weights->shape.dims[3];
  return rlw_panels_pack(&layer->panels, weights->size / width, width, weights->data,
                         rlw_arg(node, nodes, 2)->data, arena);
}

static void fill_zeros(float *to, uint32_t count) {
  for (uint32_t i = 0; i < count; i += RLW_LANES) {
    v_store(to + i, v_all(0));
  }
}

static const float *pad(const conv *layer, const float *image, float *padded) {
  for (uint32_t y = 0; y < layer->padded_height; y++) {
    float *line = padded + (size_t)y * layer->padded_line;
    if (y < layer->top || y >= layer->top + layer->height) {
      fill_zeros(line, layer->padded_line);
    } else {
      fill_zeros(line, layer->left);
      v_copy(line + layer->left, image + (size_t)(y - layer->top) * layer->line, layer->line);
      fill_zeros(line + layer->left + layer->line, layer->padded_line - layer->left - layer->line);
    }
  }
  return padded;
}

void rlw_run_conv(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const conv *layer = prepared;
  const uint32_t result_size = layer->windows.count * layer->panels.width;
  const float *image = rlw_arg_data(node, frame, 0);
  const float *end = out + (size_t)frame->agents * node->size;
  for (; out < end; out += result_size, image += (size_t)layer->height * layer->line) {
    rlw_rows windows = layer->windows;
    windows.data = layer->is_padded ? pad(layer, image, frame->work) : image;
    rlw_multiply(&layer->panels, &windows, out);
    frame->faults |= rlw_map(node->attributes, out, out, result_size);
  }
}
