#pragma once

#include <deque>

#include "models/base/units.hpp"

namespace pqvp::crossbar {

/// Writes to the most written cell. One that has begun has worn the first row; one that still waits has not.
class Wear {
 public:
  void add(Picoseconds begin, Picoseconds now) {
    while (!latest_begins_.empty() && latest_begins_.front() < now) latest_begins_.pop_front();
    latest_begins_.push_back(begin);
    ++writes_;
  }

  void drop_from(Picoseconds time) {
    for (; !latest_begins_.empty() && latest_begins_.back() >= time; latest_begins_.pop_back()) --writes_;
  }

  std::uint64_t writes() const { return writes_; }

 private:
  std::deque<Picoseconds> latest_begins_;
  std::uint64_t writes_ = 0;
};

}  // namespace pqvp::crossbar
