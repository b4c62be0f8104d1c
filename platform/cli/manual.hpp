#pragma once

#include <string>
#include <vector>

#include "platform/cli/command.hpp"

namespace pqvp::cli {

/// The page pqvp(1) in roff, from the same table as the help.
std::string manual_page(const std::vector<Command>& commands);

}  // namespace pqvp::cli
