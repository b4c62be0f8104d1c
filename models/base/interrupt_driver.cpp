#include "models/base/interrupt_driver.hpp"

#include "models/base/kernel_time.hpp"

namespace pqvp {

InterruptDriver::InterruptDriver(const sc_core::sc_module_name& name, sc_core::sc_out<bool>& line)
    : sc_module(name), line_(line) {
  SC_HAS_PROCESS(InterruptDriver);
  SC_METHOD(drive);
  sensitive << due_;
}

void InterruptDriver::set(bool level, Picoseconds time) {
  while (!toggles_.empty() && toggles_.back() >= time) toggles_.pop_back();
  if (toggles_.empty()) due_.cancel();
  const bool planned = level_ != (toggles_.size() % 2 == 1);
  if (level == planned) return;
  toggles_.push_back(time);
  notify_at(due_, toggles_.front());
}

void InterruptDriver::drive() {
  for (; !toggles_.empty() && toggles_.front() <= kernel_time(); toggles_.pop_front()) level_ = !level_;
  line_.write(level_);
  if (!toggles_.empty()) notify_at(due_, toggles_.front());
}

}  // namespace pqvp
