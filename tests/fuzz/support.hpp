#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "models/base/input_error.hpp"

namespace pqvp::fuzz {

/// Each fuzzer defines this. An exception that leaves it is a finding.
void check(std::string_view input);

/// Ends the program with a finding unless `holds`.
void require(bool holds, std::string_view property);

/// Replaces the content of this process's one temporary file, and gives its path.
const std::string& scratch_file(std::string_view bytes);

/// What `read` gives, or nothing if it throws an InputError, whose message must start with `place`.
template <typename Read>
auto unless_refused(std::string_view place, const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    require(!message.empty() && message.substr(0, place.size()) == place,
            fmt::format("a refusal names its place: {}", message));
    return std::nullopt;
  }
}

}  // namespace pqvp::fuzz
