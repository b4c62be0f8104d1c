#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/base/units.hpp"

namespace pqvp::pim {

/// A column of cells, or before columns are assigned, the value that one will hold.
using Wire = std::uint32_t;
/// A word, lowest bit first. Shifts and masks only pick wires, and cost nothing.
using Bits = std::vector<Wire>;

inline constexpr Wire kZeroWire = 0;
inline constexpr Wire kOneWire = 1;

/// NOT, NOR, NAND and minority can only clear a cell that was preset to 1, and OR can only set one that was
/// preset to 0. XOR is an OR and then a NAND into the same cell.
enum class GateKind : std::uint8_t { Not, Nor, Minority, Xor };

struct Gate {
  GateKind kind;
  bool opens_adder;  ///< It is the first of the four gates of Netlist::minority_adder.
  Wire output;
  std::array<Wire, 3> inputs;  ///< Those that the kind does not use are kZeroWire.
  std::int32_t weight = 0;     ///< Cells switched for each 1 in the output; see weigh_switching.
};

/// What one block does, in all its rows at once.
struct Program {
  Cycles cycles(bool bulk_preset) const;
  std::uint64_t count_of(GateKind kind) const { return kind_counts.at(static_cast<std::size_t>(kind)); }
  std::size_t columns() const { return writes.size(); }

  std::vector<Gate> gates;
  /// Where each batch of gates ends. All the outputs of a batch are preset before its first gate.
  std::vector<std::size_t> batch_ends;
  std::vector<Bits> inputs;
  std::vector<Bits> outputs;
  std::vector<std::uint64_t> writes;  ///< Write pulses by column: operands, presets and gates.
  std::uint64_t most_writes = 0;      ///< The largest of those.
  std::array<std::uint64_t, 4> kind_counts{};
  std::vector<std::pair<Wire, std::int32_t>> input_weights;
  std::int32_t row_weight = 0;
};

/// A carry together with its complement.
struct Carry {
  Wire set;
  Wire clear;
};

/// Collects gates, each with a new wire, and then gives the wires columns.
class Netlist {
 public:
  Bits input(std::size_t width);
  /// The word's columns are never reused, as befits a stored constant.
  void keep(const Bits& word);
  /// The gates from here on share a new preset, which may reuse the columns of values that are dead.
  void start_batch();

  Wire invert(Wire a);
  Wire nor(Wire a, Wire b) { return add(GateKind::Nor, {a, b, kZeroWire}); }
  Wire exclusive_or(Wire a, Wire b) { return add(GateKind::Xor, {a, b, kZeroWire}); }
  /// Two gates: the carry out of a + b + `in`.
  Carry carry_of(Wire a, Wire b, Carry in);
  /// Four gates: gives the sum bit and replaces the carry.
  Wire minority_adder(Wire a, Wire b, Carry& carry);

  /// Takes the lowest free column for each value, so it uses few columns and levels no wear.
  Program compile(const std::vector<Bits>& outputs);

 private:
  Wire add(GateKind kind, std::array<Wire, 3> inputs);
  std::vector<std::vector<Wire>> dead_after_each_batch() const;

  Program draft_;
  Bits kept_{kZeroWire, kOneWire};
  Wire wires_ = 2;
};

}  // namespace pqvp::pim
