// Reads the Protocol Buffers wire format in place, without allocating.
//
//   rlw_pb_field field;
//   while (rlw_pb_next(&message, &field)) { switch (field.number) { ... } }
//   if (message.damaged) { ... }
#ifndef RLW_FORMATS_PROTOBUF_H
#define RLW_FORMATS_PROTOBUF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The bytes not read yet. A read that fails empties them and sets `damaged`.
typedef struct rlw_pb {
  const uint8_t *data;
  size_t size;
  bool damaged;
} rlw_pb;

typedef enum rlw_pb_wire {
  RLW_PB_VARINT = 0,
  RLW_PB_FIXED64 = 1,
  RLW_PB_BYTES = 2,
  RLW_PB_FIXED32 = 5,
} rlw_pb_wire;

typedef struct rlw_pb_field {
  uint32_t number;
  rlw_pb_wire wire;
  uint64_t value;  // the bits of a varint or fixed field, else 0
  // The payload of any field: a nested message, text, or one or more numbers. So a repeated field
  // is read alike whether packed or not: call rlw_pb_number until `bytes.size` is 0.
  rlw_pb bytes;
} rlw_pb_field;

// False at the end of the message, and where it is damaged.
bool rlw_pb_next(rlw_pb *message, rlw_pb_field *field);
// The bits of one varint or fixed number; 0 where it is damaged.
uint64_t rlw_pb_number(rlw_pb *message, rlw_pb_wire wire);
// A varint length and that many bytes, as in a stream of delimited messages.
rlw_pb rlw_pb_delimited(rlw_pb *message);
// The float whose bits a fixed32 number holds.
float rlw_pb_float(uint64_t bits);

#endif
