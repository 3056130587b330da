// The size of the windows that a recording is fed in must change nothing.
#include "../c/read_demo.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint32_t options = size % 2 != 0 ? RLW_DEMO_PARTIAL : 0;
  demo_totals whole;
  demo_totals in_pieces;
  const rlw_status status = read_demo(data, size, size, options, &whole);
  if (status != read_demo(data, size, 0, options, &in_pieces) ||
      (status == RLW_OK &&
       (whole.steps != in_pieces.steps || whole.rewards != in_pieces.rewards))) {
    abort();
  }
  return 0;
}
