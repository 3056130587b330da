#include "check.h"
#include "exercise.h"
#include "rlwasm/build.h"
#include "seal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const size_t whole = size - size % RLW_BUNDLE_ALIGNMENT;
  if (whole == 0) {
    exercise_bundle(data, size);
    return 0;
  }
  uint8_t *sealed = malloc(whole);
  CHECK(sealed != NULL);
  seal_bundle(memcpy(sealed, data, whole), whole);
  exercise_bundle(sealed, whole);
  // Load options and composing take a bundle through the builder.
  rlw_builder *builder = rlw_builder_open(sealed, whole);
  rlw_bytes revised;
  if (rlw_builder_finish(builder, RLW_FINISH_INT16, &revised, NULL) == RLW_OK) {
    exercise_bundle(revised.data, revised.size);
  }
  rlw_builder_destroy(builder);
  free(revised.data);
  free(sealed);
  return 0;
}
