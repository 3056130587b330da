#include "runtime/policy.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bundle/bundle.h"
#include "kernels/multiply.h"

// These keep a small bundle that uses its constants many times from taking much memory.
enum { REPEATED_ALLOWANCE = 32 << 20, REPEATED_MULTIPLE = 16, STATISTICS_ALLOWANCE = 1 << 20 };

static rlw_status plan_mode(rlw_policy *policy, rlw_mode mode, rlw_arena *temporary,
                            rlw_error *error) {
  const rlw_spec *spec = &policy->graph.spec;
  const rlw_action *action = &spec->action;
  uint8_t *results = rlw_arena_alloc(temporary, policy->graph.last + 1, 1);
  if (results == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  if (mode == RLW_RAW) {
    for (uint32_t i = 0; i < spec->output_count; i++) {
      results[spec->outputs[i].value] = 1;
    }
  } else {
    results[rlw_action_part(action->continuous, action->sampled_continuous, mode)] = 1;
    results[rlw_action_part(action->discrete, action->sampled_discrete, mode)] = 1;
    for (uint32_t i = 0; i < spec->input_count; i++) {
      results[spec->inputs[i].next] = 1;
    }
  }
  return rlw_plan_create(&policy->graph, results, temporary, &policy->plans[mode], error);
}

static rlw_status fail_weights(const rlw_node *node, rlw_error *error) {
  return rlw_fail(error, RLW_BAD_FILE,
                  "A %s of %s holds NaN or weights out of range. Did the training diverge?",
                  rlw_ops[node->op].name, rlw_shape_text(&node->shape).text);
}

// Moves a constant out of the bundle, flushing its subnormals. Infinities are how masks are made.
static rlw_status keep_constant(rlw_graph *graph, rlw_node *node, bool flushes, rlw_error *error) {
  void *copy = rlw_arena_copy(&graph->arena, node->data, node->size, rlw_type_bytes(node->type));
  node->data = copy;
  if (copy == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  for (uint32_t i = 0; i < node->size; i++) {
    float *narrow = node->type == RLW_F32 ? (float *)copy + i : NULL;
    if (narrow != NULL ? isnan(*narrow) : isnan(((double *)copy)[i])) {
      return fail_weights(node, error);
    }
    if (flushes && narrow != NULL && fabsf(*narrow) < FLT_MIN) {
      *narrow *= 0;
    }
  }
  return RLW_OK;
}

// Keeps the constants that are read at run time, and lets go of those that were packed.
static rlw_status keep_constants(rlw_graph *graph, rlw_arena *temporary, rlw_error *error) {
  enum { READ = 1, COMPARED = 2 };
  uint8_t *uses = rlw_arena_alloc(temporary, graph->last + 1, 1);
  if (uses == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  rlw_bundle_mark_contract(graph, uses);
  for (rlw_value value = graph->last; value != RLW_NONE; value--) {
    rlw_node *node = &graph->nodes[value];
    for (uint32_t i = 0; i < (rlw_ops[node->op].packs ? 1 : node->arg_count); i++) {
      uses[node->args[i]] |= node->op == RLW_OP_FEATURES ? COMPARED : READ;
    }
    if (node->op == RLW_OP_CONSTANT && uses[value] != 0) {
      RLW_TRY(keep_constant(graph, node, uses[value] == READ, error));
    } else {
      node->data = NULL;
    }
  }
  return RLW_OK;
}

// Dense layers with the same parameters, as in an unrolled recurrence, share one packed form. Any
// other use of the same weights packs them again, up to a limit.
static rlw_status find_twins(const rlw_graph *graph, size_t bundle_size, rlw_value *twins,
                             rlw_error *error) {
  const rlw_node *nodes = graph->nodes;
  uint64_t repeated = 0;
  for (rlw_value value = 1; value <= graph->last; value++) {
    const rlw_node *node = &nodes[value];
    twins[value] = node->op == RLW_OP_CONSTANT ? RLW_NONE : value;
    if (!rlw_ops[node->op].packs) {
      continue;
    }
    // The entry of weights holds the last layer that packed them.
    rlw_value *earlier = &twins[node->args[1]];
    if (*earlier != RLW_NONE) {
      const uint32_t width = rlw_shape_back(&node->shape, 0);
      bool is_twin = node->op != RLW_OP_CONV;
      for (uint32_t i = 2; is_twin && i < node->arg_count; i++) {
        is_twin = memcmp(rlw_arg(node, nodes, i)->data, rlw_arg(&nodes[*earlier], nodes, i)->data,
                         width * sizeof(float)) == 0;
      }
      const uint64_t rows = is_twin ? 1 : rlw_arg(node, nodes, 1)->size / width;
      repeated += rows * rlw_round_up(width, RLW_PANEL) * sizeof(float);
      twins[value] = is_twin ? *earlier : value;
    }
    *earlier = twins[value];
    if (repeated > REPEATED_ALLOWANCE + (uint64_t)REPEATED_MULTIPLE * bundle_size) {
      return rlw_fail(error, RLW_TOO_LARGE,
                      "Layers repeat their weights past the limit of 32 MiB plus 16 times the "
                      "bundle.");
    }
  }
  return RLW_OK;
}

static rlw_status prepare_steps(rlw_policy *policy, size_t bundle_size, rlw_arena *temporary,
                                rlw_error *error) {
  rlw_graph *graph = &policy->graph;
  rlw_prepared *prepared = rlw_arena_alloc(temporary, graph->last + 1, sizeof *prepared);
  rlw_value *twins = rlw_arena_alloc(temporary, graph->last + 1, sizeof *twins);
  if (prepared == NULL || twins == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  RLW_TRY(find_twins(graph, bundle_size, twins, error));
  for (rlw_plan *plan = policy->plans; plan < policy->plans + RLW_MODES; plan++) {
    for (rlw_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
      rlw_preparer *prepare = rlw_ops[step->node->op].prepare;
      rlw_prepared *own = &prepared[twins[step->node->storage]];
      if (prepare != NULL && own->data == NULL) {
        const rlw_status status = prepare(step->node, graph->nodes, &graph->arena, own);
        if (status != RLW_OK) {
          return status == RLW_OUT_OF_MEMORY ? rlw_fail_out_of_memory(error)
                                             : fail_weights(step->node, error);
        }
      }
      if (own->work_floats > RLW_MAX_SCRATCH_BYTES / sizeof(float)) {
        return rlw_fail(error, RLW_TOO_LARGE,
                        "A %s needs more than the limit of %d bytes of scratch.",
                        rlw_ops[step->node->op].name, RLW_MAX_SCRATCH_BYTES);
      }
      step->prepared = own->data;
      plan->work_floats = rlw_max(plan->work_floats, (uint32_t)own->work_floats);
    }
  }
  return RLW_OK;
}

static const double *widen(rlw_graph *graph, const rlw_node *constant, uint32_t first,
                           uint32_t count) {
  if (constant->type == RLW_F64) {
    return (const double *)constant->data + first;
  }
  double *wide = rlw_arena_alloc(&graph->arena, count, sizeof *wide);
  for (uint32_t i = 0; wide != NULL && i < count; i++) {
    wide[i] = ((const float *)constant->data)[first + i];
  }
  return wide;
}

// Gives each input the statistics of the standardizer that reads it, alone or joined with others.
static rlw_status find_statistics(rlw_graph *graph, size_t budget, rlw_arena *temporary,
                                  rlw_error *error) {
  rlw_input **input_at = rlw_arena_alloc(temporary, graph->last + 1, sizeof(rlw_input *));
  if (input_at == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  for (uint32_t i = 0; i < graph->spec.input_count; i++) {
    input_at[graph->spec.inputs[i].value] = (rlw_input *)&graph->spec.inputs[i];
  }
  for (const rlw_node *node = graph->nodes + 1; node <= graph->nodes + graph->last; node++) {
    if (node->op != RLW_OP_STANDARDIZE || node->size > budget) {
      continue;
    }
    budget -= node->size;
    const rlw_node *source = &graph->nodes[rlw_arg(node, graph->nodes, 0)->storage];
    const bool is_joined =
        source->op == RLW_OP_CONCAT &&
        rlw_shape_product(&source->shape, 0,
                          ((const rlw_axis_attributes *)source->attributes)->axis) == 1;
    for (uint32_t i = 0, first = 0; i < (is_joined ? source->arg_count : 1); i++) {
      const rlw_node *part = is_joined ? rlw_arg(source, graph->nodes, i) : source;
      rlw_input *input = input_at[part->storage];
      if (input != NULL && input->mean == NULL) {
        input->mean = widen(graph, rlw_arg(node, graph->nodes, 1), first, part->size);
        input->inverse_std = widen(graph, rlw_arg(node, graph->nodes, 2), first, part->size);
        if (input->mean == NULL || input->inverse_std == NULL) {
          return rlw_fail_out_of_memory(error);
        }
      }
      first += part->size;
    }
  }
  return RLW_OK;
}

static rlw_status load(rlw_policy *policy, const void *bundle, size_t size, rlw_arena *temporary,
                       rlw_error *error) {
  rlw_graph *graph = &policy->graph;
  RLW_TRY(rlw_bundle_read(bundle, size, graph, error));
  memcpy(&policy->checksum, (const char *)bundle + offsetof(rlw_bundle_header, checksum),
         sizeof policy->checksum);
  for (int mode = 0; mode < RLW_MODES; mode++) {
    RLW_TRY(plan_mode(policy, (rlw_mode)mode, temporary, error));
  }
  const rlw_plan *sampling = &policy->plans[RLW_SAMPLE];
  for (uint32_t i = 0; i < sampling->step_count; i++) {
    graph->spec.action.can_sample |= sampling->steps[i].node->op == RLW_OP_NOISE;
  }
  RLW_TRY(prepare_steps(policy, size, temporary, error));
  RLW_TRY(keep_constants(graph, temporary, error));
  return find_statistics(graph, STATISTICS_ALLOWANCE + size / sizeof(float), temporary, error);
}

rlw_status rlw_policy_load(const void *bundle, size_t size, rlw_policy **policy, rlw_error *error) {
  *policy = calloc(1, sizeof **policy);
  if (*policy == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  rlw_arena temporary = {0};
  const rlw_status status = load(*policy, bundle, size, &temporary, error);
  rlw_arena_free(&temporary);
  if (status != RLW_OK) {
    rlw_policy_destroy(*policy);
    *policy = NULL;
  }
  return status;
}

void rlw_policy_destroy(rlw_policy *policy) {
  if (policy != NULL) {
    rlw_arena_free(&policy->graph.arena);
    free(policy);
  }
}

const rlw_spec *rlw_policy_spec(const rlw_policy *policy) { return &policy->graph.spec; }

bool rlw_policy_layer(const rlw_policy *policy, uint32_t index, rlw_layer *layer) {
  const rlw_action *action = &policy->graph.spec.action;
  const bool acts = action->continuous_size + action->discrete_size != 0;
  const rlw_plan *plan = &policy->plans[acts ? RLW_DETERMINISTIC : RLW_RAW];
  if (index >= plan->step_count) {
    return false;
  }
  const rlw_node *node = plan->steps[index].node;
  const bool multiplies = rlw_ops[node->op].packs || node->op == RLW_OP_MATMUL;
  *layer = (rlw_layer){rlw_ops[node->op].name, rlw_variant_name(node), node->shape, 0,
                       multiplies ? node->cost : 0};
  for (uint32_t i = 0; i < node->arg_count; i++) {
    const rlw_node *arg = rlw_arg(node, policy->graph.nodes, i);
    layer->parameters += arg->op == RLW_OP_CONSTANT ? arg->size : 0;
  }
  return true;
}
