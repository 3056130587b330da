// The Protocol Buffers messages that both the spec and the steps of a recording are read from.
#ifndef RLW_FORMATS_DEMO_MESSAGES_H
#define RLW_FORMATS_DEMO_MESSAGES_H

#include "formats/protobuf.h"

// Field numbers of the agent info message.
enum {
  RLW_INFO_FLAT_VECTOR = 1,
  RLW_INFO_FLAT_PNG = 2,
  RLW_INFO_FLAT_ACTION = 4,
  RLW_INFO_REWARD = 7,
  RLW_INFO_DONE = 8,
  RLW_INFO_INTERRUPTED = 9,
  RLW_INFO_AGENT_ID = 10,
  RLW_INFO_MASK = 11,
  RLW_INFO_OBSERVATION = 13,
};

// rlw_pb_next, with what most fields of a step are decided in line: a byte of tag, then a number or
// a length of one byte.
__attribute__((always_inline)) static inline bool rlw_demo_next(rlw_pb *message,
                                                                rlw_pb_field *field) {
  const uint8_t *data = message->data;
  if (message->size == 0) {
    return false;
  }
  if (message->size >= 2 && data[0] >= 8 && (data[0] | data[1]) < 0x80) {
    const rlw_pb_wire wire = (rlw_pb_wire)(data[0] & 7);
    const bool is_bytes = wire == RLW_PB_BYTES;
    const size_t size = is_bytes ? 2U + data[1] : 2U;
    if ((is_bytes || wire == RLW_PB_VARINT) && size <= message->size) {
      const rlw_pb bytes = {data + 1 + is_bytes, size - 1 - is_bytes, false};
      *field = (rlw_pb_field){data[0] >> 3, wire, is_bytes ? 0 : data[1], bytes};
      message->data += size;
      message->size -= size;
      return true;
    }
  }
  return rlw_pb_next(message, field);
}

// Gathers a repeated field. Numbers past `capacity` are counted but not stored.
typedef struct rlw_demo_list {
  void *items;
  uint32_t capacity, count;
} rlw_demo_list;

// Each marks `message`, which `field` came from, as damaged if the field holds no such numbers.
void rlw_demo_add_floats(rlw_demo_list *list, const rlw_pb_field *field, rlw_pb *message);
void rlw_demo_add_integers(rlw_demo_list *list, const rlw_pb_field *field, rlw_pb *message);
void rlw_demo_add_booleans(rlw_demo_list *list, const rlw_pb_field *field, rlw_pb *message);

typedef struct rlw_demo_observation {
  rlw_demo_list shape, values, mapping, dimension_properties;
  rlw_pb png, name;
  uint32_t type;
} rlw_demo_observation;

// Fills the lists that the caller has set up. False if the message is damaged.
bool rlw_demo_parse_observation(rlw_pb message, rlw_demo_observation *observation);

typedef struct rlw_demo_step {
  rlw_pb info, action;
  bool flat;  // the frame is a bare agent info, not a pair
} rlw_demo_step;

// Reads a frame as a pair. False if it is damaged.
bool rlw_demo_parse_pair(rlw_pb frame, rlw_demo_step *step);

#endif
