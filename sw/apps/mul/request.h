#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sw/drivers/generated/pq_registers.h"

/* Software needs this much scratch memory, aligned to 8 bytes. An accelerator needs none. */
#define MUL_SCRATCH_BYTES(n) (160 * (uint64_t)(n))

/* c = a * b mod (x^n + 1, q), or a transform of a, `count` times over. */
typedef struct {
  /* As in COMMAND: MULTIPLY alone, or NTT or INVERSE_NTT with any of INCOMPLETE and BIT_REVERSED. */
  uint32_t command;
  bool cyclic; /* For complete transforms only. */
  uint64_t q;
  /* Of order 2n, or n if cyclic or incomplete, mod a prime q; 0 if there is none. If b is a secret, the bound
   * on it. */
  uint64_t root;
  size_t n;
  uint64_t count;
  unsigned element_bytes; /* 2, 4 or 8. Elements are unsigned and in [0, q). */
  const void* a;
  const void* b;
  void* c;
  /* For an accelerator that may fail. */
  uint32_t timeout_microseconds; /* 0 for none. */
  void* spare;                   /* If not NULL, room for a second result, to check each against. */
} mul_request;

static inline const char* mul_region_name(const mul_request* request) {
  return request->command == PQ_OPERATION_MULTIPLY ? "multiply" : "ntt";
}

/* Runs the statements with `element` as the request's element type, so that loops need not test it. */
#define MUL_WITH_ELEMENT_TYPE(request, ...)     \
  do {                                          \
    if ((request)->element_bytes == 2) {        \
      typedef uint16_t element;                 \
      __VA_ARGS__                               \
    } else if ((request)->element_bytes == 4) { \
      typedef uint32_t element;                 \
      __VA_ARGS__                               \
    } else {                                    \
      typedef uint64_t element;                 \
      __VA_ARGS__                               \
    }                                           \
  } while (0)

/* Each marks the region "setup", and then the one that mul_region_name() gives. A secret is cleared in
 * the region "wipe". */
enum pq_error_code mul_in_software(const mul_request* request, void* scratch, uint64_t scratch_bytes);
enum pq_error_code mul_on_accelerator(const mul_request* request, unsigned slot, bool use_windows,
                                      bool use_polling);
