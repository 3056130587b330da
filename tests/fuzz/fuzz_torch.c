// PyTorch weights, with the spaces and the normalizer that make a checkpoint of them.
#include <stdlib.h>

#include "../c/checkpoint.h"
#include "../c/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  checkpoint_parts parts;
  split_checkpoint(data, size, &parts);
  rlw_bytes bundle;
  rlw_error error;
  if (rlw_import_sb3(&parts.checkpoint, &bundle, &error) == RLW_OK) {
    exercise_bundle(bundle.data, bundle.size);
    free(bundle.data);
  }
  return 0;
}
