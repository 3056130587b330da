#include "base/error.h"

#include <math.h>
#include <string.h>

typedef struct writer {
  char *at, *last;
} writer;

static void put_text(writer *out, const char *text, size_t limit) {
  for (size_t i = 0; i < limit && text[i] != '\0' && out->at < out->last; i++) {
    *out->at++ = text[i];
  }
}

static void put_char(writer *out, char character) { put_text(out, &character, 1); }

static void put_unsigned(writer *out, unsigned long long number) {
  char digits[20];
  size_t first = sizeof digits;
  do {
    digits[--first] = (char)('0' + number % 10);
    number /= 10;
  } while (number != 0);
  put_text(out, digits + first, sizeof digits - first);
}

static void put_signed(writer *out, long long number) {
  if (number < 0) {
    put_char(out, '-');
  }
  put_unsigned(out, number < 0 ? 0 - (unsigned long long)number : (unsigned long long)number);
}

// Six decimals at most, with an exponent where the number is very large or small.
static void put_real(writer *out, double number) {
  if (number < 0) {
    put_char(out, '-');
    number = -number;
  }
  if (!isfinite(number)) {
    put_text(out, isnan(number) ? "NaN" : "Infinity", SIZE_MAX);
    return;
  }
  int exponent = 0;
  if (number >= 1e12 || (number > 0 && number < 1e-3)) {
    for (; number >= 10; exponent++) {
      number /= 10;
    }
    for (; number < 1; exponent--) {
      number *= 10;
    }
  }
  unsigned long long millionths = (unsigned long long)(number * 1e6 + 0.5);
  put_unsigned(out, millionths / 1000000);
  millionths %= 1000000;
  put_text(out, ".", millionths != 0);
  for (; millionths != 0; millionths = millionths % 100000 * 10) {
    put_unsigned(out, millionths / 100000);
  }
  if (exponent != 0) {
    put_char(out, 'e');
    put_signed(out, exponent);
  }
}

void rlw_vformat(char *text, size_t capacity, const char *format, va_list arguments) {
  writer out = {text, text + capacity - 1};
  for (const char *at = format; *at != '\0'; at++) {
    if (*at != '%' || *++at == '%') {
      put_char(&out, *at);
    } else if (*at == 's') {
      put_text(&out, va_arg(arguments, const char *), SIZE_MAX);
    } else if (*at == '.') {
      const size_t length = (size_t)va_arg(arguments, int);
      put_text(&out, va_arg(arguments, const char *), length);
      at += 2;
    } else if (*at == 'c') {
      put_char(&out, (char)va_arg(arguments, int));
    } else if (*at == 'd') {
      put_signed(&out, va_arg(arguments, int));
    } else if (*at == 'u') {
      put_unsigned(&out, va_arg(arguments, unsigned));
    } else if (*at == 'g') {
      put_real(&out, va_arg(arguments, double));
    } else if (*at == 'z') {
      put_unsigned(&out, va_arg(arguments, size_t));
      at++;
    } else {
      at += 2;
      if (*at == 'd') {
        put_signed(&out, va_arg(arguments, long long));
      } else {
        put_unsigned(&out, va_arg(arguments, unsigned long long));
      }
    }
  }
  text[out.at - text] = '\0';
}

void rlw_format(char *text, size_t capacity, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  rlw_vformat(text, capacity, format, arguments);
  va_end(arguments);
}

rlw_status rlw_fail(rlw_error *error, rlw_status status, const char *format, ...) {
  if (error != NULL) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    rlw_vformat(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
  }
  return status;
}

rlw_status rlw_fail_out_of_memory(rlw_error *error) {
  return rlw_fail(error, RLW_OUT_OF_MEMORY,
                  "Out of memory. Dispose of policies and agents that are no longer needed.");
}

void rlw_error_append(rlw_error *error, const char *format, ...) {
  if (error != NULL) {
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    rlw_vformat(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
  }
}
