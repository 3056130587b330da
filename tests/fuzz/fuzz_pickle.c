#include <stdlib.h>

#include "../c/exercise.h"
#include "rlwasm/import/gaussian.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  rlw_bytes bundle;
  rlw_error error;
  if (rlw_import_gaussian(data, size, &bundle, &error) == RLW_OK) {
    exercise_bundle(bundle.data, bundle.size);
    free(bundle.data);
  }
  return 0;
}
