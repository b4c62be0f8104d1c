/* Drives every engine with its own copy of the addresses, offsets, bits and codes, and nothing of the kit. */
#include <stdint.h>

#define WORD(address) (*(volatile uint32_t*)(uintptr_t)(address))
#define FINISHER WORD(0x00100000)
#define MTIME WORD(0x0200bff8)
#define UART (*(volatile uint8_t*)0x10000000)
#define PLIC_PRIORITY(source) WORD(0x0c000000 + 4 * (source))
#define PLIC_ENABLE(source) WORD(0x0c002000 + (source) / 32 * 4)
#define PLIC_CLAIM WORD(0x0c200004)
#define SLOT_BASE(slot) (0x04000000 + 0x400000 * (slot))
#define SLOT_SOURCE(slot) (64 + (slot))

#define REGISTER(offset) WORD(SLOT_BASE(slot) + (offset))
#define ID REGISTER(0x00)
#define CAPABILITIES REGISTER(0x04)
#define LARGEST_N REGISTER(0x08)
#define LIMITS REGISTER(0x0c)
#define CONTROL REGISTER(0x10)
#define STATUS REGISTER(0x14)
#define ERROR REGISTER(0x18)
#define ERROR_DETAIL REGISTER(0x1c)
#define INTERRUPT_STATE REGISTER(0x20)
#define INTERRUPT_ENABLE REGISTER(0x24)
#define JOBS_DONE REGISTER(0x28)
#define BUSY_CYCLES_LOW REGISTER(0x30)
#define BUSY_CYCLES_HIGH REGISTER(0x34)
#define RING_BASE_LOW REGISTER(0x40)
#define RING_BASE_HIGH REGISTER(0x44)
#define RING_SIZE REGISTER(0x48)
#define RING_TAIL REGISTER(0x4c)
#define RING_HEAD REGISTER(0x50)
#define JOB(word) REGISTER(0x100 + 4 * (word))
#define WINDOW_A(word) REGISTER(0x100000 + 4 * (word))
#define WINDOW_B(word) REGISTER(0x200000 + 4 * (word))
#define WINDOW_C(word) REGISTER(0x300000 + 4 * (word))

/* The words of a descriptor. Those up to TICKET are the JOB registers too. */
enum { COMMAND, SIZE, Q_LOW, Q_HIGH, ROOT_LOW, ROOT_HIGH, A, B, C, TICKET };
enum { A_LOW = 10, A_HIGH, B_LOW, B_HIGH, C_LOW, C_HIGH, DESCRIPTOR_WORDS };

enum { PIM, CROSSBAR, FPGA, EMPTY };
enum { START = 1, ABORT = 2, RESET = 4, WIPE = 8 };
enum { STATUS_BUSY = 1, STATUS_DONE = 2, STATUS_ERROR = 4 };
enum { EVENT_DONE = 1, EVENT_ERROR = 2 };
enum { MOVE, MULTIPLY, INNER_PRODUCT, NTT, INVERSE_NTT, POINTWISE, LOAD_SECRET };
enum { ACCUMULATE = 1 << 4, BIT_REVERSED = 1 << 5, CYCLIC = 1 << 6, INCOMPLETE = 1 << 7 };
enum { USE_SECRET = 1 << 8, QUIET = 1 << 9, PAIRS = 1 << 16, SECRET_SLOT = 1 << 24 };
enum { BYTES_2 = 1 << 16, BYTES_4 = 2 << 16, SIGNED = 1 << 18, TRANSFER = 1 << 19 };
enum { NONE, BUSY, UNSUPPORTED, BAD_SIZE, BAD_MODULUS, NO_ROOT, BAD_ROOT, BAD_SLOT, BAD_FORMAT };
enum { OPERAND_RANGE = 9, SECRET_RANGE, NO_SECRET, CAPACITY, BUS_ERROR, BAD_RING, ABORTED };
#define TICKET_DONE 0x80000000u

/* 62 has order 512 mod 7681. */
enum { N = 256, PRIME = 7681, ROOT = 62, TAG = 0xbeef, RING_ENTRIES = 4 };

static unsigned slot;
static uint32_t job[DESCRIPTOR_WORDS];
static volatile uint32_t ring[RING_ENTRIES][DESCRIPTOR_WORDS];
static volatile int32_t a[2 * N], b[2 * N], c[N];

static void print(const char* text) {
  while (*text != 0) UART = (uint8_t)*text++;
}

#define TEXT(number) #number
#define LINE(number) TEXT(number)
#define CHECK(condition) check(condition, "bare.c:" LINE(__LINE__) " failed in slot ")

static void check(int holds, const char* message) {
  if (holds) return;
  print(message);
  UART = (uint8_t)('0' + slot);
  FINISHER = 1 << 16 | 0x3333;
}

static void describe(uint32_t command) {
  for (int word = 0; word < DESCRIPTOR_WORDS; ++word) job[word] = 0;
  job[COMMAND] = command;
  job[SIZE] = N;
  job[Q_LOW] = slot == CROSSBAR ? 8192 : PRIME;
  job[A] = 0 | BYTES_4 | SIGNED | TRANSFER;
  job[B] = 2 | BYTES_4 | SIGNED | TRANSFER;
  job[C] = 4 | BYTES_4 | TRANSFER;
  job[TICKET] = TAG;
  job[A_LOW] = (uint32_t)(uintptr_t)a;
  job[B_LOW] = (uint32_t)(uintptr_t)b;
  job[C_LOW] = (uint32_t)(uintptr_t)c;
  for (int i = 0; i < N; ++i) c[i] = -1;
}

static uint32_t error_in(uint32_t ticket) {
  CHECK((ticket & TICKET_DONE) && (ticket & 0xffff) == TAG);
  return ticket >> 16 & 0xff;
}

static void start_job(void) {
  for (int word = COMMAND; word <= TICKET; ++word)
    JOB(word) = word >= A && word <= C ? job[word] & ~(uint32_t)TRANSFER : job[word];
  for (int i = 0; i < N; ++i) {
    WINDOW_A(i) = (uint32_t)a[i];
    WINDOW_B(i) = (uint32_t)b[i];
  }
  CONTROL = START;
}

static uint32_t by_windows(void) {
  start_job();
  while (!(STATUS & STATUS_DONE)) continue;
  for (int i = 0; i < N; ++i) c[i] = (int32_t)WINDOW_C(i);
  return error_in(JOB(TICKET));
}

static uint32_t by_ring(void) {
  const uint32_t tail = RING_TAIL;
  for (int word = 0; word < DESCRIPTOR_WORDS; ++word) ring[tail][word] = job[word];
  RING_TAIL = (tail + 1) % RING_ENTRIES;
  while (!(ring[tail][TICKET] & TICKET_DONE) || (STATUS & STATUS_BUSY)) continue;
  CHECK(RING_HEAD == RING_TAIL);
  return error_in(ring[tail][TICKET]);
}

static void control(uint32_t bit) {
  CONTROL = bit;
  while (STATUS & STATUS_BUSY) continue;
}

static void open_device(void) {
  control(RESET);
  CHECK(STATUS == 0 && RING_SIZE == 0 && JOBS_DONE == 0);
  CHECK(ID >> 16 == 0x5051 && (ID >> 8 & 0xff) == 1 && (ID & 0xff) == slot + 1);
  const uint32_t operations = slot == CROSSBAR ? 0x46 : 0x3e;
  CHECK((CAPABILITIES & operations) == operations);
  CHECK(slot != CROSSBAR || ((CAPABILITIES >> 16 & 0xff) >= 2 && (CAPABILITIES >> 24 & 1)));
  CHECK(LARGEST_N >= N && (LIMITS & 0xffff) >= 8 && LIMITS >> 16 >= RING_ENTRIES);
  RING_BASE_LOW = (uint32_t)(uintptr_t)ring;
  RING_BASE_HIGH = 0;
  RING_SIZE = RING_ENTRIES;
}

/* a = (1 + 2 x, 10) and b = (-3 + x^255, 1), so a[0] b[0] = -5 - 6 x + x^255. */
static void fill_factors(void) {
  for (int i = 0; i < 2 * N; ++i) a[i] = b[i] = 0;
  a[0] = 1, a[1] = 2, a[N] = 10;
  b[0] = -3, b[N - 1] = 1, b[N] = 1;
}

static int c_is(int32_t first, int32_t second, int32_t last) {
  for (int i = 2; i < N - 1; ++i)
    if (c[i] != 0) return 0;
  return c[0] == first && c[1] == second && c[N - 1] == last;
}

/* Describes a product, after loading the secret if the engine needs that. */
static void describe_product(uint32_t command, uint32_t (*run)(void)) {
  if (slot == CROSSBAR) {
    describe(LOAD_SECRET | 1 * SECRET_SLOT | (command & 0xff * PAIRS));
    CHECK(run() == NONE);
    command |= USE_SECRET | 1 * SECRET_SLOT;
  }
  describe(command);
}

static void check_products(void) {
  const int32_t q = slot == CROSSBAR ? 8192 : PRIME;
  fill_factors();
  describe_product(MULTIPLY, by_windows);
  CHECK(by_windows() == NONE && c_is(q - 5, q - 6, 1));
  describe_product(MULTIPLY, by_ring);
  CHECK(by_ring() == NONE && c_is(q - 5, q - 6, 1));
  describe_product(INNER_PRODUCT | 2 * PAIRS | ACCUMULATE, by_ring);
  CHECK(by_ring() == NONE && c_is(0, q - 12, 2));

  describe_product(MULTIPLY | QUIET, by_ring);
  job[C] = 5 | BYTES_2 | SIGNED;
  INTERRUPT_STATE = EVENT_DONE;
  const uint32_t jobs = JOBS_DONE;
  CHECK(by_ring() == NONE && c[0] == -1 && INTERRUPT_STATE == 0 && JOBS_DONE == jobs + 1);
  job[COMMAND] = MOVE;
  job[C] |= TRANSFER;
  CHECK(by_ring() == NONE && (uint32_t)c[0] == 0xfffafffb && c[N / 2] == -1);
  CHECK(BUSY_CYCLES_LOW != 0 && BUSY_CYCLES_HIGH == 0);
}

static int32_t power(int32_t base, unsigned exponent) {
  int32_t result = 1;
  while (exponent-- != 0) result = result * base % PRIME;
  return result;
}

static int transforms(uint32_t command, int32_t root, int degree) {
  for (int i = 0; i < N; ++i) a[i] = i == degree;
  describe(command);
  job[ROOT_LOW] = (uint32_t)root;
  return by_ring() == NONE;
}

static void check_transforms(void) {
  const int32_t square = power(ROOT, 2);
  CHECK(transforms(NTT | BIT_REVERSED, ROOT, 1) && c[1] == power(ROOT, 257));
  CHECK(transforms(NTT | CYCLIC, square, 1) && c[3] == power(square, 3));
  if (slot == PIM) CHECK(transforms(NTT | INCOMPLETE, square, 2) && c[2] == power(square, 3) && c[3] == 0);
  CHECK(transforms(NTT, ROOT, 1) && c[0] == ROOT && c[3] == power(ROOT, 7));
  for (int i = 0; i < N; ++i) a[i] = b[i] = c[i];
  job[COMMAND] = INVERSE_NTT;
  CHECK(by_windows() == NONE && c_is(0, 1, 0));
  job[COMMAND] = POINTWISE;
  CHECK(by_windows() == NONE && c[3] == power(ROOT, 14));
}

static int refuses(int word, uint32_t value, uint32_t code) {
  describe_product(MULTIPLY, by_ring);
  job[word] = value;
  INTERRUPT_STATE = EVENT_ERROR;
  return by_ring() == code && ERROR == ((uint32_t)TAG << 16 | code) && (STATUS & STATUS_ERROR);
}

static void check_errors(void) {
  fill_factors();
  CHECK(refuses(COMMAND, 15, UNSUPPORTED));
  CHECK(refuses(SIZE, 255, BAD_SIZE));
  CHECK(refuses(Q_HIGH, 0xffffffff, BAD_MODULUS));
  CHECK(refuses(A, 0xffff | BYTES_4, BAD_SLOT) && ERROR_DETAIL == 0xffff);
  CHECK(refuses(C, 4, BAD_FORMAT));
  CHECK(refuses(A_HIGH, 1, BUS_ERROR) && refuses(C_HIGH, 1, BUS_ERROR));
  if (slot == PIM) CHECK(refuses(Q_LOW, 8191, NO_ROOT) && refuses(B_HIGH, 1, BUS_ERROR));
  if (slot != CROSSBAR) CHECK(refuses(ROOT_LOW, 1, BAD_ROOT));
  a[7] = 8192;
  CHECK(refuses(TICKET, TAG, OPERAND_RANGE) && ERROR_DETAIL == 7);
  a[7] = 0;

  INTERRUPT_STATE = EVENT_ERROR;
  RING_TAIL = RING_ENTRIES;
  CHECK((ERROR & 0xff) == BAD_RING && (INTERRUPT_STATE & EVENT_ERROR));
}

/* For an engine whose jobs last much longer than a few writes. */
static void check_abort(void) {
  INTERRUPT_STATE = EVENT_ERROR;
  describe_product(MULTIPLY, by_ring);
  start_job();
  CONTROL = START;
  control(ABORT);
  CHECK((ERROR & 0xff) == BUSY && error_in(JOB(TICKET)) == ABORTED);
}

static void check_wipe(void) {
  describe_product(MULTIPLY, by_ring);
  CHECK(by_windows() == NONE && WINDOW_A(0) == 1);
  control(WIPE);
  CHECK(WINDOW_A(0) == 0);
  if (slot != CROSSBAR) return;
  CHECK(by_ring() == NO_SECRET);
  b[0] = 1000;
  describe(LOAD_SECRET);
  CHECK(by_ring() == SECRET_RANGE);
}

static void check_interrupt(void) {
  fill_factors();
  describe_product(MULTIPLY, by_ring);
  INTERRUPT_STATE = EVENT_DONE | EVENT_ERROR;
  INTERRUPT_ENABLE = EVENT_DONE;
  PLIC_PRIORITY(SLOT_SOURCE(slot)) = 1;
  PLIC_ENABLE(SLOT_SOURCE(slot)) = 1u << SLOT_SOURCE(slot) % 32;
  start_job();
  __asm__ volatile("csrw mie, %0; wfi" ::"r"(0x800));
  CHECK(PLIC_CLAIM == SLOT_SOURCE(slot) && INTERRUPT_STATE == EVENT_DONE);
  INTERRUPT_STATE = EVENT_DONE;
  INTERRUPT_ENABLE = 0;
  PLIC_CLAIM = SLOT_SOURCE(slot);
}

__attribute__((used)) static void check_everything(void) {
  for (slot = PIM; slot <= FPGA; ++slot) {
    open_device();
    __asm__ volatile("slti x0, %0, 1" ::"r"("products") : "memory");
    check_products();
    __asm__ volatile("slti x0, x0, 2" ::: "memory");
    if (slot != CROSSBAR) check_transforms();
    check_interrupt();
    check_errors();
    if (slot == PIM) check_abort();
    check_wipe();
  }
  CHECK(slot == EMPTY && ID == 0 && MTIME != 0);
  print("passed\n");
  FINISHER = 0x5555;
}

__asm__(".text\n.globl _start\n_start: li sp, 0x80100000\nj check_everything");
