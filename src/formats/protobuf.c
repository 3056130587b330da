#include "formats/protobuf.h"

#include <string.h>

enum { MAX_FIELD_NUMBER = (1 << 29) - 1 };

static uint64_t give_up(rlw_pb *message) {
  message->size = 0;
  message->damaged = true;
  return 0;
}

static rlw_pb take(rlw_pb *message, uint64_t size) {
  if (message->damaged || size > message->size) {
    give_up(message);
    return *message;
  }
  const rlw_pb taken = {message->data, (size_t)size, false};
  message->data += size;
  message->size -= (size_t)size;
  return taken;
}

static uint64_t read_varint(rlw_pb *message) {
  uint64_t number = 0;
  for (uint32_t shift = 0; shift < 64 && message->size != 0; shift += 7) {
    const uint8_t byte = *message->data++;
    message->size--;
    number |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) {
      return number;
    }
  }
  return give_up(message);
}

uint64_t rlw_pb_number(rlw_pb *message, rlw_pb_wire wire) {
  if (wire == RLW_PB_VARINT) {
    return read_varint(message);
  }
  if (wire != RLW_PB_FIXED32 && wire != RLW_PB_FIXED64) {
    return give_up(message);
  }
  const rlw_pb bytes = take(message, wire == RLW_PB_FIXED32 ? 4 : 8);
  uint64_t number = 0;
  for (size_t i = 0; i < bytes.size; i++) {
    number |= (uint64_t)bytes.data[i] << (8 * i);
  }
  return number;
}

rlw_pb rlw_pb_delimited(rlw_pb *message) { return take(message, read_varint(message)); }

bool rlw_pb_next(rlw_pb *message, rlw_pb_field *field) {
  if (message->size == 0) {
    return false;
  }
  const uint64_t tag = read_varint(message);
  if (tag >> 3 == 0 || tag >> 3 > MAX_FIELD_NUMBER) {
    give_up(message);
    return false;
  }
  *field = (rlw_pb_field){(uint32_t)(tag >> 3), (rlw_pb_wire)(tag & 7), 0, *message};
  if (field->wire == RLW_PB_BYTES) {
    field->bytes = rlw_pb_delimited(message);
  } else {
    field->value = rlw_pb_number(message, field->wire);
    field->bytes.size -= message->size;
  }
  return !message->damaged;
}

float rlw_pb_float(uint64_t bits) {
  const uint32_t low = (uint32_t)bits;
  float number;
  memcpy(&number, &low, sizeof number);
  return number;
}
