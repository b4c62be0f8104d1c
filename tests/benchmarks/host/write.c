/* Writes the UART's scratch register. Unlike a poll, each write is a whole transaction. */
#include <stdint.h>

#include "sw/bsp/memory_map.h"

int main(void) {
  volatile uint8_t* scratch = (volatile uint8_t*)(UART_BASE + 7);
  for (int repeat = 0; repeat < REPEATS; ++repeat) *scratch = (uint8_t)repeat;
  return 0;
}
