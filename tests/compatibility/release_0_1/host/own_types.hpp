// An engine and a device of our own in the SoC, for guest/own_types.c.
#pragma once

#include "expect.hpp"
#include "models/accelerator/engine.hpp"
#include "models/base/input_error.hpp"
#include "models/base/parameters.hpp"
#include "models/base/recorder.hpp"
#include "models/base/register_bank.hpp"
#include "models/base/units.hpp"
#include "platform/soc/accelerators.hpp"
#include "platform/soc/device.hpp"
#include "platform/soc/device_design.hpp"
#include "platform/soc/simulation.hpp"

namespace own_types {

using namespace pqvp;

/// Has a key of every kind.
struct CopierConfig {
  Clock clock{nanoseconds(1)};
  unsigned cycles = 1;
  bool flag = false;
  double share = 0;
  Picoseconds time = microseconds(1);
  Femtojoules energy = picojoules(1);
  std::uint64_t bytes = 1;
  Phase phase = Phase::Other;

  void declare(const ParameterScope& scope) {
    scope.clock("clock", clock, {Source::Assumed, "A clock"});
    scope.integer("cycles", cycles, {1, 100}, "cycles", {Source::Published, "An integer"});
    scope.scope("more").flag("flag", flag, {Source::Measured, "A flag"});
    scope.real("share", share, Range<double>{0, 1}, "fraction", About{Source::Derived, "A fraction"});
    scope.time("time", time, {{}, milliseconds(1)}, {Source::Fitted, "A time"});
    scope.energy("energy", energy, {Source::User, "An energy"});
    scope.bytes("bytes", bytes, {1, 4096}, {Source::None, "A size"});
    scope.choice<Phase>("phase", phase,
                        {{"other", Phase::Other},
                         {"compute", Phase::Compute},
                         {"write", Phase::Write},
                         {"transfer", Phase::Transfer},
                         {"static", Phase::Static}},
                        {Source::None, "A choice"});
  }
};

/// Its transform is the identity.
class Copier : public Engine {
 public:
  Copier(std::string_view name, const CopierConfig& config, std::uint64_t /*seed*/, Recorder& recorder)
      : config_(config) {
    if (!config.flag) throw InputError("{} needs its flag", name);
    const ComponentId component = recorder.declare_component(name, ComponentKind::Engine);
    cycle_ = recorder.declare_activity(component, "cycle", config.phase,
                                       Price{config.energy, Source::Assumed, "45 nm", "A guess"});
    recorder.state(component, Fact{"area_mm2", 1.5, Source::Assumed});
  }

  Capabilities capabilities() const override { return {EngineKind::Custom, {Operation::Ntt}, 4}; }

  std::optional<Refusal> check(const Job& job) const override {
    const bool plain =
        !(job.bit_reversed || job.cyclic || job.incomplete || job.accumulate || job.uses_secret);
    if (plain && job.operation == Operation::Ntt && job.n == 4 && job.q == 97 && job.root == 0 &&
        job.pairs == 1 && job.secret_slot == 0)
      return std::nullopt;
    return Refusal{JobError::Unsupported, "not the job of the firmware"};
  }

  std::optional<Refusal> check_operands(const Job&, const Operands& operands) const override {
    if (operands.b.empty() && operands.c.empty()) return std::nullopt;
    return Refusal{JobError::OperandRange, "an operand too many", 0};
  }

  Execution execute(const Job&, const Operands& operands, Picoseconds now) override {
    Execution execution;
    execution.result = Polynomial(operands.a.at(0));
    execution.interval = Interval{now, now + config_.clock.time_of(Cycles{config_.cycles})};
    execution.stages.push_back({"core", "copy", execution.interval});
    execution.charges.push_back({cycle_, config_.cycles, execution.interval});
    execution.transfers.clear();
    return execution;
  }

  void abort(Picoseconds) override {}
  Execution wipe(Picoseconds now) override { return Engine::wipe(now); }
  void finish(Picoseconds) override {}

 private:
  CopierConfig config_;
  ActivityId cycle_;
};

/// Its register reads 100 more than was written.
class Adder : public Device {
 public:
  Adder(const sc_core::sc_module_name& name, Recorder& recorder) : Device(name, 0xADD) {
    const ComponentId component = recorder.declare_component(basename(), ComponentKind::Engine);
    const ActivityId sum = recorder.declare_activity(component, "sum", Phase::Compute, {picojoules(1)});
    const Register::Read read = [this](std::size_t, const Access&) { return value_ + 100; };
    const Register::Write write = [=, &recorder](std::size_t, std::uint64_t value, std::uint64_t mask,
                                                 const Access& access) {
      if (access.debug) return;
      value_ = merged(value_, value, mask);
      set_interrupt(true, access.time);
      const Interval interval{access.time, access.time + nanoseconds(1)};
      const RegionId region = recorder.current_region();
      recorder.count(sum, 1, interval, region);
      recorder.tally(component, "compute_ps", interval.length().value);
      if (recorder.wants(SpanKind::Job))
        recorder.record(Span{SpanKind::Job, component, "core", "sum", interval, region, 1});
    };
    registers_.add({4, 4, read, write, 1});
  }

 private:
  std::uint32_t value_ = 0;
};

class AdderDesign : public DeviceDesign {
 public:
  void declare(const ParameterScope&) override {}
  std::unique_ptr<Device> build(const std::string& name, std::uint64_t, Recorder& recorder) const override {
    return std::make_unique<Adder>(name.c_str(), recorder);
  }
};

inline void run(const char* firmware) {
  SocConfig config;
  config.engine_types["copier"] = []() -> std::unique_ptr<EngineDesign> {
    return std::make_unique<DesignOf<Copier, CopierConfig>>();
  };
  config.device_types["adder"] = [] { return std::make_unique<AdderDesign>(); };
  config.add("copier", "copier", 3);
  config.apply(read_settings(
      {"prices.toml"},
      {"copier.clock=100MHz", "copier.cycles=7", "copier.more.flag=true", "copier.phase=compute",
       "copier.energy=2pJ", "adder.type=adder", "adder.slot=4", "prices.adder.sum=9pJ"}));
  EXPECT(config.engine_named("copier")->slot == 3 && config.engine_named("cpu") == nullptr);

  std::string console;
  RunRequest request;
  request.command = "consumer own-types";
  request.out = "out";
  request.time_limit = milliseconds(100);
  request.strict = true;
  request.console = [&](char letter) { console += letter; };
  request.warn = [&](const std::string& warning) { console += warning; };
  Simulation simulation(std::move(config), firmware, request);
  GuestMemory& memory = simulation.memory();
  memory.set("given", 23);
  const std::uint64_t buffer = memory.allocate(8);
  memory.write(buffer, {1, 2}, 4);

  const RunOutcome outcome = simulation.run();
  EXPECT(outcome.exit_status == 0 && outcome.stop.message.empty() && !outcome.output_failure);
  EXPECT(console == "passed\n" && memory.get("answer") == 123 && memory.read(buffer, 2, 4).at(1) == 2);
  EXPECT(outcome.summary.engines.at("copier").compute_time == nanoseconds(70));
  EXPECT(outcome.summary.engines.at("copier").compute_energy == picojoules(14));
  EXPECT(outcome.summary.engines.at("adder").compute_energy == picojoules(9));
}

}  // namespace own_types
