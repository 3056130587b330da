#include "../c/recipes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  use_safetensors(data, size);
  use_carla(data, size);
  return 0;
}
