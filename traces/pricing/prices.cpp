#include "traces/pricing/prices.hpp"

namespace pqvp {

std::vector<PriceEntry> price_list(const Ledger& ledger) {
  std::vector<PriceEntry> entries;
  entries.reserve(ledger.activities.size());
  for (const Ledger::Activity& activity : ledger.activities) {
    entries.push_back({price_key(ledger.components[activity.component].name, activity.name), activity.price});
  }
  return entries;
}

Femtojoules energy_of(const Ledger& ledger, const ActivityCounts& counts) {
  Femtojoules energy;
  for (std::size_t activity = 0; activity < counts.size(); ++activity) {
    energy += ledger.activities[activity].price.energy * static_cast<double>(counts[activity]);
  }
  return energy;
}

}  // namespace pqvp
