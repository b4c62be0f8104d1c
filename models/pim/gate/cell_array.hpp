#pragma once

#include <array>
#include <cstdint>

#include "models/pim/gate/netlist.hpp"

namespace pqvp::pim {

/// Rows are simulated 512 at a time, whatever the height of a block.
inline constexpr std::size_t kSliceRows = 512;
inline constexpr std::size_t kSliceWords = kSliceRows / 64;

/// One bit of each row of a slice.
using ColumnWords = std::array<std::uint64_t, kSliceWords>;

/// The same, aligned for the gates' vector loads.
struct alignas(64) Column {
  ColumnWords words;
};

/// The cells of a column that never switch, and what they hold.
struct Frozen {
  Column cells;
  Column values;
};

// Both functions find the operands in the program's input columns of `cells`, take every other cell as 0, and
// return how many times a cell changed, the writing of the operands included.

/// Applies every preset and every gate as a pulse of its own.
std::uint64_t run_pulse_by_pulse(const Program& program, Column* cells, const Frozen* frozen);

/// The same for sound cells, where a preset and its gate are one store and the weights give the count.
std::uint64_t run_on_sound_cells(const Program& program, Column* cells);

}  // namespace pqvp::pim
