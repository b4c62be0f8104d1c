#pragma once

#include <deque>
#include <systemc>

#include "models/base/units.hpp"

namespace pqvp {

/// The one process that writes an interrupt line. A master that runs ahead of the kernel changes a device's
/// state early; this makes the line follow at the time of the access. An unchanged level costs no event.
class InterruptDriver : public sc_core::sc_module {
 public:
  InterruptDriver(const sc_core::sc_module_name& name, sc_core::sc_out<bool>& line);

  /// The line has `level` from `time` on. This replaces whatever was planned for then or later.
  void set(bool level, Picoseconds time);

 private:
  void drive();

  sc_core::sc_out<bool>& line_;
  bool level_ = false;
  std::deque<Picoseconds> toggles_;  // In order of time.
  sc_core::sc_event due_;
};

}  // namespace pqvp
