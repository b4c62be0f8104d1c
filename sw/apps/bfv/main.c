/* The firmware of `pqvp compare bfv4096` and its kin. The front end plays the client: it writes the bfv_
 * globals and the buffers that they point to before the start, and decrypts the product afterwards. */
#include "sw/apps/bfv/request.h"
#include "sw/bsp/region.h"
#include "sw/bsp/sections.h"
#include "sw/crypto/bfv/bfv.h"
#include "sw/offload/offload.h"

_Static_assert((int)BFV_REQUEST_SOFTWARE == (int)OFFLOAD_SOFTWARE,
               "the request and the offload layer must agree");

PRELOADED uint64_t bfv_slot, bfv_n, bfv_q_primes;

/* Addresses. The product has room for three polynomials, and the scratch memory for BFV_SCRATCH_BYTES. */
PRELOADED uint64_t bfv_primes, bfv_roots, bfv_key, bfv_a, bfv_b, bfv_product, bfv_scratch;

static bfv_context context UNINITIALIZED;

static void* at(uint64_t address) { return (void*)(uintptr_t)address; }

int main(void) {
  const bfv_parameters parameters = {(uint32_t)bfv_n, (unsigned)bfv_q_primes, at(bfv_primes), at(bfv_roots)};
  region_enter("setup");
  const bool offloads = offload_select((unsigned)bfv_slot) != NULL;
  const bool opened =
      bfv_open(&context, &parameters, offloads ? &bfv_accelerator : &bfv_software, at(bfv_scratch));
  region_leave();
  if (!opened) return OFFLOAD_FAILURE;

  region_enter("multiply");
  bfv_multiply(&context, at(bfv_product), at(bfv_a), at(bfv_b));
  region_leave();
  region_enter("relinearise");
  bfv_relinearise(&context, at(bfv_product), at(bfv_key));
  region_leave();
  offload_close();
  return 0;
}
