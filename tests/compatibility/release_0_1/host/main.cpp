// Uses each supported header. SystemC elaborates once, so the first argument selects a part. The parts are
// headers because one translation unit builds in a third of the time.

#include <iostream>
#include <systemc>

#include "own_types.hpp"
#include "platform/compare/workload.hpp"
#include "shells.hpp"

namespace {

int run_workload(const char* firmware) {
  pqvp::SocConfig config;
  const std::unique_ptr<pqvp::compare::Workload> workload =
      pqvp::compare::make_workload("mlkem512", config.sim.seed);
  pqvp::AcceleratorConfig& engine = *config.engine_named("fpga");
  EXPECT(workload->name() == "mlkem512" && !workload->fit(engine));
  const unsigned slot = engine.slot;

  pqvp::Simulation simulation(std::move(config), firmware, {});
  workload->place(simulation.memory(), slot);
  const pqvp::RunOutcome outcome = simulation.run();
  if (outcome.exit_status != 0) return outcome.exit_status;
  const pqvp::compare::Answer answer = workload->read_answer(simulation.memory());
  EXPECT(!answer.fault && !answer.output.empty());
  EXPECT(outcome.summary.regions.at("keygen").count == 1 && outcome.summary.cpu.instructions > 0);
  return 0;
}

}  // namespace

int sc_main(int argc, char** argv) try {
  const std::string part = argv[1];
  if (part == "workload")
    return run_workload(argc > 2 ? argv[2] : DATA_FOLDER "/firmware/rv32imac/schemes.elf");
  (part == "shells" ? shells::run : own_types::run)(argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
