#pragma once

#include <string>

#include "traces/report/report.hpp"

namespace pqvp::traces {

/// What the HTML report shows of `report`, on one line: its JSON, the command and the configuration.
std::string page_json(const Report& report);

}  // namespace pqvp::traces
