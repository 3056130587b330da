// Rough handling that every parser must survive. The sanitizers do most of the asserting.
#ifndef RLW_TESTS_EXERCISE_H
#define RLW_TESTS_EXERCISE_H

#include "rlwasm/types.h"

typedef rlw_status file_reader(const uint8_t *data, size_t size);

// Loads a bundle and, unless it is very large, steps agents in every mode. Returns why it did not
// load, or RLW_OUT_OF_MEMORY if a later allocation failed.
rlw_status exercise_bundle(const uint8_t *data, size_t size);
// The whole file must be read, and every shorter prefix refused.
void check_prefixes(file_reader *read, const uint8_t *data, size_t size);
// Gives how many shorter prefixes are read, for formats in which a prefix can be a valid file.
size_t count_readable_prefixes(file_reader *read, const uint8_t *data, size_t size);
// Fails each allocation of a read in turn: each must give RLW_OUT_OF_MEMORY and leak nothing.
void check_allocation_failures(file_reader *read, const uint8_t *data, size_t size);

#endif
