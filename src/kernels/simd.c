#include "kernels/simd.h"

const uint32_t rlw_hidden_zeros[RLW_LANES] = {0};
