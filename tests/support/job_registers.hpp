#pragma once

#include <cstdint>

#include "sw/drivers/generated/pq_registers.h"

namespace pqvp::test {

/// Fills a shell's JOB registers from a descriptor, by calling `write(offset, word)`.
template <typename Write>
void write_job_registers(const pq_descriptor& job, Write write) {
  std::uint32_t offset = PQ_JOB_COMMAND_OFFSET;
  for (const std::uint32_t word : {job.command, job.n, job.q_low, job.q_high, job.root_low, job.root_high,
                                   job.a, job.b, job.c, job.ticket}) {
    write(offset, word);
    offset += 4;
  }
}

}  // namespace pqvp::test
