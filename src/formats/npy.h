// NumPy's .npy format, versions 1 to 3: one array. An .npz file is a zip of these.
#ifndef RLW_FORMATS_NPY_H
#define RLW_FORMATS_NPY_H

#include "formats/array.h"

typedef struct rlw_npy_header {
  rlw_dtype dtype;
  rlw_shape shape;
  bool fortran_order;
  size_t size;  // the numbers start here
} rlw_npy_header;

// Needs only the first bytes of the file. `name` is for messages.
rlw_status rlw_npy_read_header(const char *name, const uint8_t *data, size_t size,
                               rlw_npy_header *found, rlw_error *error);
// `array` points into `data`.
rlw_status rlw_npy_read(const char *name, const uint8_t *data, size_t size, rlw_array *array,
                        rlw_error *error);

#endif
