// Decodes the numbers of an ONNX tensor, in any of the ways that it can store them.
#include <math.h>
#include <string.h>

#include "base/shape.h"
#include "formats/onnx.h"

enum { FLOAT_DATA = 4, INT32_DATA = 5, INT64_DATA = 7, DOUBLE_DATA = 10 };

uint32_t rlw_onnx_type_size(rlw_onnx_type type) {
  static const uint8_t sizes[] = {
      [RLW_ONNX_FLOAT] = 4,   [RLW_ONNX_UINT8] = 1,  [RLW_ONNX_INT8] = 1,    [RLW_ONNX_UINT16] = 2,
      [RLW_ONNX_INT16] = 2,   [RLW_ONNX_INT32] = 4,  [RLW_ONNX_INT64] = 8,   [RLW_ONNX_BOOL] = 1,
      [RLW_ONNX_FLOAT16] = 2, [RLW_ONNX_DOUBLE] = 8, [RLW_ONNX_BFLOAT16] = 2};
  return (uint32_t)type < RLW_COUNT(sizes) ? sizes[type] : 0;
}

static float half_to_float(uint32_t bits) {
  const uint32_t magnitude = bits & 0x7FFF;
  // The product moves the exponent's bias from 15 to 127, subnormals included.
  float number = rlw_pb_float(magnitude << 13) * 0x1p112F;
  if (magnitude >= 0x7C00) {
    number = magnitude == 0x7C00 ? INFINITY : NAN;
  }
  return (bits & 0x8000) != 0 ? -number : number;
}

static double decode(rlw_onnx_type type, uint64_t bits) {
  double number;
  switch (type) {
    case RLW_ONNX_FLOAT:
      return rlw_pb_float(bits);
    case RLW_ONNX_FLOAT16:
      return half_to_float((uint32_t)bits);
    case RLW_ONNX_BFLOAT16:
      return rlw_pb_float(bits << 16);
    case RLW_ONNX_DOUBLE:
      memcpy(&number, &bits, sizeof number);
      return number;
    case RLW_ONNX_BOOL:
      return bits != 0;
    case RLW_ONNX_INT8:
      return (int8_t)bits;
    case RLW_ONNX_INT16:
      return (int16_t)bits;
    case RLW_ONNX_INT32:
      return (int32_t)bits;
    default:
      return (double)(int64_t)bits;
  }
}

static void store(double number, uint32_t at, float *numbers, float *remainders) {
  numbers[at] = (float)number;
  if (remainders != NULL) {
    remainders[at] = isfinite(numbers[at]) ? (float)(number - numbers[at]) : 0;
  }
}

static bool is_raw(const rlw_onnx_tensor *tensor) {
  return tensor->raw.size != 0 || tensor->file != NULL;
}

bool rlw_onnx_is_whole(const rlw_onnx_tensor *tensor) {
  const uint64_t count = rlw_shape_size(&tensor->shape);
  if (count > RLW_MAX_FILE_BYTES) {
    return false;
  }
  return is_raw(tensor) ? tensor->raw.size == count * rlw_onnx_type_size(tensor->type)
                        : tensor->message.size >= count;
}

static bool read_listed(const rlw_onnx_tensor *tensor, uint32_t count, float *numbers,
                        float *remainders) {
  uint32_t wanted = tensor->type == RLW_ONNX_INT64 ? INT64_DATA : INT32_DATA;
  rlw_pb_wire wire = RLW_PB_VARINT;
  if (tensor->type == RLW_ONNX_FLOAT) {
    wanted = FLOAT_DATA;
    wire = RLW_PB_FIXED32;
  } else if (tensor->type == RLW_ONNX_DOUBLE) {
    wanted = DOUBLE_DATA;
    wire = RLW_PB_FIXED64;
  }
  uint32_t at = 0;
  rlw_pb message = tensor->message;
  for (rlw_pb_field field; rlw_pb_next(&message, &field);) {
    while (field.number == wanted && field.bytes.size != 0) {
      const uint64_t bits = rlw_pb_number(&field.bytes, wire);
      if (at == count || field.bytes.damaged) {
        return false;
      }
      store(decode(tensor->type, bits), at++, numbers, remainders);
    }
  }
  return at == count;
}

bool rlw_onnx_read_numbers(const rlw_onnx_tensor *tensor, float *numbers, float *remainders) {
  const uint32_t count = (uint32_t)rlw_shape_size(&tensor->shape);
  if (!is_raw(tensor)) {
    return read_listed(tensor, count, numbers, remainders);
  }
  const uint32_t size = rlw_onnx_type_size(tensor->type);
  const uint8_t *bytes = tensor->raw.data;
  for (uint32_t at = 0; at < count; at++) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; i++) {
      bits |= (uint64_t)*bytes++ << (8 * i);
    }
    store(decode(tensor->type, bits), at, numbers, remainders);
  }
  return true;
}
