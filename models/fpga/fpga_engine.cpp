#include "models/fpga/fpga_engine.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "models/fpga/admission.hpp"
#include "models/fpga/datapath.hpp"

namespace pqvp {

struct FpgaEngine::Device {
  Device(std::string_view name, const FpgaConfig& config, Recorder& sink)
      : design(name, config),
        sheet(fpga::datasheet_of(design)),
        recorder(sink),
        component(sink.declare_component(name, ComponentKind::Engine)),
        schedule(design, sheet, sink, component),
        datapath(design, schedule) {
    state_design();
    state_resources();
    for (const std::string_view reason : sheet.extrapolations) note_extrapolation(reason);
  }

  void state(std::string_view name, std::string_view text, Source source = Source::None) const {
    recorder.state(component, {name, text, source});
  }
  void state(std::string_view name, std::uint64_t count, Source source = Source::None) const {
    recorder.state(component, {name, static_cast<double>(count), source});
  }

  void state_design() const {
    const FpgaConfig& config = design.config;
    state("core", name_of(config.core));
    state("size", fmt::format("n = {}, q = {}: {}", design.n, design.q, design.sizing()));
    state("n", design.n);
    state("modulus_bits", design.modulus_bits());
    if (!config.streams()) state("pe", design.pe);
    if (config.core == FpgaConfig::Core::Parametric) state("profile", name_of(config.profile));
    if (config.core == FpgaConfig::Core::Hls) state("storage", name_of(config.storage));
    if (config.core == FpgaConfig::Core::Modr2) state("clock_target", name_of(config.clock_target));
    if (sheet.multiplier) {
      state("multiplier", name_of(config.multiplier));
      state("multiplier_cores", sheet.multiplier->cores, Source::Published);
    }
    state("device", sheet.device, Source::Published);
    recorder.state(component, {"clock_mhz", sheet.clock_mhz.value, sheet.clock_mhz.source});
    state("ntt_cycles", sheet.forward.value, sheet.cycles_source);
    state("inverse_ntt_cycles", sheet.inverse.value,
          sheet.cycles_source == Source::Measured ? Source::Measured : Source::Assumed);
    if (const std::string keys = design.idle_keys(); !keys.empty())
      state("warning", fmt::format("the {} core ignores {}", name_of(config.core), keys));
  }

  void state_resources() const {
    const fpga::Resources& resources = sheet.resources;
    std::string unknown;
    for (const auto& [name, figure] : {std::pair{"luts", resources.luts},
                                       {"flip_flops", resources.flip_flops},
                                       {"dsps", resources.dsps},
                                       {"bram_blocks", resources.bram_blocks}}) {
      if (figure) {
        // Block RAM comes in halves; the rest is whole.
        const double grain = name == std::string_view("bram_blocks") ? 0.5 : 1;
        recorder.state(component, {name, std::round(figure->value / grain) * grain, figure->source});
      } else {
        unknown.append(unknown.empty() ? "" : ", ").append(name);
      }
    }
    if (!unknown.empty()) state("unknown_resources", unknown);
  }

  void note_extrapolation(std::string_view reason) {
    if (extrapolations.find(reason) != std::string::npos) return;
    extrapolations.append(extrapolations.empty() ? "" : "; ").append(reason);
    state("extrapolated", extrapolations, Source::Assumed);
  }

  /// Says what the figures of a job rest on beyond the papers.
  void state_caveats(const Job& job) {
    if (!std::exchange(has_run, true) && design.config.static_power_mw == 0)
      state("excludes", design.config.streams() ? "idle power" : "static power", Source::Assumed);
    if (fpga::runs_in_halves(job)) note_extrapolation("an incomplete transform, as two of half the size");
    if (datapath.uses_multiplier(job)) {
      if (!sheet.multiplier->published_pairing)
        note_extrapolation("a multiplier that the paper does not build from this core");
    } else if (!job.cyclic || !is_transform(job.operation)) {
      note_extrapolation("twists and pointwise products in a wrapper that the paper does not have");
    }
  }

  fpga::Design design;
  fpga::Datasheet sheet;
  Recorder& recorder;
  ComponentId component;
  fpga::Schedule schedule;
  fpga::Datapath datapath;
  std::string extrapolations;
  bool has_run = false;
};

FpgaEngine::FpgaEngine(std::string_view name, const FpgaConfig& config, std::uint64_t /*seed*/,
                       Recorder& recorder)
    : device_(std::make_unique<Device>(name, config, recorder)) {}

FpgaEngine::~FpgaEngine() = default;

Capabilities FpgaEngine::capabilities() const {
  // An incomplete transform has twice the core's points.
  return {EngineKind::Fpga,
          {Operation::Ntt, Operation::InverseNtt, Operation::Pointwise, Operation::Multiply,
           Operation::InnerProduct},
          2 * device_->design.n};
}

std::optional<Refusal> FpgaEngine::check(const Job& job) const {
  return fpga::refusal_of(device_->design, job);
}

Execution FpgaEngine::execute(const Job& job, const Operands& operands, Picoseconds now) {
  device_->state_caveats(job);
  device_->schedule.begin_job(now);
  Polynomial result = device_->datapath.run(job, operands);
  Execution execution = device_->schedule.end_job();
  execution.result = std::move(result);
  return execution;
}

void FpgaEngine::abort(Picoseconds now) { device_->schedule.abort(now); }

Execution FpgaEngine::wipe(Picoseconds now) {
  device_->schedule.begin_job(now);
  device_->schedule.clear();
  return device_->schedule.end_job();
}

void FpgaEngine::finish(Picoseconds end) { device_->schedule.finish(end); }

}  // namespace pqvp
