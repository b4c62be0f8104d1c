/* Ends in the way that the character ENDING selects. */
#include <stdint.h>
#include <stdio.h>

#ifndef ENDING
#define ENDING '0'
#endif

int main(void) {
  puts("started");
  const int ending = ENDING;
  switch (ending) {
    case 'l':
      for (;;) continue;
    case 't':
      __asm__ volatile("unimp");
      return 0;
    case 'w':
      for (;;) __asm__ volatile("csrw mie, zero; wfi");
    case 'm':
      *(volatile uint32_t*)0x04000010 = 1; /* Starts a job that was never described. */
      return 0;
    case 'z':
      return 256;
    default:
      return ending - '0';
  }
}
