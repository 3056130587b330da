#include "formats/npy.h"

#include <string.h>

#include "base/error.h"
#include "base/shape.h"
#include "formats/scanner.h"

static const char MAGIC[] = "\x93NUMPY";
enum {
  MAGIC_SIZE = sizeof MAGIC - 1,
  LENGTH_AT = MAGIC_SIZE + 2,
  LONGEST_PREAMBLE = LENGTH_AT + 4
};

typedef struct header_text {
  rlw_text type;
  bool fortran_order;
  rlw_shape shape;
} header_text;

static bool scan_header(rlw_scanner *scanner, header_text *header) {
  bool has_order = false;
  bool has_shape = false;
  if (!rlw_scan(scanner, "{")) {
    return false;
  }
  for (rlw_text key; rlw_scan_quoted(scanner, &key); (void)rlw_scan(scanner, ",")) {
    bool is_read = rlw_scan(scanner, ":");
    if (rlw_text_is(key, "descr")) {
      is_read &= rlw_scan_quoted(scanner, &header->type);
    } else if (rlw_text_is(key, "fortran_order")) {
      header->fortran_order = rlw_scan(scanner, "True");
      has_order = header->fortran_order || rlw_scan(scanner, "False");
    } else {
      has_shape = rlw_text_is(key, "shape") && rlw_scan_shape(scanner, "(", ")", &header->shape);
      is_read &= has_shape;
    }
    if (!is_read) {
      return false;
    }
  }
  return rlw_scan(scanner, "}") && header->type.data != NULL && has_order && has_shape;
}

static rlw_status fail_cut_off(const char *name, rlw_error *error) {
  return rlw_fail(error, RLW_BAD_FILE, "The array \"%s\" is cut off. Save or copy it again.", name);
}

rlw_status rlw_npy_read_header(const char *name, const uint8_t *data, size_t size,
                               rlw_npy_header *found, rlw_error *error) {
  if (size < LONGEST_PREAMBLE || memcmp(data, MAGIC, MAGIC_SIZE) != 0) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "\"%s\" is not a NumPy array. Save it with numpy.save or numpy.savez.", name);
  }
  const uint32_t version = data[MAGIC_SIZE];
  if (version < 1 || version > 3) {
    return rlw_fail(error, RLW_UNSUPPORTED,
                    "\"%s\" has version %u of the .npy format; rlwasm reads 1 to 3. Save it "
                    "with an older NumPy.",
                    name, version);
  }
  const size_t header_at = version == 1 ? LENGTH_AT + 2 : LONGEST_PREAMBLE;
  size_t header_size = 0;
  for (size_t i = header_at; i-- > LENGTH_AT;) {
    header_size = header_size << 8 | data[i];
  }
  if (header_size > size - header_at) {
    return fail_cut_off(name, error);
  }
  const uint8_t *numbers = data + header_at + header_size;
  rlw_scanner scanner = {(const char *)data + header_at, (const char *)numbers};
  header_text header = {0};
  if (!scan_header(&scanner, &header)) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The header of \"%s\" is damaged, or is not that of a plain array with up to "
                    "%d axes. Save it again with NumPy.",
                    name, RLW_MAX_RANK);
  }
  rlw_dtype dtype;
  if (!rlw_dtype_parse(header.type.data, header.type.length, &dtype)) {
    return rlw_fail(error, RLW_UNSUPPORTED,
                    "\"%s\" has the type '%.*s', which is not a plain number. Save it as float32.",
                    name, (int)header.type.length, header.type.data);
  }
  *found = (rlw_npy_header){dtype, header.shape, header.fortran_order, header_at + header_size};
  return RLW_OK;
}

rlw_status rlw_npy_read(const char *name, const uint8_t *data, size_t size, rlw_array *array,
                        rlw_error *error) {
  rlw_npy_header header = {0};
  RLW_TRY(rlw_npy_read_header(name, data, size, &header, error));
  if (rlw_shape_size(&header.shape) > RLW_MAX_ELEMENTS) {
    return rlw_fail(error, RLW_TOO_LARGE, "\"%s\" has the shape %s; the limit is %d values.", name,
                    rlw_shape_text(&header.shape).text, RLW_MAX_ELEMENTS);
  }
  *array = rlw_array_view(header.dtype, header.shape, data + header.size, header.fortran_order);
  return rlw_array_fits(array, size - header.size) ? RLW_OK : fail_cut_off(name, error);
}
