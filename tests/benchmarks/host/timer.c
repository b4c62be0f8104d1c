/* Reads the CLINT's time, as a delay loop does. */
#include <stdint.h>

#include "sw/bsp/memory_map.h"

int main(void) {
  const volatile uint32_t* time = (const volatile uint32_t*)(CLINT_BASE + 0xbff8);
  for (int repeat = 0; repeat < REPEATS; ++repeat) (void)*time;
  return 0;
}
