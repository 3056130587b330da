// The trained variables of a model whose architecture is given apart from them.
#ifndef RLWASM_IMPORT_WEIGHTS_H
#define RLWASM_IMPORT_WEIGHTS_H

#include "rlwasm/types.h"

typedef struct rlw_weight_file {
  const char *name;
  const void *data;
  size_t size;
} rlw_weight_file;

// A variable such as "conv1/weights" is found under any scope, with or without ":0".
typedef struct rlw_weight_source {
  // A file named "VARIABLE.npy", as the members of an .npz are, holds that variable. Any other is
  // read as safetensors.
  const rlw_weight_file *files;
  uint32_t file_count;
  const char *scope;  // the one scope to look in, "" for the top one, or NULL for any
} rlw_weight_source;

#endif
