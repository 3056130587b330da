#include "builder/builder.h"

static rlw_value bind_input(rlw_builder *builder, const rlw_input *input, rlw_value given) {
  if (given == RLW_NONE) {
    return rlw_add_input(builder, input);
  }
  if (rlw_size_of(builder, given) != input->size) {
    return rlw_builder_fail(builder, RLW_MISMATCH, "The input \"%s\" takes %u values, but gets %u.",
                            input->name, input->size, rlw_size_of(builder, given));
  }
  return rlw_reshape(builder, given, input->shape);
}

static rlw_value copy_node(rlw_builder *builder, rlw_node node, const rlw_value *mapped) {
  if (node.op == RLW_OP_CONSTANT) {
    return rlw_emit_constant(builder, node.type, node.shape, node.data);
  }
  if (node.op == RLW_OP_RESHAPE) {
    // Its argument may be of another type now.
    return rlw_reshape(builder, mapped[node.args[0]], node.shape);
  }
  rlw_value *args = rlw_builder_alloc(builder, node.arg_count, sizeof *args);
  for (uint32_t i = 0; args != NULL && i < node.arg_count; i++) {
    args[i] = mapped[node.args[i]];
  }
  node.args = args;
  return rlw_emit(builder, node);
}

rlw_action rlw_embed(rlw_builder *builder, const rlw_builder *part, const rlw_value *inputs,
                     rlw_value *outputs) {
  const rlw_error *failure = rlw_builder_error(part);
  if (failure != NULL) {
    rlw_builder_fail(builder, failure->status, "%s", failure->message);
    return (rlw_action){0};
  }
  const rlw_spec *spec = &part->graph.spec;
  rlw_value *mapped = rlw_builder_alloc(builder, part->graph.last + 1, sizeof *mapped);
  if (mapped == NULL) {
    return (rlw_action){0};
  }
  for (uint32_t i = 0; i < spec->input_count; i++) {
    mapped[spec->inputs[i].value] = bind_input(builder, &spec->inputs[i], inputs[i]);
  }
  for (rlw_value value = 1; value <= part->graph.last; value++) {
    if (part->graph.nodes[value].op != RLW_OP_INPUT) {
      mapped[value] = copy_node(builder, part->graph.nodes[value], mapped);
    }
  }
  for (uint32_t i = 0; i < spec->input_count; i++) {
    const rlw_input *input = &spec->inputs[i];
    if (inputs[i] == RLW_NONE && rlw_graph_has(&part->graph, input->next)) {
      rlw_set_state(builder, mapped[input->value], mapped[input->next]);
    }
  }
  for (uint32_t i = 0; outputs != NULL && i < spec->output_count; i++) {
    outputs[i] = mapped[spec->outputs[i].value];
  }
  rlw_action action = spec->action;
  action.continuous = mapped[action.continuous];
  action.discrete = mapped[action.discrete];
  action.sampled_continuous = mapped[action.sampled_continuous];
  action.sampled_discrete = mapped[action.sampled_discrete];
  return rlw_builder_ok(builder) ? action : (rlw_action){0};
}
