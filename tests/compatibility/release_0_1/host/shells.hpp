// Each bundled engine behind its shell, in a testbench of our own.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "expect.hpp"
#include "models/accelerator/generated/registers.hpp"
#include "models/accelerator/shell.hpp"
#include "models/crossbar/crossbar_engine.hpp"
#include "models/fpga/fpga_engine.hpp"
#include "models/pim/pim_engine.hpp"
#include "traces/report/summary.hpp"
#include "traces/store/trace_writer.hpp"

namespace shells {

using namespace pqvp::accelerator;

#include "register_names.inc"

class Bench : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Bench);
  Bench(const sc_core::sc_module_name& name, pqvp::Shell& shell, std::uint32_t q) : sc_module(name), q_(q) {
    registers_.bind(shell.socket);
    shell.dma.bind(memory_);
    shell.irq(line_);
    SC_THREAD(square);
  }

  std::uint32_t middle_coefficient = 0;

 private:
  /// (1 + 3 x)^2 = 1 + 6 x + 9 x^2
  void square() {
    write(offset::kInterruptEnable, field::kInterruptEnableDone.mask());
    write(offset::kJobN, 256);
    write(offset::kJobQLow, q_);
    write(offset::kJobA, field::kOperandWidth.with(1));
    write(offset::kJobB, field::kOperandWidth.with(1));
    write(offset::kJobC, field::kOperandWidth.with(1) | field::kOperandSlot.with(1));
    write(offset::kWindowA, 3 << 16 | 1);
    const bool secret = field::kCapabilitiesNeedsSecret.set_in(read(offset::kCapabilities));
    if (secret) run(field::kCommandOperation.with(pqvp::Operation::LoadSecret));
    run(field::kCommandOperation.with(pqvp::Operation::Multiply) | field::kCommandUseSecret.with(secret));
    if (field::kTicketError.of(read(offset::kJobTicket)) == 0)
      middle_coefficient = read(offset::kWindowC) >> 16;
  }

  void run(std::uint32_t command) {
    write(offset::kJobCommand, command);
    write(offset::kControl, field::kControlStart.mask());
    wait(line_.posedge_event());
    write(offset::kInterruptState, field::kInterruptStateDone.mask());
  }

  std::uint32_t read(std::uint32_t address) { return transport(tlm::TLM_READ_COMMAND, address, 0); }
  void write(std::uint32_t address, std::uint32_t word) { transport(tlm::TLM_WRITE_COMMAND, address, word); }

  std::uint32_t transport(tlm::tlm_command command, std::uint32_t address, std::uint32_t word) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
    payload.set_data_length(4);
    payload.set_streaming_width(4);
    sc_core::sc_time delay(2, sc_core::SC_NS);
    registers_->b_transport(payload, delay);
    wait(delay);
    return word;
  }

  std::uint32_t q_;
  tlm_utils::simple_initiator_socket<Bench> registers_{"registers"};
  tlm_utils::simple_target_socket<Bench> memory_{"memory"};
  sc_core::sc_signal<bool> line_{"line"};
};

template <typename Engine, typename Config>
std::unique_ptr<pqvp::Engine> make_engine(const char* name, pqvp::Recorder& recorder) {
  Config config;
  std::vector<pqvp::Parameter> parameters;
  config.declare(pqvp::ParameterScope(parameters));
  EXPECT(!parameters.empty());
  return std::make_unique<Engine>(name, config, 1, recorder);
}

inline void run(const char* trace_path) {
  const pqvp::Clock clock{pqvp::nanoseconds(2)};
  pqvp::TraceWriter trace;
  pqvp::Shell pim("pim", {}, make_engine<pqvp::PimEngine, pqvp::PimConfig>("pim", trace), clock, 64, trace);
  pqvp::Shell crossbar("crossbar", pqvp::ShellConfig{},
                       make_engine<pqvp::CrossbarEngine, pqvp::CrossbarConfig>("crossbar", trace), clock, 64,
                       trace);
  pqvp::Shell fpga("fpga", {}, make_engine<pqvp::FpgaEngine, pqvp::FpgaConfig>("fpga", trace), clock, 64,
                   trace,
                   /*seed=*/1);
  Bench benches[] = {{"first", pim, 7681}, {"second", crossbar, 8192}, {"third", fpga, 7681}};

  trace.set_price("prices.pim.buffer_byte", pqvp::picojoules(3));
  trace.open(trace_path, {});
  sc_core::sc_start();
  const pqvp::Picoseconds end{sc_core::sc_time_stamp().value()};
  for (pqvp::Shell* shell : {&pim, &crossbar, &fpga}) shell->finish(end);
  trace.finish(end, "exit", 0);

  for (const Bench& bench : benches) EXPECT(bench.middle_coefficient == 6);
  EXPECT(!trace.failure());
  const pqvp::Summary summary = pqvp::summarise(trace.ledger());
  const pqvp::Summary::Engine& engine = summary.engines.at("crossbar");
  EXPECT(engine.jobs == 1 && engine.compute_time.value > 0 && engine.write_time.value > 0);
  EXPECT(engine.compute_energy + engine.write_energy < summary.energy);
  EXPECT(summary.end.time == end && summary.component("pim")->energy.value > 0);
  EXPECT(pqvp::to_json(summary).front() == '{' && !pqvp::to_text(summary).empty());
}

}  // namespace shells
