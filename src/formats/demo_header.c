// The two messages before the steps: metadata and brain parameters.
#include "base/error.h"
#include "formats/demo_reader.h"

enum { NEWEST_API_VERSION = 1 };

enum {
  METADATA_API_VERSION = 1,
  METADATA_NAME = 2,
  METADATA_STEPS = 3,
  METADATA_EPISODES = 4,
  METADATA_MEAN_REWARD = 5,
};

enum {
  BRAIN_ACTION_SIZES = 3,
  BRAIN_CAMERA = 4,
  BRAIN_DESCRIPTION = 5,
  BRAIN_ACTION_TYPE = 6,
  BRAIN_NAME = 7,
  BRAIN_ACTION_SPEC = 9,
  CAMERA_GREY = 3,
  ACTIONS_CONTINUOUS = 1,
  ACTIONS_BRANCHES = 3,
  ACTIONS_DESCRIPTION = 4,
};

// Either of the two ways that brain parameters describe actions.
typedef struct action_fields {
  uint32_t continuous;
  rlw_demo_list branches;
  const char **descriptions;
  uint32_t description_count;
} action_fields;

static const char *copy_text(rlw_demo_reader *reader, rlw_pb text) {
  return rlw_arena_text(&reader->arena, (const char *)text.data, text.size);
}

rlw_status rlw_demo_read_metadata(rlw_demo_reader *reader, rlw_error *error) {
  rlw_demo_file *file = &reader->demo.file;
  rlw_pb header = {reader->header, RLW_DEMO_HEADER_BYTES, false};
  rlw_pb message = rlw_pb_delimited(&header);
  rlw_pb name = {0};
  rlw_pb_field field;
  while (rlw_pb_next(&message, &field)) {
    switch (field.number) {
      case METADATA_API_VERSION:
        file->api_version = (int32_t)field.value;
        break;
      case METADATA_NAME:
        name = field.bytes;
        break;
      case METADATA_STEPS:
        file->number_steps = (int32_t)field.value;
        break;
      case METADATA_EPISODES:
        file->number_episodes = (int32_t)field.value;
        break;
      case METADATA_MEAN_REWARD:
        file->mean_reward = rlw_pb_float(field.value);
        break;
      default:
        break;
    }
  }
  if (message.damaged || file->number_steps < 0) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "This is not an ML-Agents recording: it does not start with a .demo header. "
                    "Pass a file written by Unity's Demonstration Recorder.");
  }
  if (file->api_version < 0 || file->api_version > NEWEST_API_VERSION) {
    return rlw_fail(error, RLW_UNSUPPORTED,
                    "The recording has API version %d, and only versions 0 and %d are known. "
                    "Check that it is a .demo file, or update rlwasm.",
                    file->api_version, NEWEST_API_VERSION);
  }
  file->name = copy_text(reader, name);
  return file->name != NULL ? RLW_OK : rlw_fail_out_of_memory(error);
}

// False when out of memory.
static bool add_description(rlw_demo_reader *reader, action_fields *actions, rlw_pb text) {
  if (actions->description_count == 2 * RLW_DEMO_MAX_ACTIONS) {
    return true;
  }
  actions->descriptions = rlw_arena_grow(&reader->arena, actions->descriptions,
                                         actions->description_count, sizeof(char *));
  const char *copy = copy_text(reader, text);
  if (actions->descriptions == NULL || copy == NULL) {
    return false;
  }
  actions->descriptions[actions->description_count++] = copy;
  return true;
}

static bool add_camera(rlw_demo_reader *reader, rlw_pb camera) {
  if (reader->camera_count == RLW_DEMO_MAX_SENSORS) {
    return true;
  }
  reader->grey_cameras =
      rlw_arena_grow(&reader->arena, reader->grey_cameras, reader->camera_count, sizeof(bool));
  if (reader->grey_cameras == NULL) {
    return false;
  }
  rlw_pb_field field;
  while (rlw_pb_next(&camera, &field)) {
    if (field.number == CAMERA_GREY) {
      reader->grey_cameras[reader->camera_count] = field.value != 0;
    }
  }
  reader->camera_count++;
  return true;
}

static bool read_action_spec(rlw_demo_reader *reader, rlw_pb *message, action_fields *actions) {
  rlw_pb_field field;
  while (rlw_pb_next(message, &field)) {
    if (field.number == ACTIONS_CONTINUOUS) {
      actions->continuous = (uint32_t)field.value;
    } else if (field.number == ACTIONS_BRANCHES) {
      rlw_demo_add_integers(&actions->branches, &field, message);
    } else if (field.number == ACTIONS_DESCRIPTION &&
               !add_description(reader, actions, field.bytes)) {
      return false;
    }
  }
  return true;
}

static rlw_status adopt_actions(rlw_demo_spec *spec, const action_fields *actions,
                                rlw_error *error) {
  const uint32_t *branches = actions->branches.items;
  uint64_t choices = 0;
  for (uint32_t i = 0; i < actions->branches.count && i < RLW_DEMO_MAX_ACTIONS; i++) {
    choices += branches[i];
  }
  if (actions->continuous > RLW_DEMO_MAX_ACTIONS ||
      actions->branches.count > RLW_DEMO_MAX_ACTIONS || choices > RLW_DEMO_MAX_CHOICES) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "The recording declares %u continuous actions and %u branches with %llu "
                    "choices. The limits are %d, %d and %d.",
                    actions->continuous, actions->branches.count, (unsigned long long)choices,
                    RLW_DEMO_MAX_ACTIONS, RLW_DEMO_MAX_ACTIONS, RLW_DEMO_MAX_CHOICES);
  }
  spec->continuous_size = actions->continuous;
  spec->branches = actions->branches.items;
  spec->branch_count = actions->branches.count;
  spec->mask_size = (uint32_t)choices;
  spec->descriptions = actions->descriptions;
  spec->description_count = actions->description_count;
  return RLW_OK;
}

// The field's bytes bound how many numbers it can hold.
static action_fields make_action_fields(rlw_demo_reader *reader, size_t message_size) {
  const uint32_t capacity =
      message_size < RLW_DEMO_MAX_ACTIONS ? (uint32_t)message_size : RLW_DEMO_MAX_ACTIONS;
  void *items = rlw_arena_alloc(&reader->arena, capacity + 1, sizeof(uint32_t));
  return (action_fields){.branches = {items, capacity, 0}};
}

rlw_status rlw_demo_read_brain(rlw_demo_reader *reader, rlw_pb message, rlw_error *error) {
  action_fields legacy = make_action_fields(reader, message.size);
  action_fields current = make_action_fields(reader, message.size);
  bool allocated = legacy.branches.items != NULL && current.branches.items != NULL;
  bool legacy_is_continuous = false;
  rlw_pb name = {0};
  rlw_pb_field field;
  while (allocated && rlw_pb_next(&message, &field)) {
    switch (field.number) {
      case BRAIN_ACTION_SIZES:
        rlw_demo_add_integers(&legacy.branches, &field, &message);
        break;
      case BRAIN_CAMERA:
        allocated = add_camera(reader, field.bytes);
        break;
      case BRAIN_DESCRIPTION:
        allocated = add_description(reader, &legacy, field.bytes);
        break;
      case BRAIN_ACTION_TYPE:
        legacy_is_continuous = field.value != 0;
        break;
      case BRAIN_NAME:
        name = field.bytes;
        break;
      case BRAIN_ACTION_SPEC:
        allocated = read_action_spec(reader, &field.bytes, &current);
        message.damaged = field.bytes.damaged;
        break;
      default:
        break;
    }
  }
  reader->demo.spec.behavior_name = copy_text(reader, name);
  if (!allocated || reader->demo.spec.behavior_name == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  if (message.damaged) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The brain parameters do not parse. This is either no ML-Agents recording or "
                    "a damaged one: copy or record it again.");
  }
  if (legacy_is_continuous) {
    legacy.continuous = *(const uint32_t *)legacy.branches.items;
    legacy.branches.count = 0;
  }
  const bool has_current = current.continuous != 0 || current.branches.count != 0;
  return adopt_actions(&reader->demo.spec, has_current ? &current : &legacy, error);
}
