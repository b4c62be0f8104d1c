#include "traces/store/window_grid.hpp"

#include <algorithm>

namespace pqvp::traces {
namespace {

/// Growing windows double in length once the time has reached this many of them.
constexpr std::uint64_t kWindowsBeforeDoubling = 128;

Picoseconds growing_length(Picoseconds time) {
  constexpr Picoseconds kFirstLength = microseconds(1);
  const std::uint64_t growth = time.value / (kWindowsBeforeDoubling * kFirstLength.value);
  return {growth == 0 ? kFirstLength.value : kFirstLength.value << (64 - __builtin_clzll(growth))};
}

Interval aligned_window(Picoseconds time, Picoseconds length) {
  const Picoseconds begin{time.value - time.value % length.value};
  return {begin, begin + length};
}

}  // namespace

Picoseconds WindowGrid::length_at(Picoseconds time) const {
  return config_.window.value != 0 ? config_.window : growing_length(time);
}

Interval WindowGrid::window_at(Picoseconds time) const {
  time = std::min(time, kEndOfTime - Picoseconds{1});
  if (time < config_.from) return {{0}, config_.from};
  if (time >= config_.until) return {config_.until, kEndOfTime};
  const Interval window = aligned_window(time, length_at(time));
  return {std::max(window.begin, config_.from), std::min(window.end, config_.until)};
}

std::uint64_t WindowGrid::equal_windows(Interval first, Picoseconds limit) const {
  const Picoseconds length = length_at(first.begin);
  const bool filtered_out = first.begin < config_.from || first.begin >= config_.until;
  if (filtered_out || first.length() != length) return 1;
  limit = std::min(limit, config_.until);
  if (config_.window.value == 0) limit = std::min(limit, length * kWindowsBeforeDoubling);
  return (limit - first.begin).value / length.value;
}

Picoseconds WindowGrid::next_handover(Picoseconds time) const {
  time = std::min(time, kEndOfTime);
  return std::min(window_at(time).end, aligned_window(time, growing_length(time)).end);
}

}  // namespace pqvp::traces
