// The sensors of a recording. Only its first step tells them reliably: converted files keep stale
// sizes in their brain parameters.
#include "base/error.h"
#include "base/shape.h"
#include "formats/demo_reader.h"

enum { DIMENSION_NONE = 1, DIMENSION_SPATIAL = 2 };
enum { BEST_DEFLATE_RATIO = 1032 };

// Counts the sensor's values, which the file must really hold before they are allocated.
static rlw_status count_values(rlw_demo_reader *reader, rlw_demo_sensor *sensor, rlw_error *error) {
  bool too_large = false;
  for (uint32_t axis = 0; axis < sensor->shape.rank; axis++) {
    too_large |= sensor->shape.dims[axis] > RLW_MAX_ELEMENTS;
  }
  const uint64_t size = rlw_shape_size(&sensor->shape);
  if (too_large || size > RLW_MAX_ELEMENTS - reader->step_values) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "An observation of shape %s takes a step past the limit of %d values.",
                    rlw_shape_text(&sensor->shape).text, RLW_MAX_ELEMENTS);
  }
  sensor->size = (uint32_t)size;
  reader->step_values += sensor->size;
  reader->least_step_bytes +=
      sensor->png_count != 0 ? sensor->size / BEST_DEFLATE_RATIO : sensor->size * 4;
  return RLW_OK;
}

static rlw_status describe_observation(rlw_demo_reader *reader, rlw_demo_sensor *sensor,
                                       uint32_t index, rlw_pb message, rlw_error *error) {
  int32_t mapping[RLW_DEMO_MAX_PLANES];
  rlw_demo_observation observation = {
      .shape = {sensor->shape.dims, RLW_MAX_RANK, 0},
      .mapping = {mapping, RLW_DEMO_MAX_PLANES, 0},
      .dimension_properties = {sensor->dimension_properties, RLW_MAX_RANK, 0},
  };
  if (!rlw_demo_parse_observation(message, &observation) || observation.shape.count == 0) {
    return rlw_demo_fail_step(reader, error);
  }
  if (observation.shape.count > RLW_MAX_RANK || observation.mapping.count > RLW_DEMO_MAX_PLANES) {
    return rlw_fail(
        error, RLW_TOO_LARGE,
        "Observation %u has %u dimensions and maps %u planes. The limits are %d and %d.", index,
        observation.shape.count, observation.mapping.count, RLW_MAX_RANK, RLW_DEMO_MAX_PLANES);
  }
  sensor->shape.rank = observation.shape.count;
  sensor->type = observation.type;
  sensor->channels_first = sensor->shape.rank == 3 &&
                           sensor->dimension_properties[0] == DIMENSION_NONE &&
                           sensor->dimension_properties[2] == DIMENSION_SPATIAL;
  sensor->name =
      rlw_arena_text(&reader->arena, (const char *)observation.name.data, observation.name.size);
  sensor->mapping_size = observation.mapping.count;
  sensor->mapping = rlw_arena_copy(&reader->arena, mapping, sensor->mapping_size, sizeof(int32_t));
  if (sensor->name == NULL || sensor->mapping == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  return observation.png.size != 0
             ? rlw_demo_plan_image(reader, sensor, index, observation.png, error)
             : RLW_OK;
}

// The flat layout's cameras come before any observation messages, wherever they are in the step.
static rlw_status describe_sensors(rlw_demo_reader *reader, rlw_demo_sensor *sensors, rlw_pb info,
                                   rlw_error *error) {
  uint32_t camera = 0;
  uint32_t observation = reader->flat_png_count;
  rlw_pb_field field;
  while (rlw_pb_next(&info, &field)) {
    if (field.number == RLW_INFO_OBSERVATION) {
      RLW_TRY(describe_observation(reader, &sensors[observation], observation, field.bytes, error));
      observation++;
    } else if (field.number == RLW_INFO_FLAT_PNG && reader->demo.file.flat) {
      sensors[camera].name = "";
      RLW_TRY(rlw_demo_plan_image(reader, &sensors[camera], camera, field.bytes, error));
      camera++;
    }
  }
  return RLW_OK;
}

rlw_status rlw_demo_find_sensors(rlw_demo_reader *reader, rlw_pb frame, rlw_error *error) {
  rlw_demo_step step;
  if (!rlw_demo_parse_pair(frame, &step) || frame.size == 0) {
    return rlw_demo_fail_step(reader, error);
  }
  reader->demo.file.flat = step.flat;
  const rlw_pb info = step.flat ? frame : step.info;

  uint32_t count = 0;
  rlw_demo_list vector = {0};
  rlw_pb rest = info;
  rlw_pb_field field;
  while (rlw_pb_next(&rest, &field)) {
    if (field.number == RLW_INFO_OBSERVATION) {
      count++;
    } else if (step.flat && field.number == RLW_INFO_FLAT_PNG) {
      reader->flat_png_count++;
    } else if (step.flat && field.number == RLW_INFO_FLAT_VECTOR) {
      rlw_demo_add_floats(&vector, &field, &rest);
    }
  }
  if (rest.damaged) {
    return rlw_demo_fail_step(reader, error);
  }
  reader->has_flat_vector = vector.count != 0;
  count += reader->flat_png_count + reader->has_flat_vector;
  if (count > RLW_DEMO_MAX_SENSORS) {
    return rlw_fail(error, RLW_TOO_LARGE, "The recording has %u sensors. The limit is %d.", count,
                    RLW_DEMO_MAX_SENSORS);
  }

  rlw_demo_sensor *sensors = rlw_arena_alloc(&reader->arena, count, sizeof *sensors);
  reader->plane_channels = rlw_arena_alloc(&reader->arena, count, sizeof(int32_t *));
  if (sensors == NULL || reader->plane_channels == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  RLW_TRY(describe_sensors(reader, sensors, info, error));
  if (reader->has_flat_vector) {
    sensors[count - 1] = (rlw_demo_sensor){.name = "", .shape = RLW_SHAPE(vector.count)};
  }
  for (uint32_t i = 0; i < count; i++) {
    RLW_TRY(count_values(reader, &sensors[i], error));
  }
  reader->demo.spec.sensors = sensors;
  reader->demo.spec.sensor_count = count;
  return RLW_OK;
}
