#pragma once

#include <string>

#include "traces/report/summary.hpp"

namespace pqvp::traces {

/// What to_text() gives, or the same with every region and function.
std::string summary_text(const Summary& summary, bool every_row);

}  // namespace pqvp::traces
