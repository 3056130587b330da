#include <stdlib.h>

#include "../c/exercise.h"
#include "rlwasm/import/onnx.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // The model doubles as its own external data.
  const rlw_onnx_file file = {"external.onnx.data", data, size};
  const rlw_onnx_options options = {.files = &file, .file_count = 1};
  rlw_bytes bundle;
  rlw_error error;
  if (rlw_import_onnx(data, size, &options, &bundle, &error) == RLW_OK) {
    exercise_bundle(bundle.data, bundle.size);
    free(bundle.data);
  }
  return 0;
}
