#include <sys/resource.h>

#include "tests/models/accelerator/bench.hpp"

namespace pqvp::test {
namespace {

/// A guest that is nearly right, so that its mistakes get past the first checks.
class CarelessGuest {
 public:
  explicit CarelessGuest(Bench& bench) : bench_(bench) {}

  void run(int steps) {
    bench_.engine->per_coefficient = nanoseconds(10);
    bench_.engine->spacing = nanoseconds(50);
    bench_.set_ring(16);
    for (int i = 0; i < steps; ++i) step();
    bench_.control(PQ_CONTROL_RESET_MASK);
    bench_.wait_until_idle();
  }

  std::vector<std::uint32_t> seen;

 private:
  std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(bench_.random() % bound); }
  std::uint32_t any_word() { return static_cast<std::uint32_t>(bench_.random()) >> below(32); }

  /// In RAM, the ring included, or in the shell's own registers.
  std::uint32_t address() {
    return below(8) != 0 ? kRam + below(0x4000) : 4 * below(PQ_JOB_TICKET_OFFSET / 4);
  }

  pq_descriptor job() {
    // One draw a statement, because compilers evaluate arguments in different orders.
    const std::uint32_t tag = below(100);
    const std::uint32_t slot = below(8);
    pq_descriptor made = product(1 + below(16), slot, tag);
    made.command = below(8) | below(3) << PQ_COMMAND_PAIRS_SHIFT | (below(4) == 0 ? any_word() : 0);
    made.q_low = below(2) == 0 ? 65536 : kModulus;
    for (std::uint32_t* word : {&made.a, &made.b, &made.c}) *word |= below(2) * kTransfer;
    for (std::uint32_t* word : {&made.a_address_low, &made.b_address_low, &made.c_address_low})
      *word = address();
    std::array<std::uint32_t, sizeof made / 4> words{};
    std::memcpy(words.data(), &made, sizeof made);
    while (below(3) == 0) words[below(words.size())] = any_word();
    std::memcpy(&made, words.data(), sizeof made);
    return made;
  }

  void write_anywhere() {
    const std::uint32_t offset = below(2) == 0 ? below(PQ_JOB_TICKET_OFFSET + 8) : below(4 << 20);
    Bytes data(1 + below(8));
    for (auto& byte : data) byte = static_cast<std::uint8_t>(any_word());
    bench_.sync_if_due();
    bench_.host.send({tlm::TLM_WRITE_COMMAND, offset, data});
  }

  void step() {
    const std::uint32_t choice = below(20);
    if (choice < 5) write_anywhere();
    if (choice == 5) bench_.start(job());
    if (choice == 6) bench_.control(below(4) == 0 ? below(16) : 0);
    if (choice == 7) bench_.set_ring(16);
    if (choice == 8) bench_.write(PQ_INTERRUPT_STATE_OFFSET, kBothEvents);
    if (choice == 9) bench_.write(PQ_JOB_A_OFFSET, below(1024));
    if (choice > 15) {
      const std::vector<pq_descriptor> jobs{job(), job()};
      bench_.sync_if_due();
      bench_.submit(jobs);
    }
    bench_.host.delay += nanoseconds(2 * below(100));
    for (const std::uint32_t offset : {PQ_STATUS_OFFSET, PQ_ERROR_OFFSET, PQ_BUSY_CYCLES_LOW_OFFSET}) {
      seen.push_back(bench_.read(offset));
    }
    bench_.sync_if_due();
    seen.push_back(bench_.irq.read());
  }

  Bench& bench_;
};

long peak_kibibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

PQVP_BENCH_TEST(Robustness, RandomWritesAndDescriptorsLeaveAWorkingDevice) {
  CarelessGuest(*this).run(30'000);
  EXPECT_GT(recorder.tallies["toy.jobs"], 100U);
  EXPECT_GT(recorder.tallies["toy.failed_jobs"], 100U);

  const Polynomial a = draw(32);
  const Polynomial b = draw(32);
  const pq_descriptor job = through_ram(product(32), a, b);
  set_ring(2);
  submit({job});
  wait_until_idle();
  EXPECT_EQ(values_at(job.c_address_low, 32), schoolbook(a, b, kModulus));
}

PQVP_BENCH_TEST(Robustness, SlotsTakeMemoryOnlyWhereTheyAreWritten) {
  const long before = peak_kibibytes();
  for (std::uint32_t slot = 0; slot < 1024; ++slot) {
    write(PQ_JOB_A_OFFSET, slot);
    write(PQ_WINDOW_A_OFFSET + PQ_WINDOW_BYTES - 4, slot);
  }
  EXPECT_LT(peak_kibibytes() - before, 32 << 10);
  EXPECT_EQ(read(PQ_WINDOW_A_OFFSET + PQ_WINDOW_BYTES - 4), 1023U);
}

PQVP_BENCH_TEST(Robustness, ARingThatFeedsItselfRunsInSimulatedTimeAndCanBeAborted) {
  // Each descriptor stores the index after the next one in RING_TAIL.
  set_ring(2);
  for (std::uint32_t index = 0; index < 2; ++index) {
    pq_descriptor job = through_ram(product(1), {index}, {});
    job.command = PQ_OPERATION_MOVE;
    job.b = 0;
    job.c = job.a;
    job.c_address_low = PQ_RING_TAIL_OFFSET;
    std::memcpy(ram.data() + index * sizeof job, &job, sizeof job);
  }
  write(PQ_RING_TAIL_OFFSET, 1);
  sleep_until(now() + microseconds(100));
  EXPECT_GT(read(PQ_JOBS_DONE_OFFSET), 1000U);
  // A store that is on the bus may submit one more descriptor after an abort, but not after a reset.
  control(PQ_CONTROL_RESET_MASK);
  wait_until_idle();
  EXPECT_EQ(read(PQ_JOBS_DONE_OFFSET), 0U);
}

/// Runs one careless guest on three devices that draw the same faults.
void expect_the_same_for_any_quantum(const ShellConfig& config, int steps) {
  std::array<Bench, 3> benches{Bench("cycle", config), Bench("microsecond", config),
                               Bench("millisecond", config)};
  benches[1].quantum = microseconds(1);
  benches[2].quantum = milliseconds(1);
  std::vector<std::vector<std::uint32_t>> seen;
  run_in_thread([&] {
    for (Bench& bench : benches) {
      CarelessGuest guest(bench);
      guest.run(steps);
      seen.push_back(guest.seen);
    }
  });
  for (std::size_t i = 1; i < benches.size(); ++i) {
    EXPECT_TRUE(seen.at(i) == seen[0]);
    EXPECT_EQ(benches[i].recorder.counts, benches[0].recorder.counts);
    EXPECT_EQ(benches[i].recorder.tallies, benches[0].recorder.tallies);
    EXPECT_EQ(benches[i].shell.misuses().size(), benches[0].shell.misuses().size());
  }
  EXPECT_EQ(benches[0].recorder.tallies["toy.injected_faults"] > 50, config.faults.any());
}

TEST(Robustness, TheQuantumChangesNothing) { expect_the_same_for_any_quantum({}, 4000); }

TEST(Robustness, TheQuantumChangesNothingUnderFaults) {
  ShellConfig config;
  config.faults = {0.05, 0.3, 0.3, 0.1, 0.3, 0.1, nanoseconds(100)};
  expect_the_same_for_any_quantum(config, 16'000);
}

}  // namespace
}  // namespace pqvp::test
