// Imports a pickled GaussianPolicy, the format of OpenAI's imitation-learning experts.
#ifndef RLWASM_IMPORT_GAUSSIAN_H
#define RLWASM_IMPORT_GAUSSIAN_H

#include "rlwasm/types.h"

#ifdef __cplusplus
extern "C" {
#endif

// The policy has the input `obs` and the output `action`. No pickled code runs.
rlw_status rlw_import_gaussian(const void *pickle, size_t size, rlw_bytes *bundle,
                               rlw_error *error);

#ifdef __cplusplus
}
#endif

#endif
