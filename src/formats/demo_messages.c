#include "formats/demo_messages.h"

#include <string.h>

enum { PAIR_INFO = 1, PAIR_ACTION = 2 };

enum {
  OBSERVATION_SHAPE = 1,
  OBSERVATION_PNG = 3,
  OBSERVATION_FLOATS = 4,
  OBSERVATION_MAPPING = 5,
  OBSERVATION_DIMENSION_PROPERTIES = 6,
  OBSERVATION_TYPE = 7,
  OBSERVATION_NAME = 8,
  FLOATS_VALUES = 1,
};

void rlw_demo_add_floats(rlw_demo_list *list, const rlw_pb_field *field, rlw_pb *message) {
  if ((field->wire != RLW_PB_BYTES && field->wire != RLW_PB_FIXED32) ||
      field->bytes.size % sizeof(float) != 0) {
    message->damaged = true;
    return;
  }
  const uint32_t count = (uint32_t)(field->bytes.size / sizeof(float));
  if (count != 0 && list->count + count <= list->capacity) {
    memcpy((float *)list->items + list->count, field->bytes.data, field->bytes.size);
  }
  list->count += count;
}

static inline void add_varints(rlw_demo_list *list, const rlw_pb_field *field, rlw_pb *message,
                               bool as_booleans) {
  rlw_pb numbers = field->bytes;
  for (; numbers.size != 0; list->count++) {
    const uint64_t number = rlw_pb_number(&numbers, RLW_PB_VARINT);
    if (list->count >= list->capacity) {
      continue;
    }
    if (as_booleans) {
      ((uint8_t *)list->items)[list->count] = number != 0;
    } else {
      ((uint32_t *)list->items)[list->count] = (uint32_t)number;
    }
  }
  if (numbers.damaged || (field->wire != RLW_PB_BYTES && field->wire != RLW_PB_VARINT)) {
    message->damaged = true;
  }
}

void rlw_demo_add_integers(rlw_demo_list *list, const rlw_pb_field *field, rlw_pb *message) {
  add_varints(list, field, message, false);
}

void rlw_demo_add_booleans(rlw_demo_list *list, const rlw_pb_field *field, rlw_pb *message) {
  add_varints(list, field, message, true);
}

static bool parse_floats(rlw_pb message, rlw_demo_list *values) {
  rlw_pb_field field;
  while (rlw_demo_next(&message, &field)) {
    if (field.number == FLOATS_VALUES) {
      rlw_demo_add_floats(values, &field, &message);
    }
  }
  return !message.damaged;
}

bool rlw_demo_parse_observation(rlw_pb message, rlw_demo_observation *observation) {
  rlw_pb_field field;
  while (rlw_demo_next(&message, &field)) {
    switch (field.number) {
      case OBSERVATION_SHAPE:
        rlw_demo_add_integers(&observation->shape, &field, &message);
        break;
      case OBSERVATION_PNG:
        observation->png = field.bytes;
        break;
      case OBSERVATION_FLOATS:
        message.damaged = !parse_floats(field.bytes, &observation->values);
        break;
      case OBSERVATION_MAPPING:
        rlw_demo_add_integers(&observation->mapping, &field, &message);
        break;
      case OBSERVATION_DIMENSION_PROPERTIES:
        rlw_demo_add_integers(&observation->dimension_properties, &field, &message);
        break;
      case OBSERVATION_TYPE:
        observation->type = (uint32_t)field.value;
        break;
      case OBSERVATION_NAME:
        observation->name = field.bytes;
        break;
      default:
        break;
    }
  }
  return !message.damaged;
}

bool rlw_demo_parse_pair(rlw_pb frame, rlw_demo_step *step) {
  *step = (rlw_demo_step){0};
  rlw_pb_field field;
  while (rlw_demo_next(&frame, &field)) {
    if (field.number == PAIR_INFO) {
      step->info = field.bytes;
    } else if (field.number == PAIR_ACTION) {
      step->action = field.bytes;
    } else {
      step->flat = true;
    }
  }
  return !frame.damaged;
}
