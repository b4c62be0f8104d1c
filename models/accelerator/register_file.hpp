#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/accelerator/descriptor_ring.hpp"
#include "models/accelerator/job_queue.hpp"
#include "models/base/interrupt_driver.hpp"
#include "models/base/register_bank.hpp"

namespace pqvp::accelerator {

inline std::uint64_t pc_of(const Access& access) { return access.origin != nullptr ? access.origin->pc : 0; }

/// What the registers hold and do. A master may run ahead of the kernel, so a write changes the registers at
/// once, and leaves the engine's share to the job queue, for the time of the access.
class RegisterFile {
 public:
  RegisterFile(const ShellConfig& config, Clock clock, DescriptorRing& ring, JobQueue& queue, Ledger& ledger,
               InterruptDriver& interrupt);

  RejectionObserver on_rejection;

  std::uint32_t read(std::uint32_t address, Picoseconds time) const;
  /// Changes the bits under `mask`. A debug write reaches only the JOB registers.
  void write(const RegisterLayout& layout, std::uint32_t value, std::uint32_t mask, const Access& access);

  Submission submission_of(const Access& access) const;
  /// Reports an error that belongs to no job in flight.
  void reject(const Refusal& refusal, const Submission& submission, Picoseconds time, std::uint32_t tag = 0);
  void close(const Task& task, Picoseconds time);
  void set_busy(bool busy, Picoseconds time);
  /// An injected fault strikes.
  void suffer(Upset::Kind upset, Picoseconds time);
  /// The bits of INTERRUPT_STATE that hold the line high.
  std::uint32_t raised_events() const {
    return word(offset::kInterruptState) & word(offset::kInterruptEnable);
  }

 private:
  std::uint32_t& word(std::uint32_t address) { return words_[address / kWordBytes]; }
  std::uint32_t word(std::uint32_t address) const { return words_[address / kWordBytes]; }
  Picoseconds busy_time(Picoseconds time) const;
  std::uint64_t busy_cycles(Picoseconds time) const { return busy_time(time).value / clock_.period.value; }
  void control(std::uint32_t bits, const Submission& submission);
  void start(const Submission& submission);
  void reset(Picoseconds time);
  void write_ring(const RegisterLayout& layout, std::uint32_t value, const Submission& submission);
  void latch(const Refusal& refusal, std::uint32_t tag);
  void acknowledge(std::uint32_t events);
  void update_interrupt(Picoseconds time);

  ShellConfig config_;
  Clock clock_;
  DescriptorRing& ring_;
  JobQueue& queue_;
  Ledger& ledger_;
  InterruptDriver& interrupt_;

  std::array<std::uint32_t, kRegisters.back().offset / kWordBytes + 1> words_{};
  std::uint64_t resets_ = 0;
  bool job_done_ = false;
  bool interrupting_ = false;
  std::optional<Picoseconds> busy_since_;
  Picoseconds busy_before_;
};

}  // namespace pqvp::accelerator
