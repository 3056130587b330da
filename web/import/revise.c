// The load options that apply to a bundle of any origin.
#include <string.h>

#include "builder/blocks.h"
#include "exports.h"

// js/import/revise.js writes this as words.
typedef struct revision {
  const char *action;
  uint32_t is_int16;
  uint32_t sets_pixels, frames, flags_to_set, flags_to_clear;
  float low, high;  // what the bytes 0 and 255 become; equal to keep the scaling
} revision;

static void choose_action(rlw_builder *builder, const char *name) {
  const rlw_spec *spec = rlw_builder_spec(builder);
  rlw_error known = {0};
  for (uint32_t i = 0; i < spec->output_count; i++) {
    const rlw_output *output = &spec->outputs[i];
    rlw_error_append(&known, "%s\"%s\"", i == 0 ? "" : ", ", output->name);
    if (strcmp(output->name, name) != 0) {
      continue;
    }
    // The importer also withholds the action when it cannot pair the recurrent state.
    if (spec->action.problem != NULL) {
      rlw_builder_fail(builder, RLW_NO_ACTION, "%s Set it when converting the original file.",
                       spec->action.problem);
    } else if (output->value != spec->action.continuous && output->value != spec->action.discrete) {
      const bool is_discrete = output->kind == RLW_INTEGER || output->kind == RLW_BOOLEAN;
      rlw_set_action(builder, is_discrete ? &(rlw_action){.discrete = output->value}
                                          : &(rlw_action){.continuous = output->value});
    }
    return;
  }
  rlw_builder_fail(builder, RLW_BAD_ARGUMENT, "There is no output \"%s\". The outputs are %s.",
                   name, known.message);
}

static void set_pixels(rlw_builder *builder, const revision *changes) {
  const rlw_spec *spec = rlw_builder_spec(builder);
  uint32_t images = 0;
  for (uint32_t i = 0; i < spec->input_count; i++) {
    rlw_image image = spec->inputs[i].image;
    if (image.frames == 0) {
      continue;
    }
    if (changes->low != changes->high) {
      image.divisor = 255 / (changes->high - changes->low);
      image.center = (0 - changes->low) * image.divisor;
    }
    if (changes->frames != 0) {
      image.channels = image.channels * image.frames / changes->frames;
      image.frames = changes->frames;
    }
    image.flags = (image.flags | changes->flags_to_set) & ~changes->flags_to_clear;
    rlw_set_image(builder, spec->inputs[i].value, &image);
    images++;
  }
  if (images == 0) {
    rlw_builder_fail(builder, RLW_BAD_ARGUMENT, "The option \"pixels\" needs an image input.");
  }
}

RLW_EXPORT(revise)
rlw_status rlw_web_revise(const void *bundle, size_t size, const revision *changes,
                          rlw_bytes *revised) {
  rlw_builder *builder = rlw_builder_open(bundle, size);
  if (changes->action != NULL) {
    choose_action(builder, changes->action);
  }
  if (changes->sets_pixels != 0) {
    set_pixels(builder, changes);
  }
  const uint32_t flags = RLW_FINISH_UNFUSED | (changes->is_int16 != 0 ? RLW_FINISH_INT16 : 0);
  const rlw_status status = rlw_builder_finish(builder, flags, revised, &rlw_web_error);
  rlw_builder_destroy(builder);
  return status;
}
