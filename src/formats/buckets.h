// MLGO's .buckets files: a feature's quantiles in rising order, one number a line.
#ifndef RLW_FORMATS_BUCKETS_H
#define RLW_FORMATS_BUCKETS_H

#include "rlwasm/types.h"

enum { RLW_MAX_BUCKETS = 1 << 22 };

// The caller releases `*quantiles` with `free`; it is NULL after a failure. `name` is for messages.
rlw_status rlw_buckets_read(const char *name, const uint8_t *data, size_t size, double **quantiles,
                            uint32_t *count, rlw_error *error);

#endif
