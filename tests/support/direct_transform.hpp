#pragma once

#include <cstdint>

#include "models/accelerator/engine.hpp"

namespace pqvp::test {

/// The forward transform as `Job` defines it, by Horner's rule at each point. `job.root` must be given.
inline Polynomial direct_transform(const Polynomial& a, const Job& job) {
  const auto times = [&job](std::uint64_t x, std::uint64_t y) {
    return static_cast<std::uint64_t>(Uint128{x} * y % job.q);
  };
  const std::size_t width = job.incomplete ? 2 : 1;
  const std::size_t points = a.size() / width;
  Polynomial transform(a.size());
  std::uint64_t point = job.cyclic ? 1 : job.root;
  for (std::size_t i = 0; i < points; ++i) {
    std::size_t reversed = 0;
    for (std::size_t bit = 1; bit < points; bit *= 2) reversed = 2 * reversed + ((i & bit) != 0 ? 1 : 0);
    for (std::size_t part = 0; part < width; ++part) {
      std::uint64_t& value = transform[width * (job.bit_reversed ? reversed : i) + part];
      for (std::size_t j = points; j-- > 0;) value = (times(value, point) + a[width * j + part]) % job.q;
    }
    point = times(point, job.cyclic ? job.root : times(job.root, job.root));
  }
  return transform;
}

}  // namespace pqvp::test
