/* Uses every public function, type and name of the firmware kit. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sw/bsp/boot.h"
#include "sw/bsp/csr.h"
#include "sw/bsp/interrupt.h"
#include "sw/bsp/memory_map.h"
#include "sw/bsp/mmio.h"
#include "sw/bsp/region.h"
#include "sw/bsp/sections.h"
#include "sw/bsp/timer.h"
#include "sw/drivers/pq.h"

#define PINNED(name, value) _Static_assert((name) == (value), #name);
#include "kit_names.inc"

enum { N = 256 };
PRELOADED uint32_t preloaded = 5;
UNINITIALIZED static int16_t c[2][N];
UNINITIALIZED static pq_descriptor descriptors[4];
/* (1 + 2 x) (-3 + x^255) = -5 - 6 x + x^255 */
static const int16_t a[N] = {1, 2}, b[N] = {-3, [N - 1] = 1}, product[N] = {-5, -6, [N - 1] = 1};

static bool take_product(int16_t* result) {
  const bool right = memcmp(result, product, sizeof product) == 0;
  memset(result, 0, sizeof product);
  return right;
}

static void check_windows(pq_device* device, const pq_job* job) {
  assert(pq_run(device, job) == PQ_OK && take_product(c[0]));
  assert(pq_start(device, job) == PQ_OK && pq_finish(device, job) == PQ_OK && take_product(c[0]));
  assert(pq_run_with_retries(device, job, 2, c[1]) == PQ_OK && take_product(c[0]));
  assert(pq_jobs_done(device) >= 4 && pq_busy_cycles(device) > 0);
}

static void check_queue(pq_device* device, const pq_job* job) {
  pq_ticket ticket;
  assert(pq_attach_queue(device, descriptors, 3) == PQ_BAD_ARGUMENT);
  assert(pq_attach_queue(device, descriptors, 4) == PQ_OK);
  assert(pq_submit(device, job, &ticket) == PQ_OK && pq_poll(device, ticket) == PQ_PENDING);
  pq_flush(device);
  assert(pq_wait(device, ticket) == PQ_OK && take_product(c[0]));

  pq_use_interrupts(device, true);
  assert(pq_enqueue(device, job, NULL) == PQ_OK && pq_wait_all(device) == PQ_OK && take_product(c[0]));
  const pq_stride next = {.slots = 1, .bytes = sizeof c[0]}, same = {0, 0};
  const pq_series series = {.first = *job, .count = 2, .c = next, .a = same, .b = same};
  memset(c, 0, sizeof c);
  assert(pq_submit_series(device, &series, &ticket) == PQ_OK);
  assert(pq_submit_series(device, &series, NULL) == PQ_QUEUE_FULL);
  assert(pq_wait(device, ticket) == PQ_OK && take_product(c[0]) && take_product(c[1]));
  pq_use_interrupts(device, false);
}

static void check_failure(pq_device* device, pq_job job) {
  job.a = pq_resident(0xffff, PQ_INT16);
  pq_ticket ticket;
  assert(pq_enqueue(device, &job, &ticket) == PQ_OK && pq_wait_all(device) == PQ_DEVICE_ERROR);
  const pq_error error = pq_take_error(device);
  assert(error.code == PQ_ERROR_BAD_SLOT && error.tag == (uint16_t)ticket && error.detail == 0xffff);
  assert(*pq_error_text(error.code) != 0 && *pq_result_text(PQ_TIMEOUT) != 0);
  assert(pq_abort(device) == PQ_OK && pq_reset(device) == PQ_OK && pq_wipe(device) == PQ_OK);
}

static void check_driver(enum pq_engine_code kind) {
  pq_device device;
  assert(pq_open_kind(&device, kind) == PQ_OK && pq_open(&device, device.slot) == PQ_OK);
  assert(device.kind == kind && device.operations != 0 && pq_supports(&device, PQ_OPERATION_MULTIPLY));
  assert(device.largest_n >= N && device.operand_slots >= 4 && device.queue_depth >= 4);
  pq_set_timeout(&device, 100000);

  const pq_ring ring = {.n = N, .q = device.needs_secret ? 8192 : 7681, .root = 0};
  pq_job job = {.command = PQ_OPERATION_MULTIPLY | pq_pairs(1),
                .ring = &ring,
                .c = pq_in_memory(2, PQ_INT16, c[0]),
                .a = pq_in_memory(0, PQ_INT16, a),
                .b = pq_in_memory(1, PQ_INT16, b)};
  if (device.needs_secret) {
    const uint32_t secret = pq_secret_slot(device.secret_slots - 1);
    const pq_job load = {.command = PQ_OPERATION_LOAD_SECRET | secret, .ring = &ring, .b = job.b};
    assert(pq_run(&device, &load) == PQ_OK);
    job.command |= PQ_USE_SECRET | secret;
    job.b = (pq_operand){0};
  }
  check_windows(&device, &job);
  check_queue(&device, &job);
  check_failure(&device, job);
}

static void on_uart(void* calls) {
  mmio_write8(UART_BASE + 1, 0);
  ++*(volatile int*)calls;
}

static void check_interrupts(void) {
  static volatile int calls;
  const interrupt_handler handler = on_uart;
  assert(interrupt_attach(UART_SOURCE, handler, (void*)&calls));
  const bool were_unmasked = interrupts_mask();
  mmio_write8(UART_BASE + 1, 2); /* The 16550 interrupts when it can transmit. */
  assert(mmio_read8(UART_BASE + 1) == 2);
  interrupt_wait();
  assert(calls == 1);
  interrupt_detach(UART_SOURCE);

  const uint64_t deadline = timer_now() + 10 * TIMER_TICKS_PER_MICROSECOND;
  timer_set_alarm(deadline);
  interrupt_wait();
  timer_cancel_alarm();
  interrupts_restore(were_unmasked);
  assert(timer_now() >= deadline);
  timer_sleep_until(deadline + 100);
  assert(mmio_read_counter(CLINT_BASE + 0xbff8) >= deadline + 100 && timer_cycles() > 0);
}

static void check_support(void) {
  uintptr_t scratch;
  CSR_WRITE(mscratch, 3);
  CSR_SET(mscratch, 4);
  CSR_CLEAR(mscratch, 1);
  CSR_READ(mscratch, scratch);
  assert(scratch == 6);
  mmio_write32(ACCELERATOR_BASE + PQ_JOB_N_OFFSET, 77);
  mmio_fence();
  assert(mmio_read32(ACCELERATOR_BASE + PQ_JOB_N_OFFSET) == 77);
  assert(memcmp(boot_device_tree, "\xd0\x0d\xfe\xed", 4) == 0);
  uint8_t* const allocated = malloc(16);
  assert(allocated != NULL && allocated < __free_ram_start && preloaded == 5);
}

int main(void) {
  pq_device device;
  assert(pq_open(&device, 7) == PQ_NO_DEVICE);
  region_enter("driver");
  check_driver(PQ_ENGINE_PIM);
  check_driver(PQ_ENGINE_CROSSBAR);
  check_driver(PQ_ENGINE_FPGA);
  region_leave();
  check_interrupts();
  check_support();
  puts("passed");
  return 0;
}
