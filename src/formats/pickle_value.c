#include "formats/pickle_value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/shape.h"

int rlw_compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *rlw_py_text(const rlw_py *value) {
  return rlw_py_is(value, RLW_PY_TEXT) ? value->text : "";
}

const char *rlw_py_global(const rlw_py *value) {
  return rlw_py_is(value, RLW_PY_GLOBAL) ? value->text : "";
}

const char *rlw_py_class(const rlw_py *object) {
  return object != NULL && object->kind == RLW_PY_OBJECT ? rlw_py_global(object->callee) : "";
}

const rlw_py *rlw_py_item(const rlw_py *list, uint32_t index) {
  return rlw_py_is(list, RLW_PY_LIST) && index < list->count ? list->items[index] : NULL;
}

const rlw_py *rlw_py_get(const rlw_py *dict, const char *key) {
  if (!rlw_py_is(dict, RLW_PY_DICT) || dict->sorted_count == 0) {
    return NULL;
  }
  const rlw_py_entry *entry = bsearch((const void *)&key, dict->sorted, dict->sorted_count,
                                      sizeof *entry, rlw_compare_names);
  return entry != NULL ? entry->value : NULL;
}

const rlw_py *rlw_py_attribute(const rlw_py *object, const char *name) {
  return rlw_py_is(object, RLW_PY_OBJECT) ? rlw_py_get(object->state, name) : NULL;
}

double rlw_py_number(const rlw_py *value) {
  double number = rlw_py_is(value, RLW_PY_NUMBER) ? value->number : NAN;
  rlw_array array;
  if (rlw_py_array(value, &array) && array.shape.rank == 0) {
    rlw_array_to_f64(&array, &number);
  }
  return number;
}

static bool is_count(double number) {
  return number >= 0 && number <= UINT32_MAX && number == floor(number);
}

bool rlw_py_count(const rlw_py *value, uint32_t *count) {
  const double number = rlw_py_number(value);
  *count = is_count(number) ? (uint32_t)number : 0;
  return is_count(number);
}

// An array's own shape holds Python numbers only, which keeps arrays from nesting without end.
static bool read_shape(const rlw_py *value, bool python_only, rlw_shape *shape) {
  if (!rlw_py_is(value, RLW_PY_LIST) || value->count > RLW_MAX_RANK) {
    return false;
  }
  *shape = (rlw_shape){.rank = value->count};
  for (uint32_t axis = 0; axis < shape->rank; axis++) {
    const rlw_py *item = value->items[axis];
    if ((python_only && item->kind != RLW_PY_NUMBER) || !rlw_py_count(item, &shape->dims[axis])) {
      return false;
    }
  }
  return true;
}

bool rlw_py_shape(const rlw_py *value, rlw_shape *shape) { return read_shape(value, false, shape); }

bool rlw_py_dtype(const rlw_py *value, rlw_dtype *dtype) {
  if (strcmp(rlw_py_class(value), "numpy.dtype") != 0) {
    return false;
  }
  const rlw_py *code = rlw_py_item(value->arguments, 0);
  if (!rlw_py_is(code, RLW_PY_TEXT) || !rlw_dtype_parse(code->text, code->count, dtype)) {
    return false;
  }
  dtype->big_endian = rlw_py_text(rlw_py_item(value->state, 1))[0] == '>';
  return true;
}

typedef struct array_parts {
  const rlw_py *dtype, *bytes, *shape, *axis_order;
  bool is_scalar, fortran_order;
} array_parts;

// NumPy has three ways to pickle numbers, under a module name that changed in version 2.
static array_parts find_array_parts(const rlw_py *value) {
  const char *name = rlw_py_class(value);
  if (strncmp(name, "numpy.", strlen("numpy.")) != 0) {
    return (array_parts){0};
  }
  const char *function = strrchr(name, '.') + 1;
  const rlw_py *arguments = value->arguments;
  if (strcmp(function, "scalar") == 0) {
    return (array_parts){rlw_py_item(arguments, 0), rlw_py_item(arguments, 1), .is_scalar = true};
  }
  if (strcmp(function, "_frombuffer") == 0) {
    const char order = rlw_py_text(rlw_py_item(arguments, 3))[0];
    return (array_parts){rlw_py_item(arguments, 1), rlw_py_item(arguments, 0),
                         rlw_py_item(arguments, 2), order == 'K' ? rlw_py_item(arguments, 4) : NULL,
                         .fortran_order = order == 'F'};
  }
  if (strcmp(function, "_reconstruct") == 0) {
    const rlw_py *state = value->state;
    const rlw_py *fortran = rlw_py_item(state, 3);
    return (array_parts){
        rlw_py_item(state, 2), rlw_py_item(state, 4), rlw_py_item(state, 1),
        .fortran_order = rlw_py_is(fortran, RLW_PY_NUMBER) && fortran->number != 0};
  }
  return (array_parts){0};
}

static bool reorder_axes(const rlw_py *axis_order, rlw_array *array) {
  rlw_shape order;
  if (!read_shape(axis_order, true, &order) || order.rank != array->shape.rank) {
    return false;
  }
  uint32_t seen = 0;
  for (uint32_t axis = 0; axis < order.rank; axis++) {
    seen |= 1U << rlw_min(order.dims[axis], RLW_MAX_RANK);
  }
  if (seen + 1 != 1U << order.rank) {
    return false;
  }
  *array = rlw_array_transpose(array, order.dims);
  return true;
}

bool rlw_py_array(const rlw_py *value, rlw_array *array) {
  const array_parts parts = find_array_parts(value);
  rlw_dtype dtype;
  rlw_shape shape = {0};
  // Python 2 has one type for text and bytes.
  if (!(rlw_py_is(parts.bytes, RLW_PY_BYTES) || rlw_py_is(parts.bytes, RLW_PY_TEXT)) ||
      !rlw_py_dtype(parts.dtype, &dtype) ||
      !(parts.is_scalar || read_shape(parts.shape, true, &shape)) ||
      rlw_shape_size(&shape) * dtype.size != parts.bytes->count) {
    return false;
  }
  *array = rlw_array_view(dtype, shape, parts.bytes->bytes, parts.fortran_order);
  return rlw_array_fits(array, parts.bytes->count) &&
         (parts.axis_order == NULL || reorder_axes(parts.axis_order, array));
}

static void describe_dict(const rlw_py *dict, char *text, size_t capacity) {
  enum { SHOWN_KEYS = 8, SHOWN_BYTES = 40 };
  rlw_format(text, capacity, "%s", dict->count == 0 ? "an empty dict" : "a dict with the keys ");
  for (uint32_t i = 0; i < dict->count / 2 && i <= SHOWN_KEYS; i++) {
    const size_t used = strlen(text);
    const rlw_py *key = dict->items[2 * (size_t)i];
    const char *comma = i == 0 ? "" : ", ";
    if (i == SHOWN_KEYS) {
      rlw_format(text + used, capacity - used, " and %u more", dict->count / 2 - i);
    } else if (key->kind == RLW_PY_TEXT) {
      rlw_format(text + used, capacity - used, "%s'%.*s'", comma, SHOWN_BYTES, key->text);
    } else {
      rlw_format(text + used, capacity - used, "%s(not text)", comma);
    }
  }
}

static void describe_object(const rlw_py *object, char *text, size_t capacity) {
  const rlw_py *dtype = find_array_parts(object).dtype;
  rlw_array array;
  if (rlw_py_array(object, &array)) {
    rlw_format(text, capacity, "an array of shape %s", rlw_shape_text(&array.shape).text);
  } else if (dtype != NULL) {
    rlw_format(text, capacity, "an array of type '%s' that is damaged or holds no plain numbers",
               rlw_py_text(rlw_py_item(dtype->arguments, 0)));
  } else {
    rlw_format(text, capacity, "an object of class '%s'", rlw_py_class(object));
  }
}

rlw_py_description rlw_py_describe(const rlw_py *value) {
  rlw_py_description description = {"nothing"};
  char *text = description.text;
  const size_t capacity = sizeof description.text;
  if (value == NULL) {
    return description;
  }
  switch (value->kind) {
    case RLW_PY_NONE:
      rlw_format(text, capacity, "None");
      break;
    case RLW_PY_NUMBER:
      rlw_format(text, capacity, "the number %g", value->number);
      break;
    case RLW_PY_TEXT:
    case RLW_PY_GLOBAL:
      rlw_format(text, capacity, "'%.*s'", 200, value->text);
      break;
    case RLW_PY_BYTES:
      rlw_format(text, capacity, "%u bytes", value->count);
      break;
    case RLW_PY_LIST:
      rlw_format(text, capacity, "a list of %u items", value->count);
      break;
    case RLW_PY_DICT:
      describe_dict(value, text, capacity);
      break;
    case RLW_PY_OBJECT:
      describe_object(value, text, capacity);
      break;
  }
  return description;
}
