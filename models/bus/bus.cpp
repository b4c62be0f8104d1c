#include "models/bus/bus.hpp"

#include <algorithm>

#include "models/base/kernel_time.hpp"
#include "models/base/origin.hpp"

namespace pqvp {

// Sockets without a DMI callback refuse DMI for every address.
Bus::Bus(const sc_core::sc_module_name& name, const BusConfig& config, Clock host_clock, Recorder& recorder)
    : sc_module(name), host("host"), dma("dma"), system("system"), meter_(config, host_clock, recorder) {
  host.register_b_transport(this, &Bus::host_transport);
  host.register_transport_dbg(this, &Bus::host_debug);
  dma.register_b_transport(this, &Bus::dma_transport);
  dma.register_transport_dbg(this, &Bus::dma_debug);
}

void Bus::host_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const Picoseconds begin = kernel_time() + to_picoseconds(delay);
  const Picoseconds end = deliver(payload, {begin, begin + meter_.time_of(meter_.beats_of(payload))});
  delay = to_sc_time(end - kernel_time());
  account(payload, {begin, end});
  auto* origin = payload.get_extension<Origin>();
  if (origin != nullptr && origin->repeatable.until > end)
    origin->repeatable.until = std::min(origin->repeatable.until, meter_.merges_until(begin));
}

void Bus::dma_transport(int port, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const Picoseconds length = meter_.time_of(meter_.beats_of(payload));
  Reservations::Turn turn(reservations_, port, kernel_time() + to_picoseconds(delay), length);
  turn.wait_for_end();
  const Picoseconds begin = kernel_time() - length;
  const Picoseconds end = deliver(payload, {begin, kernel_time()});
  if (end > kernel_time()) wait(to_sc_time(end - kernel_time()));
  delay = sc_core::SC_ZERO_TIME;
  account(payload, {begin, end});
}

unsigned Bus::host_debug(tlm::tlm_generic_payload& payload) { return system->transport_dbg(payload); }

unsigned Bus::dma_debug(int /*port*/, tlm::tlm_generic_payload& payload) { return host_debug(payload); }

/// Hands the payload to its target at the end of `beats`, and gives the time at which the target is done.
Picoseconds Bus::deliver(tlm::tlm_generic_payload& payload, Interval beats) {
  auto* origin = payload.get_extension<Origin>();
  if (origin != nullptr) origin->bus_time = beats.length();
  sc_core::sc_time delay = to_sc_time(beats.end - kernel_time());
  system->b_transport(payload, delay);
  payload.set_dmi_allowed(false);
  const Picoseconds end = kernel_time() + to_picoseconds(delay);
  if (origin != nullptr) origin->bus_time = end - beats.begin;
  return end;
}

void Bus::account(const tlm::tlm_generic_payload& payload, Interval held) {
  const auto* origin = payload.get_extension<Origin>();
  meter_.count(payload, held);
  meter_.record(payload, origin != nullptr ? origin->master : "unnamed master",
                payload.is_write() ? "write" : "read", held);
}

}  // namespace pqvp
