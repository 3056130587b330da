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
