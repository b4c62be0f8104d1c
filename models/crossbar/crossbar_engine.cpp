#include "models/crossbar/crossbar_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "models/crossbar/admission.hpp"
#include "models/crossbar/reporter.hpp"
#include "models/crossbar/tile.hpp"
#include "models/crossbar/wear.hpp"

namespace pqvp {
namespace crossbar {

/// A tile, and what the engine remembers about it.
struct Slot {
  Tile tile;
  unsigned index;
  Picoseconds free_at{};
  Picoseconds loaded_at{};
  Picoseconds wiped_at{};
  /// What the next wipe must clear. A smaller secret leaves the rest of a larger one in the cells.
  Work residue{};
  Work being_wiped{};
  Wear cell_wear{};
  Wear buffer_wear{};

  /// Raises the residue to cover what `work` leaves in cells and buffers.
  void remember(const Work& work) {
    for (const auto& [activity, count] : work.counts) {
      if (activity.part != Part::Write && activity.part != Part::Buffer) continue;
      residue.counts[activity] = std::max(residue.counts[activity], count);
      residue.steps = std::max(residue.steps, work.steps);
    }
  }
};

}  // namespace crossbar

using crossbar::kDegree;
using crossbar::Part;
using crossbar::Slot;
using crossbar::Work;

struct CrossbarEngine::State {
  State(std::string_view instance, const CrossbarConfig& settings, std::uint64_t seed, Recorder& recorder)
      : name(instance),
        config(settings),
        reporter(instance, config, recorder),
        slots{{{{config, 0, seed}, 0}, {{config, 1, seed}, 1}}} {}

  /// Reserves the tile for `work`, and adds its stages and charges to `execution`.
  Interval schedule(Slot& slot, const Work& work, std::string_view stage, Picoseconds now,
                    Execution& execution) {
    const Picoseconds begin = std::max(now, slot.free_at);
    const Interval whole{begin, begin + work.time()};
    const Interval steps{begin, whole.end - work.drain_time};
    slot.free_at = whole.end;
    for (const auto& [activity, count] : work.counts) {
      // Conversions trail the steps by the rounds of analog addition.
      const Interval interval =
          activity.part == Part::Adc ? Interval{begin + work.drain_time, whole.end} : steps;
      execution.charges.push_back({reporter.id_of(activity), count, interval});
      if (activity.part == Part::Write || activity.part == Part::Erase) slot.cell_wear.add(begin, now);
      if (activity.part == Part::Buffer) slot.buffer_wear.add(begin, now);
    }
    if (reporter.wants_stages()) {
      const std::string track = fmt::format("{} tile", crossbar::kTileNames.at(slot.index));
      execution.stages.push_back({track, std::string(stage), steps});
      if (steps.end != whole.end)
        execution.stages.push_back({track, "shift and add", {steps.end, whole.end}});
    }
    return whole;
  }

  Work load(Slot& slot, const Job& job, const Operands& operands) {
    std::vector<crossbar::Coefficients> secret;
    for (const Polynomial& polynomial : operands.b) {
      crossbar::Coefficients& values = secret.emplace_back();
      for (const std::uint64_t value : polynomial) {
        values.push_back(static_cast<std::uint32_t>(centered(value, job.q)));
      }
    }
    slot.tile.load(secret, crossbar::bound_of(config, job));
    reporter.state_area(slot.index, slot.tile.shape());
    reporter.warn_of_device_errors(slot.index);
    return count_write(config, lay_out(config, slot.index, slot.tile.shape(), config.profile));
  }

  Work multiply(Slot& slot, const Job& job, const Operands& operands, Polynomial& result) {
    const unsigned modulus_bits = floor_log2(job.q);
    result = slot.tile.multiply(operands.a, modulus_bits);
    if (job.accumulate) {
      for (unsigned i = 0; i < kDegree; ++i) result[i] = add_mod(result[i], operands.c[i], job.q);
    }
    const auto layout = lay_out(config, slot.index, {job.pairs, slot.tile.shape().bound}, config.profile);
    return count_pass(config, layout, modulus_bits);
  }

  std::string name;
  CrossbarConfig config;
  crossbar::Reporter reporter;
  std::array<Slot, 2> slots;
};

CrossbarEngine::CrossbarEngine(std::string_view name, const CrossbarConfig& config, std::uint64_t seed,
                               Recorder& recorder) {
  config.validate(name);
  state_ = std::make_unique<State>(name, config, seed, recorder);
}

CrossbarEngine::~CrossbarEngine() = default;

Capabilities CrossbarEngine::capabilities() const {
  return {EngineKind::Crossbar,
          {Operation::Multiply, Operation::InnerProduct, Operation::LoadSecret},
          kDegree,
          crossbar::kTileNames.size(),
          true};
}

std::optional<Refusal> CrossbarEngine::check(const Job& job) const {
  return crossbar::refusal_of(state_->name, state_->config, job);
}

std::optional<Refusal> CrossbarEngine::check_operands(const Job& job, const Operands& operands) const {
  if (job.operation == Operation::LoadSecret)
    return crossbar::check_secret(state_->name, state_->config, job, operands.b);
  return crossbar::check_loaded(job, state_->slots.at(job.secret_slot).tile.shape().polynomials);
}

Execution CrossbarEngine::execute(const Job& job, const Operands& operands, Picoseconds now) {
  Slot& slot = state_->slots.at(job.secret_slot);
  const bool loading = job.operation == Operation::LoadSecret;
  const std::uint64_t earlier_overflows = slot.tile.overflows();
  Execution execution;
  const Work work =
      loading ? state_->load(slot, job, operands) : state_->multiply(slot, job, operands, execution.result);
  execution.interval = state_->schedule(slot, work, loading ? "write" : "stream", now, execution);
  if (loading) slot.loaded_at = slot.free_at;
  slot.remember(work);
  state_->reporter.count_overflows(slot.tile.overflows() - earlier_overflows);
  return execution;
}

void CrossbarEngine::abort(Picoseconds now) {
  for (Slot& slot : state_->slots) {
    if (slot.loaded_at > now) slot.tile.clear();
    if (slot.wiped_at > now) slot.remember(slot.being_wiped);
    slot.cell_wear.drop_from(now);
    slot.buffer_wear.drop_from(now);
    for (Picoseconds* time : {&slot.free_at, &slot.loaded_at, &slot.wiped_at}) *time = std::min(*time, now);
  }
}

Execution CrossbarEngine::wipe(Picoseconds now) {
  Execution execution{{}, {now, now}, {}, {}};
  for (Slot& slot : state_->slots) {
    slot.tile.clear();
    if (slot.residue.counts.empty()) continue;
    slot.being_wiped = std::exchange(slot.residue, {});
    Work work{{}, slot.being_wiped.steps, state_->config.write.row_time, {}};
    for (const auto& entry : slot.being_wiped.counts) work.counts[{Part::Erase}] += entry.second;
    slot.wiped_at = state_->schedule(slot, work, "wipe", now, execution).end;
    execution.interval.end = std::max(execution.interval.end, slot.wiped_at);
  }
  return execution;
}

void CrossbarEngine::finish(Picoseconds end) {
  abort(end);
  for (const Slot& slot : state_->slots) {
    state_->reporter.state_wear(slot.index, std::max(slot.cell_wear.writes(), slot.buffer_wear.writes()),
                                end);
  }
}

}  // namespace pqvp
