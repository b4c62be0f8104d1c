/* Replaces the permutation in the schemes' library, and shows by its exit code that it was called. */
#include <stdlib.h>

#include "sw/crypto/sha3/keccak.h"

void keccak_permute(uint32_t state[KECCAK_WORDS]) {
  (void)state;
  exit(42);
}
