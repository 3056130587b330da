#ifndef RLW_BASE_ERROR_H
#define RLW_BASE_ERROR_H

#include <stdarg.h>

#include "rlwasm/types.h"

#define RLW_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

// Returns from the calling function with the status of a call that fails.
#define RLW_TRY(call)                       \
  do {                                      \
    const rlw_status tried_status = (call); \
    if (tried_status != RLW_OK) {           \
      return tried_status;                  \
    }                                       \
  } while (0)

// These format %s %.*s %c %d %u %zu %lld %llu %g and %%, at a fraction of snprintf's code size.
// Text that does not fit is cut.
void rlw_format(char *text, size_t capacity, const char *format, ...) RLW_PRINTF(3);
void rlw_vformat(char *text, size_t capacity, const char *format, va_list arguments);

// Fills `error`, unless it is NULL, and returns `status`.
rlw_status rlw_fail(rlw_error *error, rlw_status status, const char *format, ...) RLW_PRINTF(3);
rlw_status rlw_fail_out_of_memory(rlw_error *error);
// Adds to the message of an error that is already set.
void rlw_error_append(rlw_error *error, const char *format, ...) RLW_PRINTF(2);

#endif
