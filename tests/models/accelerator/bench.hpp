#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "models/accelerator/shell.hpp"
#include "models/bus/bus.hpp"
#include "models/bus/router.hpp"
#include "models/memory/ram.hpp"
#include "sw/drivers/generated/pq_registers.h"
#include "tests/models/accelerator/toy_engine.hpp"
#include "tests/support/base_protocol.hpp"
#include "tests/support/job_registers.hpp"
#include "tests/support/memory_recorder.hpp"

namespace pqvp::test {

inline constexpr Clock kBusClock{nanoseconds(2)};
inline constexpr std::uint32_t kRam = 0x8000'0000;
inline constexpr std::uint32_t kRamBytes = 4 << 20;
inline constexpr std::uint32_t kRingBytes = 0x10000;  ///< The ring is at the start of RAM.
inline constexpr std::uint32_t kNowhere = 0x7000'0000;
inline constexpr std::uint32_t kModulus = 7681;
inline constexpr std::uint32_t kBusy = PQ_STATUS_BUSY_MASK;
inline constexpr std::uint32_t kDone = PQ_STATUS_DONE_MASK;
inline constexpr std::uint32_t kBothEvents = PQ_INTERRUPT_STATE_DONE_MASK | PQ_INTERRUPT_STATE_ERROR_MASK;
inline constexpr std::uint32_t kTransfer = PQ_OPERAND_TRANSFER_MASK;

/// An operand with elements of 2^`width` bytes.
constexpr std::uint32_t in_slot(std::uint32_t slot, std::uint32_t width = 1) {
  return slot << PQ_OPERAND_SLOT_SHIFT | width << PQ_OPERAND_WIDTH_SHIFT;
}
constexpr std::uint32_t ended(std::uint32_t tag, std::uint32_t error = PQ_ERROR_NONE) {
  return PQ_TICKET_DONE_MASK | error << PQ_TICKET_ERROR_SHIFT | tag << PQ_TICKET_TAG_SHIFT;
}
constexpr std::uint32_t error_word(std::uint32_t code, std::uint32_t tag = 0) {
  return code << PQ_ERROR_CODE_SHIFT | tag << PQ_ERROR_TAG_SHIFT;
}

/// Multiplies 16-bit polynomials in the slots `first` and `first` + 1 into `first` + 2, without transfers.
inline pq_descriptor product(std::uint32_t n, std::uint32_t first = 0, std::uint32_t tag = 0) {
  pq_descriptor job{};
  job.command = PQ_OPERATION_MULTIPLY;
  job.n = n;
  job.q_low = kModulus;
  job.a = in_slot(first);
  job.b = in_slot(first + 1);
  job.c = in_slot(first + 2);
  job.ticket = tag;
  return job;
}

/// A shell at address 0 and a RAM on the default bus, with a master that runs ahead as the hart does.
struct Bench : sc_core::sc_module {
  explicit Bench(const sc_core::sc_module_name& name, const ShellConfig& config = {},
                 unsigned burst_bytes = 64)
      : sc_module(name),
        engine(new ToyEngine("toy", recorder)),
        shell("toy", config, std::unique_ptr<Engine>(engine), kBusClock, burst_bytes, recorder) {
    host.socket.bind(bus.host);
    shell.dma.bind(bus.dma);
    shell.irq.bind(irq);
    bus.system.bind(router.socket);
    router.map({"toy", 0, 4 << 20}, shell.socket);
    router.map({"ram", kRam, kRamBytes}, ram.socket);
    host.origin.emplace();
    shell.observe_rejections([this](const Rejection& rejection) { rejections.push_back(rejection); });
  }

  Picoseconds now() const { return kernel_time() + host.delay; }
  /// Lets the kernel reach the master's time, and do all that is due then.
  void sync() {
    sc_core::wait(to_sc_time(std::exchange(host.delay, {})));
    while (sc_core::sc_pending_activity_at_current_time()) sc_core::wait(sc_core::SC_ZERO_TIME);
  }
  void sleep_until(Picoseconds time) {
    host.delay = time - kernel_time();
    sync();
  }
  void sync_if_due() {
    if (host.delay >= std::min(quantum, to_picoseconds(sc_core::sc_time_to_pending_activity()))) sync();
  }

  std::uint32_t read(std::uint32_t offset) {
    sync_if_due();
    return static_cast<std::uint32_t>(host.read(offset));
  }
  void write(std::uint32_t offset, std::uint32_t value) {
    sync_if_due();
    host.write(offset, value);
  }
  void wait_until_idle() {
    while ((read(PQ_STATUS_OFFSET) & kBusy) != 0) host.delay += nanoseconds(100);
    sync();
  }

  void write_window(std::uint32_t window, const Polynomial& values, unsigned bytes = 2) {
    sync();
    for (std::size_t i = 0; i < values.size(); ++i) host.write(window + i * bytes, values[i], bytes);
  }
  Polynomial read_window(std::uint32_t window, std::size_t n, unsigned bytes = 2) {
    sync();
    Polynomial values;
    for (std::size_t i = 0; i < n; ++i) values.push_back(host.read(window + i * bytes, bytes));
    return values;
  }
  void set_job(const pq_descriptor& job) {
    write_job_registers(job, [this](std::uint32_t offset, std::uint32_t word) { write(offset, word); });
  }
  /// Gives the time at which the device sees the write.
  Picoseconds control(std::uint32_t bits) {
    write(PQ_CONTROL_OFFSET, bits);
    return now();
  }
  Picoseconds start(const pq_descriptor& job) {
    set_job(job);
    return control(PQ_CONTROL_START_MASK);
  }
  /// Gives the job's TICKET.
  std::uint32_t run(const pq_descriptor& job) {
    start(job);
    wait_until_idle();
    return read(PQ_JOB_TICKET_OFFSET);
  }

  /// Puts 16-bit values in RAM, and gives their address.
  std::uint32_t place(const Polynomial& values) {
    const std::uint32_t address = kRam + placed;
    for (const std::uint64_t value : values) {
      ram.data()[placed++] = static_cast<std::uint8_t>(value);
      ram.data()[placed++] = static_cast<std::uint8_t>(value >> 8);
    }
    return address;
  }
  Polynomial values_at(std::uint32_t address, std::size_t n) {
    Polynomial values;
    for (std::size_t i = 0; i < n; ++i) values.push_back(host.peek(address + 2 * i, 2));
    return values;
  }
  /// `job` with a and b loaded from RAM, and c stored there.
  pq_descriptor through_ram(pq_descriptor job, const Polynomial& a, const Polynomial& b) {
    for (std::uint32_t* operand : {&job.a, &job.b, &job.c}) *operand |= kTransfer;
    job.a_address_low = place(a);
    job.b_address_low = place(b);
    job.c_address_low = place(Polynomial(job.n));
    return job;
  }
  void set_ring(std::uint32_t size, std::uint32_t base = kRam) {
    write(PQ_RING_BASE_LOW_OFFSET, base);
    write(PQ_RING_BASE_HIGH_OFFSET, 0);
    write(PQ_RING_SIZE_OFFSET, size);
    ring_size = size;
    tail = 0;
  }
  /// Gives the time at which the device sees the new tail.
  Picoseconds submit(const std::vector<pq_descriptor>& jobs) {
    if (ring_size == 0) set_ring(kRingBytes / PQ_DESCRIPTOR_BYTES);
    for (const pq_descriptor& job : jobs) {
      std::memcpy(ram.data() + tail * sizeof job, &job, sizeof job);
      tail = (tail + 1) % ring_size;
    }
    write(PQ_RING_TAIL_OFFSET, tail);
    return now();
  }
  std::uint64_t ticket(std::uint32_t index) {
    return host.peek(kRam + index * PQ_DESCRIPTOR_BYTES + PQ_DESCRIPTOR_TICKET_OFFSET);
  }

  std::vector<MemoryRecorder::KeptSpan> spans_named(std::string_view wanted) const {
    std::vector<MemoryRecorder::KeptSpan> found;
    for (const auto& span : recorder.spans) {
      if (span.name == wanted) found.push_back(span);
    }
    return found;
  }
  Polynomial draw(std::size_t n) { return random_polynomial(n, kModulus, random); }

  MemoryRecorder recorder;
  ToyEngine* engine;
  Shell shell;
  TestInitiator host{"host"};
  Bus bus{"bus", {}, kBusClock, recorder};
  Router router{"router"};
  Ram ram{"memory", {kRamBytes, {}, {}}, kBusClock, recorder};
  sc_core::sc_signal<bool> irq{"irq"};
  std::vector<Rejection> rejections;
  Picoseconds quantum;
  std::mt19937_64 random{1};
  std::uint32_t placed = kRingBytes;
  std::uint32_t ring_size = 0;
  std::uint32_t tail = 0;
};

/// A test whose body runs in a thread, with the members of a Bench in scope.
#define PQVP_BENCH_TEST(suite, name, ...)           \
  struct suite##name##Bench : Bench {               \
    using Bench::Bench;                             \
    void body();                                    \
  };                                                \
  TEST(suite, name) {                               \
    suite##name##Bench bench{"bench", __VA_ARGS__}; \
    run_in_thread([&] { bench.body(); });           \
  }                                                 \
  void suite##name##Bench::body()

}  // namespace pqvp::test
