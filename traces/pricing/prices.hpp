#pragma once

#include <string>
#include <vector>

#include "traces/store/price_keys.hpp"

namespace pqvp {

struct PriceEntry {
  std::string key;  ///< "prices.COMPONENT.ACTIVITY"
  Price price;
};

/// Indexed by ActivityId.
std::vector<PriceEntry> price_list(const Ledger& ledger);

Femtojoules energy_of(const Ledger& ledger, const ActivityCounts& counts);

}  // namespace pqvp
