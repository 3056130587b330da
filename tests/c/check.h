#ifndef RLW_TESTS_CHECK_H
#define RLW_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "rlwasm/types.h"

#define CHECK(condition)                                                              \
  do {                                                                                \
    if (!(condition)) {                                                               \
      (void)fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
      abort();                                                                        \
    }                                                                                 \
  } while (0)

// A whole file, by its path from the repository's root, in an allocation of its exact size.
static inline rlw_bytes read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (file == NULL) {
    perror(path);
    abort();
  }
  CHECK(fseek(file, 0, SEEK_END) == 0);
  rlw_bytes bytes = {NULL, (size_t)ftell(file)};
  bytes.data = malloc(bytes.size);
  CHECK(bytes.data != NULL && fseek(file, 0, SEEK_SET) == 0);
  CHECK(fread(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
  return bytes;
}

#endif
