#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace pqvp::cpu {

/// The tags of a write-back, write-allocate cache of 64 sets, which replaces the least recently used line.
class CacheTags {
 public:
  static constexpr unsigned kLineBytes = 64;

  struct Outcome {
    bool missed;
    bool wrote_back;
  };

  explicit CacheTags(unsigned ways) : ways_(ways), lines_(kSets * ways) {}

  Outcome access(std::uint64_t address, bool write) {
    const std::uint64_t number = address / kLineBytes;
    Line* const newest = &lines_[number % kSets * ways_];
    Line* line = newest;
    while (line->number != number && line != newest + ways_ - 1) ++line;
    const bool missed = line->number != number;
    const Outcome outcome{missed, missed && line->dirty};
    const Line used{number, write || (!missed && line->dirty)};
    std::move_backward(newest, line, line + 1);
    *newest = used;
    return outcome;
  }

 private:
  static constexpr unsigned kSets = 64;

  struct Line {
    std::uint64_t number = ~std::uint64_t{0};
    bool dirty = false;
  };

  unsigned ways_;
  std::vector<Line> lines_;  // Each set is ordered from the most recently used line.
};

}  // namespace pqvp::cpu
