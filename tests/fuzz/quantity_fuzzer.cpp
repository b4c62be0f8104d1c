// Whatever a parser of quantities accepts, its exact form reads back to the same value.

#include "models/base/quantity.hpp"
#include "tests/fuzz/support.hpp"

namespace pqvp::fuzz {
namespace {

template <typename Parse, typename Write>
void check_round_trip(std::string_view text, Parse parse, Write write) {
  const auto value = unless_refused("", [&] { return parse(text); });
  if (!value) return;
  const std::string exact = write(*value);
  require(parse(exact) == *value, fmt::format("'{}' reads back", exact));
  require(parse(fmt::format(" {}\t", text)) == *value, "blanks around a value change nothing");
}

}  // namespace

void check(std::string_view input) {
  const auto plainly = [](auto value) { return fmt::format("{}", value); };
  check_round_trip(input, parse_flag, plainly);
  check_round_trip(input, parse_integer, plainly);
  check_round_trip(input, parse_real, plainly);
  check_round_trip(input, parse_time, exact_time);
  check_round_trip(input, parse_energy, exact_energy);
  check_round_trip(input, parse_bytes, exact_bytes);
  check_round_trip(
      input, [](std::string_view text) { return parse_clock(text).period; },
      [](Picoseconds period) { return exact_clock({period}); });
}

}  // namespace pqvp::fuzz
