// Makes tensors, from stored numbers and from graph values, and changes their layout.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/onnx/lowering.h"

// Each constant lets the builder compute eight times its size from it.
enum { WORK_PER_NUMBER = 10 * sizeof(float) };

bool onnx_is_real(rlw_onnx_type type) {
  return type == RLW_ONNX_FLOAT || type == RLW_ONNX_DOUBLE || type == RLW_ONNX_FLOAT16 ||
         type == RLW_ONNX_BFLOAT16;
}

bool onnx_is_empty(const onnx_tensor *tensor) {
  for (uint32_t axis = 0; axis < tensor->shape.rank; axis++) {
    if (tensor->shape.dims[axis] == 0) {
      return true;
    }
  }
  return false;
}

onnx_tensor onnx_tensor_of(rlw_builder *builder, rlw_onnx_type type, rlw_value value) {
  onnx_tensor tensor = {.type = type, .shape = rlw_shape_of(builder, value), .value = value};
  const float *numbers = onnx_is_real(type) ? NULL : rlw_constant_data(builder, value);
  for (uint32_t i = numbers != NULL ? rlw_size_of(builder, value) : 0; i-- > 0;) {
    tensor.rounded |= fabsf(numbers[i]) >= RLW_MAX_EXACT_INTEGER;
  }
  return tensor;
}

static void attach_file(const onnx_import *import, rlw_onnx_tensor *stored) {
  for (uint32_t i = 0; i < import->options->file_count; i++) {
    const rlw_onnx_file *file = &import->options->files[i];
    if (strcmp(file->name, stored->file) != 0) {
      continue;
    }
    const uint64_t size = rlw_shape_size(&stored->shape) * rlw_onnx_type_size(stored->type);
    if (stored->offset + size > file->size) {
      rlw_builder_fail(import->builder, RLW_BAD_FILE,
                       "\"%s\" is cut off, or belongs to another model: it ends before the weights "
                       "\"%s\". Copy it again from the export.",
                       file->name, stored->name);
    } else {
      stored->raw = (rlw_pb){file->data + stored->offset, (size_t)size, false};
    }
    return;
  }
  rlw_builder_fail(import->builder, RLW_MISSING_FILE,
                   "This ONNX model keeps its weights in \"%s\". Put that file beside the model, "
                   "or pass it in the `files` option.",
                   stored->file);
}

static rlw_value fail_damaged(rlw_builder *builder, const rlw_onnx_tensor *stored) {
  return rlw_builder_fail(builder, RLW_BAD_FILE,
                          "The numbers of the ONNX tensor \"%s\" do not fit its shape. Export the "
                          "model again.",
                          stored->name);
}

static onnx_tensor decode(rlw_builder *builder, const rlw_onnx_tensor *stored) {
  const size_t count = (size_t)rlw_shape_size(&stored->shape);
  const bool wide = stored->type == RLW_ONNX_DOUBLE;
  float *numbers = malloc(count * sizeof(float) * (wide ? 2 : 1));
  if (numbers == NULL) {
    rlw_builder_fail(builder, RLW_OUT_OF_MEMORY, "Out of memory while reading ONNX weights.");
    return (onnx_tensor){0};
  }
  const bool read = rlw_onnx_read_numbers(stored, numbers, wide ? numbers + count : NULL);
  onnx_tensor tensor = onnx_tensor_of(
      builder, stored->type,
      read ? rlw_constant(builder, stored->shape, numbers) : fail_damaged(builder, stored));
  if (wide && read) {
    tensor.remainder = rlw_constant(builder, stored->shape, numbers + count);
  }
  free(numbers);
  return tensor;
}

onnx_tensor onnx_load(onnx_import *import, const rlw_onnx_tensor *stored) {
  rlw_builder *builder = import->builder;
  rlw_onnx_tensor whole = *stored;
  const onnx_tensor empty = {.type = stored->type, .shape = stored->shape};
  if (rlw_onnx_type_size(stored->type) == 0) {
    char why[32];
    rlw_format(why, sizeof why, "the data type %u", (uint32_t)stored->type);
    onnx_list_refusal(import, "Tensor", stored->name, why);
    return (onnx_tensor){.refused = true};
  }
  if (onnx_is_empty(&empty)) {
    return empty;
  }
  if (stored->file != NULL) {
    onnx_spend(import, import->options->file_count);
    attach_file(import, &whole);
  }
  if (!rlw_onnx_is_whole(&whole)) {
    fail_damaged(builder, stored);
  }
  if (!onnx_spend(import, rlw_shape_size(&stored->shape) * WORK_PER_NUMBER)) {
    return (onnx_tensor){0};
  }
  if (stored->type == RLW_ONNX_FLOAT && whole.raw.size != 0) {
    const void *numbers = whole.raw.data;
    return onnx_tensor_of(builder, stored->type, rlw_constant(builder, stored->shape, numbers));
  }
  return decode(builder, &whole);
}

onnx_tensor onnx_view(rlw_builder *builder, const onnx_tensor *tensor, rlw_shape shape) {
  onnx_tensor view = *tensor;
  if (rlw_shape_equal(&shape, &tensor->shape)) {
    return view;
  }
  view.shape = shape;
  view.channels_last = RLW_NONE;
  if (!onnx_is_empty(tensor) || !onnx_is_empty(&view)) {
    view.value = rlw_reshape(builder, tensor->value, shape);
  }
  if (view.remainder != RLW_NONE) {
    view.remainder = rlw_reshape(builder, view.remainder, shape);
  }
  return view;
}

rlw_value onnx_with(rlw_builder *builder, rlw_binary_kind kind, rlw_value x, float number) {
  return rlw_binary(builder, kind, x, rlw_scalar(builder, number));
}

rlw_value onnx_to_integer(rlw_builder *builder, rlw_value x, rlw_onnx_type type) {
  x = rlw_apply(builder, RLW_EXACT_INTEGER, x);
  if (rlw_onnx_type_size(type) > 2) {
    return x;
  }
  const float span = rlw_onnx_type_size(type) == 1 ? 256 : 65536;
  const bool is_signed = type == RLW_ONNX_INT8 || type == RLW_ONNX_INT16;
  const rlw_value turns =
      rlw_unary(builder, x, (rlw_function){RLW_AFFINE, 1 / span, is_signed ? 0.5F : 0});
  const rlw_value excess = onnx_with(builder, RLW_MUL, rlw_apply(builder, RLW_FLOOR, turns), span);
  return rlw_binary(builder, RLW_SUB, x, excess);
}

// Adding a larger number and taking it away again drops the low bits.
static rlw_value drop_bits(rlw_builder *builder, rlw_value x, rlw_value larger) {
  return rlw_binary(builder, RLW_SUB, larger, rlw_binary(builder, RLW_SUB, larger, x));
}

rlw_value onnx_settled(rlw_builder *builder, const onnx_tensor *tensor) {
  const rlw_value x = tensor->value;
  if (!tensor->narrowed) {
    return x;
  }
  const rlw_value size = rlw_apply(builder, RLW_ABS, x);
  const rlw_value normal = drop_bits(builder, x, onnx_with(builder, RLW_MUL, x, 0x1p13F + 1));
  const rlw_value subnormal = drop_bits(builder, x, rlw_scalar(builder, 0.75F));
  const rlw_value finite =
      rlw_where(builder, onnx_with(builder, RLW_LESS, size, 0x1p-14F), subnormal, normal);
  return rlw_where(builder, onnx_with(builder, RLW_LESS, size, 65520), finite,
                   onnx_with(builder, RLW_MUL, x, INFINITY));
}

float *onnx_numbers(onnx_call *call, uint64_t count) {
  onnx_spend(call->scope->import, count * WORK_PER_NUMBER);
  return rlw_builder_alloc(call->builder, count, sizeof(float));
}

rlw_value onnx_range(onnx_call *call, double first, double step, uint32_t count) {
  float *numbers = onnx_numbers(call, count);
  for (uint32_t i = 0; i < count && numbers != NULL; i++) {
    numbers[i] = (float)(first + i * step);
  }
  return rlw_vector(call->builder, numbers, count);
}

rlw_value onnx_drop_axis(rlw_builder *builder, rlw_value x, uint32_t axis) {
  rlw_shape shape = rlw_shape_of(builder, x);
  if (axis < shape.rank) {
    for (shape.rank--; axis < shape.rank; axis++) {
      shape.dims[axis] = shape.dims[axis + 1];
    }
  }
  return rlw_reshape(builder, x, shape);
}

rlw_value onnx_move_axis(rlw_builder *builder, rlw_value x, uint32_t from, uint32_t to) {
  uint32_t order[RLW_MAX_RANK];
  for (uint32_t axis = 0, source = 0; axis < RLW_MAX_RANK; axis++) {
    source += source == from;
    order[axis] = axis == to ? from : source++;
  }
  return from == to ? x : rlw_transpose(builder, x, order);
}

rlw_value onnx_channels_last(rlw_builder *builder, const onnx_tensor *tensor, uint32_t rank) {
  if (tensor->channels_last != RLW_NONE && tensor->shape.rank == rank) {
    return tensor->channels_last;
  }
  rlw_shape widened = {.rank = rank};
  for (uint32_t axis = 0; axis < rank; axis++) {
    widened.dims[axis] = rlw_shape_back(&tensor->shape, rank - 1 - axis);
  }
  return onnx_move_axis(builder, rlw_reshape(builder, tensor->value, widened), 1, rank - 1);
}

rlw_value onnx_give_channels_last(onnx_call *call, rlw_value x) {
  rlw_builder *builder = call->builder;
  const uint32_t rank = rlw_shape_of(builder, x).rank;
  // The builder drops this transposition unless some op needs channels first.
  const rlw_value value = rank > 2 ? onnx_move_axis(builder, x, rank - 1, 1) : x;
  call->out[0] = onnx_tensor_of(builder, call->out[0].type, value);
  call->out[0].channels_last = rank > 2 ? x : RLW_NONE;
  return RLW_NONE;
}

rlw_value onnx_pad_axis(rlw_builder *builder, rlw_value x, uint32_t axis, uint32_t before,
                        uint32_t after, rlw_value fill) {
  rlw_shape shape = rlw_shape_of(builder, x);
  rlw_value parts[3];
  uint32_t count = 0;
  if (before != 0) {
    shape.dims[axis] = before;
    parts[count++] = rlw_broadcast(builder, fill, shape);
  }
  parts[count++] = x;
  if (after != 0) {
    shape.dims[axis] = after;
    parts[count++] = rlw_broadcast(builder, fill, shape);
  }
  return count == 1 ? x : rlw_concat(builder, parts, count, axis);
}

rlw_value onnx_give_choice(onnx_call *call, rlw_value x, uint32_t options) {
  const uint32_t count = rlw_size_of(call->builder, x);
  if (options > RLW_MAX_EXACT_INTEGER) {
    return onnx_refuse(call, "an integer of 2^24 or more");
  }
  uint32_t *choices = onnx_allocate(call->scope->import, count, sizeof *choices);
  for (uint32_t i = 0; i < count && choices != NULL; i++) {
    choices[i] = options;
  }
  call->out[0] = onnx_tensor_of(call->builder, RLW_ONNX_INT64, x);
  call->out[0].choices = choices;
  return RLW_NONE;
}
