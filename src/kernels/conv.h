// Convolution in NHWC, where each row of a window is one run of memory.
#ifndef RLW_KERNELS_CONV_H
#define RLW_KERNELS_CONV_H

#include "kernels/multiply.h"

// An image among zeros. Horizontal figures count floats, not pixels.
typedef struct rlw_padded_image {
  int32_t height, line, top, left;
} rlw_padded_image;

// Copies `height` lines of `line` floats, from line `y` and float `x` of the padded image on.
void rlw_copy_patch(const rlw_padded_image *geometry, const float *image, int32_t y, int32_t x,
                    int32_t height, int32_t line, float *patch);

typedef struct rlw_winograd rlw_winograd;

// Leaves *winograd NULL where the direct way is as quick.
rlw_status rlw_prepare_winograd(const rlw_node *node, const rlw_node *nodes, rlw_arena *arena,
                                const rlw_winograd **winograd, uint64_t *work_floats);
void rlw_run_winograd(const rlw_winograd *layer, const rlw_padded_image *geometry,
                      const float *image, float *work, float *out);

#endif
