#include "kernels/conv.h"

#include "kernels/simd.h"

typedef struct conv {
  rlw_padded_image image;
  const rlw_winograd *winograd;  // if NULL, the rest applies
  rlw_panels panels;
  rlw_rows windows;  // of one padded image, without its address
  uint32_t padded_height, padded_line;
  bool is_padded;
} conv;

static rlw_status prepare_direct(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                                 conv *layer, uint64_t *work_floats) {
  const rlw_window *window = &((const rlw_conv_attributes *)node->attributes)->window;
  const rlw_node *weights = rlw_arg(node, nodes, 1);
  const uint32_t channels = weights->shape.dims[2];
  const uint32_t runs_per_row = window->dilation[1] == 1 ? 1 : window->size[1];
  const uint32_t runs = window->size[0] * runs_per_row;
  uint32_t *offsets = rlw_arena_alloc(arena, runs, sizeof *offsets);
  if (offsets == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  layer->padded_height = (uint32_t)(layer->image.top + layer->image.height) + window->pad_after[0];
  layer->padded_line =
      (uint32_t)(layer->image.left + layer->image.line) + window->pad_after[1] * channels;
  layer->is_padded = (int32_t)layer->padded_height != layer->image.height ||
                     (int32_t)layer->padded_line != layer->image.line;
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
  *work_floats = layer->is_padded ? (uint64_t)layer->padded_height * layer->padded_line : 0;
  const uint32_t width = weights->shape.dims[3];
  return rlw_panels_pack(&layer->panels, weights->size / width, width, weights->data,
                         rlw_arg(node, nodes, 2)->data, arena);
}

rlw_status rlw_prepare_conv(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                            rlw_prepared *prepared) {
  const rlw_window *window = &((const rlw_conv_attributes *)node->attributes)->window;
  const rlw_shape *image = &rlw_arg(node, nodes, 0)->shape;
  const uint32_t channels = rlw_shape_back(image, 0);
  conv *layer = rlw_arena_alloc(arena, 1, sizeof *layer);
  if (layer == NULL) {
    return RLW_OUT_OF_MEMORY;
  }
  prepared->data = layer;
  layer->image = (rlw_padded_image){
      (int32_t)rlw_shape_back(image, 2), (int32_t)(rlw_shape_back(image, 1) * channels),
      (int32_t)window->pad_before[0], (int32_t)(window->pad_before[1] * channels)};
  const rlw_status status =
      rlw_prepare_winograd(node, nodes, arena, &layer->winograd, &prepared->work_floats);
  return status != RLW_OK || layer->winograd != NULL
             ? status
             : prepare_direct(node, nodes, arena, layer, &prepared->work_floats);
}

static int32_t clamp(int32_t x, int32_t high) { return x < 0 ? 0 : x > high ? high : x; }

void rlw_copy_patch(const rlw_padded_image *geometry, const float *image, int32_t y, int32_t x,
                    int32_t height, int32_t line, float *patch) {
  y -= geometry->top;
  x -= geometry->left;
  const int32_t first = clamp(-x, line);
  const int32_t end = clamp(geometry->line - x, line);
  for (const int32_t last = y + height; y < last; y++, patch += line) {
    if (y < 0 || y >= geometry->height || end <= first) {
      v_fill(patch, 0, (size_t)line);
    } else {
      v_fill(patch, 0, (size_t)first);
      v_copy(patch + first, image + (y * geometry->line + x + first), (uint32_t)(end - first));
      v_fill(patch + end, 0, (size_t)(line - end));
    }
  }
}

void rlw_run_conv(const rlw_node *node, const void *prepared, rlw_frame *frame, float *out) {
  const conv *layer = prepared;
  const uint32_t rank = node->shape.rank;
  const uint32_t result_size = (uint32_t)rlw_shape_product(&node->shape, rank - 3, rank);
  const float *image = rlw_arg_data(node, frame, 0);
  const float *end = out + (size_t)frame->agents * node->size;
  for (; out < end;
       out += result_size, image += (ptrdiff_t)layer->image.height * layer->image.line) {
    if (layer->winograd != NULL) {
      rlw_run_winograd(layer->winograd, &layer->image, image, frame->work, out);
    } else {
      rlw_rows windows = layer->windows;
      windows.data = layer->is_padded ? frame->work : image;
      if (layer->is_padded) {
        rlw_copy_patch(&layer->image, image, 0, 0, (int32_t)layer->padded_height,
                       (int32_t)layer->padded_line, frame->work);
      }
      rlw_multiply(&layer->panels, &windows, out);
    }
    frame->faults |= rlw_map(node->attributes, out, out, result_size);
  }
}
