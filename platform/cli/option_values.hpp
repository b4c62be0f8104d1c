#pragma once

// Options whose value is a time or a word. Each function throws InputError, naming the option.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/units.hpp"
#include "platform/cli/command.hpp"

namespace pqvp::cli {

std::optional<Picoseconds> time_option(const Arguments& arguments, const std::string& name);

/// The one of `choices` that `given`, a value of the option `name`, spells in any letter case.
std::string choice_of(const std::string& name, std::string_view given,
                      const std::vector<std::string>& choices);

/// The first of `choices` if the option is not given.
std::string choice_option(const Arguments& arguments, const std::string& name,
                          const std::vector<std::string>& choices);

}  // namespace pqvp::cli
