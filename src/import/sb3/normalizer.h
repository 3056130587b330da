#ifndef RLW_IMPORT_SB3_NORMALIZER_H
#define RLW_IMPORT_SB3_NORMALIZER_H

#include "rlwasm/build.h"

// Writes the bundle of `policy` behind a VecNormalize pickle's statistics, and destroys `policy`.
rlw_status rlw_close_normalized(rlw_builder *policy, const void *pickle, size_t size,
                                rlw_bytes *bundle, rlw_error *error);

#endif
