#ifndef RLW_MODELS_CARLA_ACTIONS_H
#define RLW_MODELS_CARLA_ACTIONS_H

#include "rlwasm/build.h"
#include "rlwasm/import/carla.h"

// Sets the action that the Carla environment would make of the network's output.
void rlw_carla_set_action(rlw_builder *builder, const rlw_carla *model, rlw_value output);

#endif
