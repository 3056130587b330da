// The elementary functions and activations against libm, over all of float32.
#include <float.h>

#include "kernels/elementary.h"
#include "kernels/kernel.h"
#include "reference.h"

// The error is within TOLERANCE * max(1, |exact|) or, for the functions that keep their relative
// error, within TOLERANCE * |exact| * (1 + |x| / 16).
#define TOLERANCE 1e-6
// Sine and cosine reduce their argument in float64, which is enough up to here.
#define LARGEST_ANGLE 1e9

static bool keeps_relative_error(rlw_unary_kind kind) {
  return kind == RLW_TANH || kind == RLW_SIGMOID || kind == RLW_SWISH || kind == RLW_ELU ||
         kind == RLW_SOFTPLUS || kind == RLW_MISH || kind == RLW_EXP || kind == RLW_LOG ||
         kind == RLW_ERF;
}

static void check_at(rlw_unary_kind kind, float x) {
  const rlw_function function = {kind, 0.25F, 0.75F};
  const double exact = reference_function(function, x);
  float lanes[RLW_LANES] = {x};
  const uint32_t faults = rlw_map(&function, lanes, lanes, 1);
  CHECK((faults != 0) == (kind == RLW_EXACT_INTEGER && !(fabsf(x) < RLW_MAX_EXACT_INTEGER)));
  if (((kind == RLW_SIN || kind == RLW_COS) && isfinite(x) && fabsf(x) > LARGEST_ANGLE) ||
      (isinf(x) && isnan(exact))) {
    return;
  }
  const double relative = fabs(exact) * (1 + fmin(fabsf(x), 88) / 16) + 1e-25;
  const double scale = keeps_relative_error(kind) ? relative : fmax(fabs(exact), 1);
  const bool fits = isnan(exact)            ? isnan(lanes[0])
                    : fabs(exact) > FLT_MAX ? lanes[0] == copysign(INFINITY, exact)
                                            : fabs(lanes[0] - exact) <= TOLERANCE * scale;
  if (!fits) {
    (void)fprintf(stderr, "function %d of %.9g is %.9g, not %.9g\n", kind, x, lanes[0], exact);
    abort();
  }
  CHECK(!(kind == RLW_TANH || kind == RLW_SIGMOID) || !(fabsf(lanes[0]) > 1));
}

static void check_function(rlw_unary_kind kind) {
  static const float edges[] = {0,  FLT_TRUE_MIN, FLT_MIN, 0.5F,    1,        2.5F,
                                88, 88.7F,        88.8F,   FLT_MAX, INFINITY, NAN};
  for (size_t i = 0; i < RLW_COUNT(edges); i++) {
    check_at(kind, edges[i]);
    check_at(kind, -edges[i]);
  }
  for (int i = 0; i < 4000; i++) {
    const uint32_t bits = below(UINT32_MAX);
    float any = 0;
    memcpy(&any, &bits, sizeof any);
    check_at(kind, any);
    check_at(kind, between(-2, 2));
    check_at(kind, between(-20, 20));
  }
}

static void check_powers(void) {
  static const float numbers[] = {0, 1, 2, 3, 0.5F, 0.3F, 7.25F, 1025, INFINITY, NAN};
  const size_t count = 2 * RLW_COUNT(numbers);
  for (size_t i = 0; i < count * count; i++) {
    const float x = numbers[i / count / 2] * (i / count % 2 == 0 ? 1.0F : -1.0F);
    const float y = numbers[i % count / 2] * (i % 2 == 0 ? 1.0F : -1.0F);
    const double exact = powf(x, y);
    CHECK(is_close(rlw_pow(x, y), exact, 1e-5));
  }
  CHECK(rlw_pow(3, 15) == 14348907);
}

int main(void) {
  for (int kind = 0; kind < RLW_UNARY_KINDS; kind++) {
    check_function((rlw_unary_kind)kind);
  }
  check_powers();
  return 0;
}
