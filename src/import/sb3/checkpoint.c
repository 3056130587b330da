#include <string.h>

#include "formats/pickle.h"
#include "import/sb3/importer.h"
#include "import/sb3/normalizer.h"

// Leaves `value` alone if the checkpoint has no such pickle.
static rlw_status read_pickle(rlw_arena *arena, const rlw_sb3_checkpoint *checkpoint,
                              const char *name, const rlw_py **value, rlw_error *error) {
  for (uint32_t i = 0; i < checkpoint->pickle_count; i++) {
    const rlw_named_bytes *pickle = &checkpoint->pickles[i];
    if (strcmp(pickle->name, name) == 0) {
      return rlw_pickle_read(arena, pickle->data, pickle->size, value, NULL, error);
    }
  }
  return RLW_OK;
}

static rlw_status read_parts(rlw_arena *arena, rlw_sb3 *sb3, rlw_error *error) {
  const rlw_sb3_checkpoint *from = sb3->checkpoint;
  RLW_TRY(read_pickle(arena, from, "policy_class", &sb3->policy_class, error));
  RLW_TRY(read_pickle(arena, from, "policy_kwargs", &sb3->policy_kwargs, error));
  RLW_TRY(read_pickle(arena, from, "observation_space", &sb3->observation_space, error));
  RLW_TRY(read_pickle(arena, from, "action_space", &sb3->action_space, error));
  if (sb3->policy_class == NULL || sb3->observation_space == NULL || sb3->action_space == NULL) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The checkpoint lacks its policy_class, observation_space or action_space. "
                    "Save it again with model.save, excluding none of them.");
  }
  RLW_TRY(rlw_torch_read(arena, from->weights, from->weight_count, &sb3->weights, error));
  sb3->used = rlw_arena_alloc(arena, sb3->weights.count, sizeof *sb3->used);
  return sb3->used != NULL ? RLW_OK : rlw_fail_out_of_memory(error);
}

static uint64_t total_size(const rlw_named_bytes *parts, uint32_t count) {
  uint64_t size = 0;
  for (uint32_t i = 0; i < count; i++) {
    size += parts[i].size;
  }
  return size;
}

static rlw_status build(rlw_sb3 *sb3, rlw_bytes *bundle, rlw_error *error) {
  const rlw_sb3_checkpoint *from = sb3->checkpoint;
  sb3->reader = rlw_weight_reader_create(total_size(from->weights, from->weight_count) +
                                         total_size(from->pickles, from->pickle_count));
  sb3->builder = sb3->reader.builder;
  const bool is_on_policy = rlw_sb3_build(sb3);
  if (from->normalizer != NULL) {
    return rlw_close_normalized(sb3->builder, from->normalizer, from->normalizer_size, bundle,
                                error);
  }
  if (is_on_policy && from->has_original_obs) {
    rlw_builder_fail(
        sb3->builder, RLW_NEEDS_NORMALIZER,
        "This policy was trained behind VecNormalize, whose statistics are not in "
        "the zip; without them it acts badly. Give the file that VecNormalize.save "
        "wrote as `normalizer`, or pass `normalizer: null` if observations need none.");
  }
  rlw_set_metadata(sb3->builder, "normalizer", "none");
  return rlw_builder_close(sb3->builder, bundle, error);
}

rlw_status rlw_import_sb3(const rlw_sb3_checkpoint *checkpoint, rlw_bytes *bundle,
                          rlw_error *error) {
  rlw_arena arena = {0};
  rlw_sb3 sb3 = {.checkpoint = checkpoint};
  rlw_status status = read_parts(&arena, &sb3, error);
  if (status == RLW_OK) {
    status = build(&sb3, bundle, error);
  }
  rlw_arena_free(&arena);
  return status;
}
