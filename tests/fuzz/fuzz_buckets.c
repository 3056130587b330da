#include "../c/recipes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  use_buckets(data, size);
  return 0;
}
