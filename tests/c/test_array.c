#include <math.h>
#include <string.h>

#include "base/shape.h"
#include "check.h"
#include "formats/array.h"

static double read_one(const char *type, const char *bytes) {
  rlw_dtype dtype;
  CHECK(rlw_dtype_parse(type, strlen(type), &dtype));
  const rlw_array array = rlw_array_view(dtype, (rlw_shape){0}, bytes, false);
  double number;
  rlw_array_to_f64(&array, &number);
  return number;
}

static void test_numbers(void) {
  CHECK(read_one("<f2", "\xff\x7b") == 65504 && read_one(">f2", "\x80\x01") == -0x1p-24);
  CHECK(read_one("f2", "\x00\xfc") == -INFINITY && isnan(read_one("f2", "\x01\x7c")));
  CHECK(read_one(">f4", "\x3f\xc0\0\0") == 1.5 && read_one(">f8", "\xc0\x04\0\0\0\0\0\0") == -2.5);
  CHECK(read_one("|i1", "\x80") == -128 && read_one("|u1", "\x80") == 128);
  CHECK(read_one(">i2", "\xff\xfe") == -2 && read_one("<i8", "\0\0\0\0\0\0\0\x80") == -0x1p63);
  CHECK(read_one("|b1", "\x02") == 1);
  static const char *const REFUSED[] = {"", "f1", "<f16", "<c8", "O8", "b2", "xf4"};
  for (size_t i = 0; i < RLW_COUNT(REFUSED); i++) {
    rlw_dtype dtype;
    CHECK(!rlw_dtype_parse(REFUSED[i], strlen(REFUSED[i]), &dtype));
  }
}

static void test_views(void) {
  static const uint8_t BYTES[] = {0, 1, 2, 3, 4, 5};
  const rlw_dtype byte = {RLW_NUMBER_UNSIGNED, 1};
  rlw_array array = rlw_array_view(byte, RLW_SHAPE(2, 3), BYTES, true);
  CHECK(rlw_array_fits(&array, 6) && !rlw_array_fits(&array, 5));
  float numbers[6];
  rlw_array_to_f32(&array, numbers);
  CHECK(numbers[1] == 2 && numbers[2] == 4 && numbers[3] == 1 && numbers[5] == 5);
  array.strides[0] = UINT32_MAX;
  CHECK(!rlw_array_fits(&array, UINT32_MAX));
  array = rlw_array_view(byte, RLW_SHAPE(65536, 65536, 65536, 65536), BYTES, false);
  CHECK(!rlw_array_fits(&array, UINT64_MAX));
}

int main(void) {
  test_numbers();
  test_views();
  return 0;
}
