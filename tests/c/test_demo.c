#include "check.h"
#include "exercise.h"
#include "read_demo.h"

static const struct {
  const char *path;
  uint32_t steps, dones;
  // Those that end in the trailer, or after a step of a file that was never closed.
  size_t whole_prefixes;
} recordings[] = {
    {"tests/fixtures/demo/hybrid.demo", 14, 2, 19},
    {"tests/fixtures/demo/flat-cameras.demo", 6, 1, 25},
    {"tests/fixtures/demo/chw.demo", 3, 1, 16},
    {"tests/fixtures/demo/unclosed.demo", 11, 2, 10},
    {"tests/fixtures/demo/folder/a.demo", 11, 2, 0},
};

static rlw_status read_whole(const uint8_t *data, size_t size) {
  demo_totals totals;
  return read_demo(data, size, size, 0, &totals);
}

int main(void) {
  for (size_t i = 0; i < sizeof recordings / sizeof *recordings; i++) {
    const rlw_bytes file = read_file(recordings[i].path);
    demo_totals whole;
    CHECK(read_demo(file.data, file.size, file.size, 0, &whole) == RLW_OK);
    CHECK(whole.steps == recordings[i].steps && whole.dones == recordings[i].dones);
    for (size_t window = 0; window < 300; window += 7) {
      demo_totals pieces;
      CHECK(read_demo(file.data, file.size, window, 0, &pieces) == RLW_OK);
      CHECK(pieces.steps == whole.steps && pieces.rewards == whole.rewards &&
            pieces.observations == whole.observations);
    }
    CHECK(count_readable_prefixes(read_whole, file.data, file.size) ==
          recordings[i].whole_prefixes);
    check_allocation_failures(read_whole, file.data, file.size);
    free(file.data);
  }
  return 0;
}
