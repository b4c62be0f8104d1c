/* The firmware of `pqvp mul` and `pqvp ntt`. The front end writes the mul_ globals before the start, and
 * places a, b, c and the scratch memory, each aligned to 8 bytes, from __free_ram_start up. Software needs
 * 160 n bytes of scratch memory, and an accelerator none. */
#include "sw/apps/mul/request.h"
#include "sw/bsp/sections.h"

enum { SOFTWARE_SLOT = 255 };

PRELOADED uint64_t mul_operation, mul_cyclic, mul_q, mul_root, mul_n, mul_count, mul_element_bytes;
PRELOADED uint64_t mul_slot, mul_use_windows, mul_use_polling;
PRELOADED uint64_t mul_a, mul_b, mul_c, mul_scratch, mul_scratch_bytes;
PRELOADED uint64_t mul_timeout_microseconds, mul_spare;

/* The outcome, as in ERROR.CODE. */
PRELOADED uint64_t mul_error;

int main(void) {
  const mul_request request = {
      .command = (uint32_t)mul_operation,
      .cyclic = mul_cyclic != 0,
      .q = mul_q,
      .root = mul_root,
      .n = (size_t)mul_n,
      .count = mul_count,
      .element_bytes = (unsigned)mul_element_bytes,
      .a = (const void*)(uintptr_t)mul_a,
      .b = (const void*)(uintptr_t)mul_b,
      .c = (void*)(uintptr_t)mul_c,
      .timeout_microseconds = (uint32_t)mul_timeout_microseconds,
      .spare = (void*)(uintptr_t)mul_spare,
  };
  mul_error =
      mul_slot == SOFTWARE_SLOT
          ? mul_in_software(&request, (void*)(uintptr_t)mul_scratch, mul_scratch_bytes)
          : mul_on_accelerator(&request, (unsigned)mul_slot, mul_use_windows != 0, mul_use_polling != 0);
  return mul_error != PQ_ERROR_NONE;
}
