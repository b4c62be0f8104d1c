/* Drives the engine in slot 3 and the device in slot 4 that host/own_types.hpp defines. */
#include <assert.h>
#include <stdio.h>

#include "sw/bsp/mmio.h"
#include "sw/bsp/sections.h"
#include "sw/drivers/pq.h"

PRELOADED uint64_t given, answer;

int main(void) {
  pq_device copier;
  assert(pq_open_kind(&copier, PQ_ENGINE_CUSTOM) == PQ_OK && copier.slot == 3);
  const uint32_t a[4] = {(uint32_t)given};
  uint32_t c[4] = {0};
  const pq_ring ring = {.n = 4, .q = 97};
  const pq_job job = {.command = PQ_OPERATION_NTT,
                      .ring = &ring,
                      .c = pq_in_memory(1, PQ_UINT32, c),
                      .a = pq_in_memory(0, PQ_UINT32, a)};
  assert(pq_run(&copier, &job) == PQ_OK);

  const uintptr_t adder = 0x05000000;
  assert(mmio_read32(adder) == 0xADD);
  mmio_write32(adder + 4, c[0]);
  answer = mmio_read32(adder + 4);
  assert(mmio_read32(0x0c001008) == 1u << 4); /* PLIC source 68 is pending. */
  puts("passed");
  return 0;
}
