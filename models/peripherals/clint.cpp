#include "models/peripherals/clint.hpp"

#include <algorithm>

#include "models/base/kernel_time.hpp"

namespace pqvp {
namespace {

constexpr std::uint64_t kMsip = 0x0000;
constexpr std::uint64_t kMtimecmp = 0x4000;
constexpr std::uint64_t kMtime = 0xbff8;
constexpr std::size_t kAbsentHarts = 4094;  // Their registers read 0, as in QEMU.

constexpr std::uint64_t ticks_by(Picoseconds time) { return time.value / Clint::kTimebase.period.value; }

}  // namespace

Clint::Clint(const sc_core::sc_module_name& name) : Peripheral(name) {
  registers_.add({kMsip, 4, [this](std::size_t, const Access&) { return msip_; },
                  [this](std::size_t, std::uint64_t value, std::uint64_t mask, const Access& access) {
                    if ((mask & 1) != 0) msip_ = (value & 1) != 0;
                    software_driver_.set(msip_, access.time);
                  }});
  registers_.add({kMtimecmp, 8, [this](std::size_t, const Access&) { return mtimecmp_; },
                  [this](std::size_t, std::uint64_t value, std::uint64_t mask, const Access& access) {
                    mtimecmp_ = merged(mtimecmp_, value, mask);
                    plan_timer(access.time);
                  }});
  registers_.add({kMtime, 8, [this](std::size_t, const Access& access) { return mtime(access.time); },
                  [this](std::size_t, std::uint64_t value, std::uint64_t mask, const Access& access) {
                    mtime_at_zero_ = merged(mtime(access.time), value, mask) - ticks_by(access.time);
                    plan_timer(access.time);
                  },
                  1, nullptr, [this](Picoseconds time) { return mtime(time); }});
  registers_.add({kMsip + 4, 4, nullptr, nullptr, kAbsentHarts});
  registers_.add({kMtimecmp + 8, 8, nullptr, nullptr, kAbsentHarts});
}

std::string Clint::register_name(std::uint64_t offset, bool /*write*/) {
  const std::string half = offset % 8 == 4 ? "_HIGH" : "";
  if (offset - kMtime < 8) return "MTIME" + half;
  if (offset - kMtimecmp < 8) return "MTIMECMP" + half;
  return offset == kMsip ? "MSIP" : "";
}

std::uint64_t Clint::mtime(Picoseconds time) const { return mtime_at_zero_ + ticks_by(time); }

void Clint::start_of_simulation() { plan_timer(kernel_time()); }

/// The line can only change when mtime reaches mtimecmp or wraps around. A change beyond the end of time is
/// not planned, so that a hart which waits for it leaves the kernel with nothing to do.
void Clint::plan_timer(Picoseconds time) {
  const std::uint64_t now = mtime(time);
  timer_driver_.set(now >= mtimecmp_, time);

  const std::uint64_t ticks_left = ticks_by(kEndOfTime) - ticks_by(std::min(time, kEndOfTime));
  const std::uint64_t to_match = mtimecmp_ - now;
  const std::uint64_t to_wrap = 0 - now;
  for (const std::uint64_t ticks : {std::min(to_match, to_wrap), std::max(to_match, to_wrap)}) {
    if (ticks == 0 || ticks > ticks_left) continue;
    timer_driver_.set(now + ticks >= mtimecmp_, kTimebase.time_of({ticks_by(time) + ticks}));
  }
}

}  // namespace pqvp
