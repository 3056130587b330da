// Exact math natively gives the hash that tests/helpers/hash.js expects of every wasm host.
#include <string.h>

#include "check.h"
#include "kernels/multiply.h"
#include "rlwasm/rlwasm.h"

enum { AGENTS = 23 };

static void mix(uint32_t *hash, const void *words, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t word = 0;
    memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
    *hash = (*hash ^ word ^ (word >> 15)) * 16777619U;
  }
}

static rlw_agents *fed_agents(const rlw_policy *policy, rlw_mode mode) {
  const rlw_spec *spec = rlw_policy_spec(policy);
  rlw_agents *agents = NULL;
  CHECK(rlw_agents_create(policy, AGENTS, mode, &agents, NULL) == RLW_OK);
  for (uint32_t index = 0; index < spec->input_count; index++) {
    const rlw_input *input = &spec->inputs[index];
    const bool is_fed = input->role != RLW_MASK && (input->role != RLW_STATE || mode == RLW_RAW);
    for (uint32_t i = 0; is_fed && i < AGENTS * input->size; i++) {
      const double x = input->kind == RLW_FEATURE ? i * 37 % 16 : (i * 37 + 11) % 64 / 64.0;
      if (input->type == RLW_F64) {
        ((double *)rlw_agents_input(agents, index))[i] = x;
      } else {
        ((float *)rlw_agents_input(agents, index))[i] = (float)x;
      }
    }
  }
  return agents;
}

static void mix_bundle(uint32_t *hash, const char *name) {
  char path[64];
  CHECK(snprintf(path, sizeof path, "tests/fixtures/format1/%s.rlw", name) > 0);
  const rlw_bytes bundle = read_file(path);
  rlw_policy *policy = NULL;
  CHECK(rlw_policy_load(bundle.data, bundle.size, &policy, NULL) == RLW_OK);
  free(bundle.data);
  const rlw_spec *spec = rlw_policy_spec(policy);

  rlw_agents *raw = fed_agents(policy, RLW_RAW);
  CHECK(rlw_agents_step(raw, AGENTS, NULL) == RLW_OK);
  for (uint32_t i = 0; i < spec->output_count; i++) {
    mix(hash, rlw_agents_output(raw, i), (size_t)AGENTS * spec->outputs[i].size);
  }
  rlw_agents_destroy(raw);

  rlw_agents *crowd = fed_agents(policy, spec->action.can_sample ? RLW_SAMPLE : RLW_DETERMINISTIC);
  for (uint32_t agent = 0; agent < AGENTS; agent++) {
    CHECK(rlw_agents_seed(crowd, agent, 7, agent, NULL) == RLW_OK);
  }
  for (int step = 0; step < 2; step++) {
    CHECK(rlw_agents_step(crowd, AGENTS, NULL) == RLW_OK);
    mix(hash, rlw_agents_continuous(crowd), (size_t)AGENTS * spec->action.continuous_size);
    mix(hash, rlw_agents_discrete(crowd), (size_t)AGENTS * spec->action.discrete_size);
  }
  rlw_agents_destroy(crowd);
  rlw_policy_destroy(policy);
}

static uint32_t expected_hash(void) {
  static const char label[] = "EXPECTED_HASH = '";
  const rlw_bytes source = read_file("tests/helpers/hash.js");
  source.data[source.size - 1] = '\0';
  const char *found = strstr((const char *)source.data, label);
  CHECK(found != NULL);
  const uint32_t hash = (uint32_t)strtoul(found + strlen(label), NULL, 16);
  free(source.data);
  return hash;
}

int main(void) {
  static const char *const bundles[] = {"mlp",       "int16",     "vision",
                                        "recurrent", "functions", "features"};
  for (rlw_tile_rows = RLW_SHORT_TILE_ROWS; rlw_tile_rows <= RLW_TILE_ROWS; rlw_tile_rows++) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < RLW_COUNT(bundles); i++) {
      mix_bundle(&hash, bundles[i]);
    }
    CHECK(hash == expected_hash());
  }
  return 0;
}
