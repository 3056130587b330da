// The values in a pickle. Every function takes NULL as a value that is missing, so that look-ups
// can be chained.
#ifndef RLW_FORMATS_PICKLE_VALUE_H
#define RLW_FORMATS_PICKLE_VALUE_H

#include "formats/array.h"

typedef enum rlw_py_kind {
  RLW_PY_NONE,
  RLW_PY_NUMBER,  // bool, int or float
  RLW_PY_TEXT,
  RLW_PY_BYTES,
  RLW_PY_LIST,    // also a tuple or a set
  RLW_PY_DICT,    // also a subclass, such as OrderedDict
  RLW_PY_GLOBAL,  // a class or function; `text` is "module.name"
  RLW_PY_OBJECT,  // what `callee(*arguments)` would have made, or a persistent id's `arguments`
} rlw_py_kind;

typedef struct rlw_py rlw_py;

typedef struct rlw_py_entry {
  const char *key;
  const rlw_py *value;
} rlw_py_entry;

struct rlw_py {
  rlw_py_kind kind;
  uint32_t count;  // of bytes or items; a dict's items are its keys and values in turn
  union {
    double number;
    const char *text;  // ends in NUL
    const uint8_t *bytes;
    const rlw_py **items;
  };
  const rlw_py *callee, *arguments, *state;
  const rlw_py_entry *sorted;  // those of a dict's entries whose keys are text, by key
  uint32_t sorted_count;
};

static inline bool rlw_py_is(const rlw_py *value, rlw_py_kind kind) {
  return value != NULL && value->kind == kind;
}

// For qsort and bsearch over structs that start with a name.
int rlw_compare_names(const void *a, const void *b);

// These give NULL, or "", where the value is of another kind or has no such part.
const char *rlw_py_text(const rlw_py *value);
const char *rlw_py_global(const rlw_py *value);
const char *rlw_py_class(const rlw_py *object);
const rlw_py *rlw_py_item(const rlw_py *list, uint32_t index);
const rlw_py *rlw_py_get(const rlw_py *dict, const char *key);
const rlw_py *rlw_py_attribute(const rlw_py *object, const char *name);

// A Python or NumPy number; NaN for anything else.
double rlw_py_number(const rlw_py *value);
// A whole number from 0 to UINT32_MAX.
bool rlw_py_count(const rlw_py *value, uint32_t *count);
// A tuple of such numbers.
bool rlw_py_shape(const rlw_py *value, rlw_shape *shape);
bool rlw_py_dtype(const rlw_py *value, rlw_dtype *dtype);
// A NumPy array or scalar, checked against the length of its bytes.
bool rlw_py_array(const rlw_py *value, rlw_array *array);

typedef struct rlw_py_description {
  char text[400];
} rlw_py_description;

// For messages: "a dict with the keys 'W', 'b'", "an array of shape [2, 3]", "nothing".
rlw_py_description rlw_py_describe(const rlw_py *value);

#endif
