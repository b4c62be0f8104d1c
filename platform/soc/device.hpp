#pragma once

#include <cstdint>
#include <systemc>

#include "models/base/interrupt_driver.hpp"
#include "models/peripherals/peripheral.hpp"

namespace pqvp {

/// A device in a slot that has registers of its own instead of the accelerators'. A subclass adds them to
/// `registers_`, from offset 4 up.
class Device : public Peripheral {
 public:
  sc_core::sc_out<bool> interrupt{"interrupt"};

 protected:
  /// Firmware that probes the slots reads `id` at offset 0. Throws InputError if that would pass for an empty
  /// slot or an accelerator.
  Device(const sc_core::sc_module_name& name, std::uint32_t id);

  /// The line has `level` from `time` on. This replaces whatever was planned for then or later.
  void set_interrupt(bool level, Picoseconds time) { driver_.set(level, time); }

 private:
  InterruptDriver driver_{"driver", interrupt};
};

}  // namespace pqvp
