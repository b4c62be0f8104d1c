#include "models/pim/gate/netlist.hpp"

#include <algorithm>
#include <set>

#include "models/pim/gate/switching_weights.hpp"

namespace pqvp::pim {

Cycles Program::cycles(bool bulk_preset) const {
  const std::size_t presets = bulk_preset ? batch_ends.size() : gates.size() + 2;  // With the two constants.
  return Cycles{gates.size() + count_of(GateKind::Xor) + presets};
}

Bits Netlist::input(std::size_t width) {
  Bits word(width);
  for (Wire& wire : word) wire = wires_++;
  draft_.inputs.push_back(word);
  return word;
}

void Netlist::keep(const Bits& word) { kept_.insert(kept_.end(), word.begin(), word.end()); }

void Netlist::start_batch() {
  const std::size_t closed = draft_.batch_ends.empty() ? 0 : draft_.batch_ends.back();
  if (draft_.gates.size() > closed) draft_.batch_ends.push_back(draft_.gates.size());
}

Wire Netlist::invert(Wire a) {
  if (a == kZeroWire) return kOneWire;
  if (a == kOneWire) return kZeroWire;
  return add(GateKind::Not, {a, kZeroWire, kZeroWire});
}

Carry Netlist::carry_of(Wire a, Wire b, Carry in) {
  const Wire clear = add(GateKind::Minority, {a, b, in.set});
  return {invert(clear), clear};
}

Wire Netlist::minority_adder(Wire a, Wire b, Carry& carry) {
  const std::size_t first = draft_.gates.size();
  const Wire no_carry_in = carry.clear;
  carry = carry_of(a, b, carry);
  draft_.gates[first].opens_adder = true;
  return add(GateKind::Minority, {carry.set, no_carry_in, add(GateKind::Minority, {a, b, no_carry_in})});
}

Wire Netlist::add(GateKind kind, std::array<Wire, 3> inputs) {
  draft_.gates.push_back({kind, false, wires_, inputs});
  ++draft_.kind_counts.at(static_cast<std::size_t>(kind));
  return wires_++;
}

std::vector<std::vector<Wire>> Netlist::dead_after_each_batch() const {
  const std::size_t batches = draft_.batch_ends.size();
  std::vector<std::size_t> last_batch(wires_);
  for (std::size_t i = 0, batch = 0; i < draft_.gates.size(); ++i) {
    if (i == draft_.batch_ends[batch]) ++batch;
    last_batch[draft_.gates[i].output] = batch;
    for (const Wire wire : draft_.gates[i].inputs) last_batch[wire] = batch;
  }
  for (const Wire wire : kept_) last_batch[wire] = batches;
  std::vector<std::vector<Wire>> dead(batches + 1);
  for (Wire wire = 0; wire < wires_; ++wire) dead[last_batch[wire]].push_back(wire);
  return dead;
}

Program Netlist::compile(const std::vector<Bits>& outputs) {
  start_batch();
  for (const Bits& word : outputs) keep(word);
  const std::vector<std::vector<Wire>> dead = dead_after_each_batch();

  Program program = draft_;
  program.outputs = outputs;
  program.writes = {0, 0};  // The constants are written once, not for each job.
  std::vector<Wire> column_of(wires_, kZeroWire);
  column_of[kOneWire] = kOneWire;
  std::set<Wire> free;
  const auto place = [&](Wire& wire, unsigned pulses) {
    if (free.empty()) {
      free.insert(static_cast<Wire>(program.columns()));
      program.writes.push_back(0);
    }
    wire = column_of[wire] = free.extract(free.begin()).value();
    program.writes[wire] += pulses;
  };

  for (Bits& word : program.inputs) {
    for (Wire& wire : word) place(wire, 1);
  }
  for (std::size_t batch = 0, i = 0; batch < program.batch_ends.size(); ++batch) {
    for (; i < program.batch_ends[batch]; ++i) {
      Gate& gate = program.gates[i];
      for (Wire& wire : gate.inputs) wire = column_of[wire];
      place(gate.output, gate.kind == GateKind::Xor ? 3 : 2);
    }
    for (const Wire wire : dead[batch]) free.insert(column_of[wire]);
  }
  for (Bits& word : program.outputs) {
    for (Wire& wire : word) wire = column_of[wire];
  }
  program.most_writes = *std::max_element(program.writes.begin(), program.writes.end());
  weigh_switching(program);
  return program;
}

}  // namespace pqvp::pim
