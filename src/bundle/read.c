#include <string.h>

#include "bundle/bundle.h"

// Once past the end, it stays there and gives zeros.
typedef struct reader {
  const uint8_t *start;
  size_t at, size;
  bool is_broken;
} reader;

static const void *read_bytes(reader *in, uint64_t count) {
  const uint64_t padded = (count + 3) / 4 * 4;
  if (in->is_broken || padded > in->size - in->at) {
    in->is_broken = true;
    return NULL;
  }
  in->at += (size_t)padded;
  return in->start + in->at - padded;
}

static void read_into(reader *in, void *to, size_t count) {
  const void *from = read_bytes(in, count);
  if (from != NULL) {
    memcpy(to, from, count);
  }
}

static uint32_t read_word(reader *in) {
  uint32_t word = 0;
  read_into(in, &word, sizeof word);
  return word;
}

// A count, then that many words. It is either absent or of the expected length.
static const void *read_list(reader *in, uint32_t expected) {
  const uint32_t count = read_word(in);
  in->is_broken |= count != 0 && count != expected;
  return count != 0 ? read_bytes(in, (uint64_t)count * 4) : NULL;
}

static const char *read_text(reader *in) {
  const uint32_t size = read_word(in);
  const char *text = size != 0 ? read_bytes(in, size) : NULL;
  in->is_broken |= text != NULL && text[size - 1] != '\0';
  return in->is_broken ? NULL : text;
}

static rlw_status check_intact(const reader *in, rlw_error *error) {
  return in->is_broken
             ? rlw_fail(error, RLW_BAD_FILE, "The bundle is malformed at byte %zu.", in->at)
             : RLW_OK;
}

static uint32_t size_of(const rlw_graph *graph, rlw_value value) {
  return rlw_graph_has(graph, value) ? graph->nodes[value].size : 0;
}

static rlw_status read_node(reader *in, rlw_graph *graph, rlw_error *error) {
  rlw_node node = {.op = (rlw_op)read_word(in)};
  node.arg_count = read_word(in);
  node.args = read_bytes(in, (uint64_t)node.arg_count * sizeof *node.args);
  node.attribute_bytes = read_word(in);
  node.attributes = read_bytes(in, node.attribute_bytes);
  RLW_TRY(check_intact(in, error));
  RLW_TRY(rlw_graph_add(graph, node, error));
  rlw_node *added = &graph->nodes[graph->last];
  if (added->op == RLW_OP_CONSTANT) {
    read_bytes(in, (0 - in->at) % RLW_BUNDLE_ALIGNMENT);
    added->data = read_bytes(in, (uint64_t)added->size * rlw_type_bytes(added->type));
  }
  return check_intact(in, error);
}

static rlw_status read_input(reader *in, rlw_graph *graph, rlw_error *error) {
  rlw_input input = {.name = read_text(in)};
  input.value = read_word(in);
  input.next = read_word(in);
  input.kind = (rlw_kind)read_word(in);
  input.role = (rlw_role)read_word(in);
  read_into(in, &input.fill, sizeof input.fill);
  read_into(in, &input.image, sizeof input.image);
  input.low = read_list(in, size_of(graph, input.value));
  input.high = read_list(in, size_of(graph, input.value));
  RLW_TRY(check_intact(in, error));
  return rlw_graph_declare_input(graph, &input, error);
}

static rlw_status read_output(reader *in, rlw_graph *graph, rlw_error *error) {
  rlw_output output = {.name = read_text(in)};
  output.value = read_word(in);
  output.kind = (rlw_kind)read_word(in);
  RLW_TRY(check_intact(in, error));
  return rlw_graph_declare_output(graph, &output, error);
}

static rlw_status read_metadata(reader *in, rlw_graph *graph, rlw_error *error) {
  const char *key = read_text(in);
  const char *text = read_text(in);
  RLW_TRY(check_intact(in, error));
  return rlw_graph_set_metadata(graph, key, text, error);
}

static rlw_status read_action(reader *in, rlw_graph *graph, rlw_error *error) {
  rlw_action action = {.continuous = read_word(in)};
  action.discrete = read_word(in);
  action.sampled_continuous = read_word(in);
  action.sampled_discrete = read_word(in);
  const uint32_t continuous = size_of(graph, action.continuous);
  const uint32_t discrete = size_of(graph, action.discrete);
  action.low = read_list(in, continuous);
  action.high = read_list(in, continuous);
  action.branches = read_list(in, discrete);
  action.problem = read_text(in);
  const uint32_t name_count = read_word(in);
  if (name_count != 0) {
    in->is_broken |= name_count != continuous + discrete || name_count > (in->size - in->at) / 4;
    RLW_TRY(check_intact(in, error));
    const char **names = rlw_arena_alloc(&graph->arena, name_count, sizeof *names);
    if (names == NULL) {
      return rlw_fail_out_of_memory(error);
    }
    for (uint32_t i = 0; i < name_count; i++) {
      names[i] = read_text(in);
    }
    action.names = names;
  }
  RLW_TRY(check_intact(in, error));
  return rlw_graph_set_action(graph, &action, error);
}

static rlw_status check_header(const uint8_t *bytes, size_t size, rlw_error *error) {
  rlw_bundle_header header = {0};
  if (size != 0) {
    memcpy(&header, bytes, size < sizeof header ? size : sizeof header);
  }
  if (header.magic != RLW_BUNDLE_MAGIC) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "This is not a .rlw bundle. Make one with rlwasm convert.");
  }
  if (header.version > RLW_BUNDLE_VERSION) {
    return rlw_fail(error, RLW_NEWER_FORMAT,
                    "The bundle has format %u, and this release reads up to format %d. Upgrade "
                    "rlwasm.",
                    header.version, RLW_BUNDLE_VERSION);
  }
  if (size > RLW_MAX_FILE_BYTES) {
    return rlw_fail(error, RLW_TOO_LARGE, "The bundle has %zu bytes, and the limit is %d.", size,
                    RLW_MAX_FILE_BYTES);
  }
  if (size < sizeof header || size < header.size) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The bundle is cut off after %zu bytes. Download or copy it again.", size);
  }
  if (header.version == 0 || size != header.size || size % RLW_BUNDLE_ALIGNMENT != 0 ||
      header.checksum != rlw_checksum(bytes + sizeof header, size - sizeof header)) {
    return rlw_fail(error, RLW_BAD_FILE,
                    "The bundle is damaged: its size or checksum is wrong. Download or copy it "
                    "again, as binary.");
  }
  return RLW_OK;
}

rlw_status rlw_bundle_read(const void *bytes, size_t size, rlw_graph *graph, rlw_error *error) {
  RLW_TRY(check_header(bytes, size, error));
  if ((uintptr_t)bytes % sizeof(double) != 0 &&
      (bytes = rlw_arena_copy(&graph->arena, bytes, size, 1)) == NULL) {
    return rlw_fail_out_of_memory(error);
  }
  reader in = {bytes, sizeof(rlw_bundle_header), size, false};
  static rlw_status (*const sections[])(reader *, rlw_graph *, rlw_error *) = {
      read_node, read_input, read_output, read_metadata};
  for (size_t section = 0; section < sizeof sections / sizeof sections[0]; section++) {
    for (uint32_t left = read_word(&in); left != 0; left--) {
      RLW_TRY(sections[section](&in, graph, error));
    }
  }
  RLW_TRY(read_action(&in, graph, error));
  graph->spec.joined_name = read_text(&in);
  in.is_broken |= size - in.at >= RLW_BUNDLE_ALIGNMENT;
  RLW_TRY(check_intact(&in, error));
  RLW_TRY(rlw_graph_keep_text(graph, &graph->spec.joined_name, error));
  return rlw_graph_check_contract(graph, error);
}
