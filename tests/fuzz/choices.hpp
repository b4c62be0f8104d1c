#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace pqvp::fuzz {

/// Reads an input as a series of decisions, front to back, so that splicing two inputs joins their series.
/// Past its end every byte is 0.
class Choices {
 public:
  explicit Choices(std::string_view input) : rest_(input) {}

  bool remain() const { return !rest_.empty(); }

  std::string_view text(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  /// Little-endian.
  std::uint64_t number(unsigned bytes) {
    const std::string_view taken = text(bytes);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < taken.size(); ++i)
      value |= std::uint64_t{static_cast<std::uint8_t>(taken[i])} << 8 * i;
    return value;
  }
  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>(number(bound <= 0x100 ? 1 : bound <= 0x10000 ? 2 : 4) % bound);
  }
  bool one_in(unsigned odds) { return below(odds) == odds - 1; }
  template <typename Value>
  Value among(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }
  /// Small, next to a power of two, or anything.
  std::uint64_t edgy_number() {
    const std::uint32_t kind = below(4);
    if (kind < 2) return below(kind == 0 ? 8 : 256);
    if (kind == 3) return number(1 + below(8));
    const std::uint64_t power = std::uint64_t{1} << below(64);
    return power + below(3) - 1;
  }

 private:
  std::string_view rest_;
};

}  // namespace pqvp::fuzz
