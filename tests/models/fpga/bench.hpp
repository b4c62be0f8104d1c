#pragma once

#include <gmock/gmock.h>

#include "models/fpga/fpga_engine.hpp"
#include "tests/support/memory_recorder.hpp"
#include "tests/support/with_keys.hpp"

namespace pqvp::test {

inline FpgaConfig fpga_config(std::uint64_t n, std::uint64_t q, const Keys& keys) {
  FpgaConfig config;
  config.sized_for = {n, q};
  return with_keys(config, keys);
}

/// An engine that was sized for one ring, with a job in that ring.
struct Bench {
  Bench(std::uint64_t n, std::uint64_t q, const Keys& keys = {})
      : engine("fpga", fpga_config(n, q, keys), 0, recorder) {
    job.n = n;
    job.q = q;
  }

  Execution run(Operation operation, const Operands& operands, Picoseconds now = {}) {
    job.operation = operation;
    if (const auto refusal = engine.check(job)) throw std::runtime_error(refusal->reason);
    return engine.execute(job, operands, now);
  }
  /// For a job whose result does not matter.
  Execution run(Operation operation, Picoseconds now = {}) {
    const std::vector<Polynomial> ones(job.pairs, Polynomial(job.n, 1));
    return run(operation, {ones, ones, ones[0]}, now);
  }

  MemoryRecorder recorder;
  FpgaEngine engine;
  Job job;
};

}  // namespace pqvp::test
