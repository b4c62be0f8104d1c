#pragma once

#include "traces/report/json.hpp"
#include "traces/report/summary.hpp"

namespace pqvp::traces {

Json summary_json(const Summary& summary);

}  // namespace pqvp::traces
