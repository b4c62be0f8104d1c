#pragma once

#include <cstdint>

#include "models/base/units.hpp"

namespace pqvp {

struct ProbedAccess {
  Picoseconds time;  ///< When it ended.
  std::uint64_t pc;  ///< 0 if the master gave none.
  std::uint64_t address;
  std::uint64_t value;  ///< The first 8 bytes.
  unsigned bytes;
  bool write;
  bool failed;
  std::uint64_t count = 1;  ///< How many repeats of a read it is the last of.
};

}  // namespace pqvp
