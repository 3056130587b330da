// The graph form of base/bounds.h. Failures go to the builder.
#ifndef RLW_MODELS_RESCALE_H
#define RLW_MODELS_RESCALE_H

#include "rlwasm/build.h"
#include "rlwasm/import/compose.h"

// Declares the part as an input, and gives its value in [-1, 1].
rlw_value rlw_add_normalized_input(rlw_builder *builder, const rlw_part *part);
// Takes the continuous actions from [-1, 1] to the bounds of `parts`, and declares those.
void rlw_denormalize_action(rlw_builder *builder, const rlw_part *parts, uint32_t count,
                            rlw_action *action);

#endif
