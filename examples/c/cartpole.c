// Balances a crowd of cart-poles with a trained policy.   Usage: cartpole POLICY.rlw
#include <math.h>
#include <rlwasm/rlwasm.h>
#include <stdio.h>
#include <stdlib.h>

enum { CARTS = 16, STEPS = 500 };
enum { POSITION, VELOCITY, ANGLE, SPIN, OBSERVATION_SIZE };

// The classic task of Barto, Sutton and Anderson, with Gymnasium's constants.
static bool advance(float *cart, bool push_right) {
  const float tick = 0.02f, gravity = 9.8f, mass = 1.1f, pole_mass = 0.1f, half_length = 0.5f;
  const float sine = sinf(cart[ANGLE]), cosine = cosf(cart[ANGLE]);
  const float leverage = pole_mass * half_length / mass;
  const float drive = (push_right ? 10 : -10) / mass + leverage * cart[SPIN] * cart[SPIN] * sine;
  const float turn =
      (gravity * sine - cosine * drive) / (half_length * 4 / 3 - leverage * cosine * cosine);
  cart[POSITION] += tick * cart[VELOCITY];
  cart[VELOCITY] += tick * (drive - leverage * turn * cosine);
  cart[ANGLE] += tick * cart[SPIN];
  cart[SPIN] += tick * turn;
  return fabsf(cart[POSITION]) < 2.4f && fabsf(cart[ANGLE]) < 0.2094f;
}

static rlw_status simulate(rlw_agents *agents, rlw_error *error) {
  // The input buffer keeps its contents between steps, so the carts can live in it.
  float *carts = (float *)rlw_agents_input(agents, 0);
  const int32_t *pushes = rlw_agents_discrete(agents);
  bool fallen[CARTS] = {false};
  for (int i = 0; i < CARTS; i++) {
    float *cart = carts + i * OBSERVATION_SIZE;
    cart[POSITION] = cart[VELOCITY] = cart[SPIN] = 0;
    cart[ANGLE] = 0.1f * (float)i / CARTS - 0.05f;
  }

  int standing = CARTS;
  for (int step = 0; step < STEPS; step++) {
    const rlw_status status = rlw_agents_step(agents, CARTS, error);
    if (status != RLW_OK) return status;
    for (int i = 0; i < CARTS; i++) {
      if (fallen[i] || advance(carts + i * OBSERVATION_SIZE, pushes[i] == 1)) continue;
      fallen[i] = true;
      standing--;
    }
  }
  printf("%d of %d poles stood for %d steps\n", standing, CARTS, STEPS);
  return RLW_OK;
}

static bool drives_a_cart(const rlw_spec *spec) {
  return spec->input_count > 0 && spec->inputs[0].size == OBSERVATION_SIZE &&
         spec->inputs[0].type == RLW_F32 && spec->action.discrete_size == 1;
}

int main(int argc, char **argv) {
  static uint8_t bundle[1 << 20];
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) {
    fputs("Give the path of a cart-pole policy, as made by `rlwasm convert`.\n", stderr);
    return EXIT_FAILURE;
  }
  const size_t size = fread(bundle, 1, sizeof bundle, file);
  fclose(file);

  rlw_error error = {RLW_MISMATCH, "The policy must take 4 floats and choose 1 action."};
  rlw_policy *policy = NULL;
  rlw_agents *agents = NULL;
  const bool finished =
      rlw_policy_load(bundle, size, &policy, &error) == RLW_OK &&
      drives_a_cart(rlw_policy_spec(policy)) &&
      rlw_agents_create(policy, CARTS, RLW_DETERMINISTIC, &agents, &error) == RLW_OK &&
      simulate(agents, &error) == RLW_OK;
  if (!finished) fprintf(stderr, "%s\n", error.message);
  rlw_agents_destroy(agents);
  rlw_policy_destroy(policy);
  return finished ? EXIT_SUCCESS : EXIT_FAILURE;
}
