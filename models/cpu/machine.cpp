#include "models/cpu/machine.hpp"

#include <utility>

#include "models/cpu/tohost.hpp"

namespace pqvp::cpu {
namespace {

CsrFile::Sources counter_sources(Machine& machine) {
  const auto instructions = [&machine] {
    machine.cache.settle();
    return machine.ledger.instructions();
  };
  const auto time = [&machine] {
    return machine.options.read_time ? machine.options.read_time(machine.timeline.now())
                                     : machine.state.cycle;
  };
  return {[&machine] { return machine.state.cycle; }, instructions, time};
}

}  // namespace

Machine::Machine(const std::string& name, const CpuConfig& resolved, RunOptions run_options,
                 Recorder& run_recorder, tlm::tlm_initiator_socket<>& socket)
    : config(resolved),
      options(std::move(run_options)),
      recorder(run_recorder),
      profile(make_profile(config)),
      functions(std::move(options.functions)),
      timeline(state, config.clock),
      ledger(name, recorder, config.clock, profile->traits(), functions.names()),
      dmi(state),
      port(name, options, {socket, state, timeline, dmi, ledger, recorder}),
      cache({config.isa, *profile, functions, breakpoints, dmi}, state, ledger),
      csrs(config.isa, counter_sources(*this)) {
  begin_batch();
  state.pc = options.entry;
  state.x[11] = options.boot_argument & (~std::uint64_t{0} >> (64 - width_of(config.isa)));
  if (options.tohost) dmi.add_watch(tohost_watch(*this, *options.tohost));
}

void Machine::halt(StopReason reason, std::string message, std::uint64_t exit_code) {
  if (stop) return;
  stop = Stop{reason,
              exit_code,
              {},
              std::move(message),
              waiting_at.value_or(state.pc),
              waiting_at.has_value(),
              csrs.enabled(),
              {}};
  state.yield_soon();
}

void Machine::wake() {
  if (asleep) hand_over();
  asleep = false;
  waiting_at.reset();
}

void Machine::hand_over() {
  if (asleep && waiting_at) return ledger.hand_over_sleep(state.cycle, functions.find(*waiting_at).function);
  cache.settle();
  ledger.end_batch(state.cycle);
  ledger.hand_over();
  begin_batch();
}

void Machine::end_batch() {
  port.end_polls();
  cache.settle_interpreted();
  ledger.end_batch(state.cycle);
  if (!ledger.is_full()) return;
  cache.settle();
  ledger.hand_over_batches();
}

void Machine::begin_batch() { cache.count_for(ledger.begin_batch()); }

}  // namespace pqvp::cpu
