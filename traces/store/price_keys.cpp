#include "traces/store/price_keys.hpp"

#include "models/base/input_error.hpp"
#include "models/base/parameters.hpp"
#include "traces/store/printable.hpp"

namespace pqvp {

std::string price_key(std::string_view component, std::string_view activity) {
  return fmt::format("prices.{}.{}", component, activity);
}

void set_price(Ledger& ledger, std::string_view key, Femtojoules energy) {
  std::vector<std::string> known;
  for (Ledger::Activity& activity : ledger.activities) {
    if (known.emplace_back(price_key(ledger.components[activity.component].name, activity.name)) == key) {
      // The default's technology and reference say nothing about the new number.
      activity.price = {energy, Source::User, "", "set by the user"};
      return;
    }
  }
  if (key.rfind("prices.", 0) != 0) {
    throw InputError("'{}' is not a price; only keys of the form prices.COMPONENT.ACTIVITY can be set here",
                     traces::printable(key));
  }
  throw InputError("unknown key '{}'{}", traces::printable(key), suggestion(key, known));
}

}  // namespace pqvp
