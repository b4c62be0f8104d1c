#pragma once

#include <optional>

#include "models/accelerator/operations.hpp"
#include "models/fpga/design.hpp"

namespace pqvp::fpga {

/// Whether the even and the odd coefficients pass through the core separately.
constexpr bool runs_in_halves(const Job& job) {
  return is_product(job.operation) ? needs_halves(job.n, job.q) : job.incomplete;
}

std::optional<Refusal> refusal_of(const Design& design, const Job& job);

}  // namespace pqvp::fpga
