#pragma once

#include <string>
#include <string_view>

#include "traces/store/ledger.hpp"

namespace pqvp {

/// "prices.COMPONENT.ACTIVITY"
std::string price_key(std::string_view component, std::string_view activity);

/// Replaces one price, whose source becomes Source::User. Throws InputError for a key that names no activity
/// of the ledger.
void set_price(Ledger& ledger, std::string_view key, Femtojoules energy);

}  // namespace pqvp
