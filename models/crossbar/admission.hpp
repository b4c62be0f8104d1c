#pragma once

#include <optional>
#include <string_view>

#include "models/accelerator/engine.hpp"
#include "models/crossbar/config.hpp"

namespace pqvp::crossbar {

/// Why the tiles cannot take a job with these fields. `name` is the prefix of their keys.
std::optional<Refusal> refusal_of(std::string_view name, const CrossbarConfig& config, const Job& job);

/// The public bound on the magnitude of the secret that a job loads.
unsigned bound_of(const CrossbarConfig& config, const Job& job);

/// Refuses a secret with a coefficient beyond that bound.
std::optional<Refusal> check_secret(std::string_view name, const CrossbarConfig& config, const Job& job,
                                    const std::vector<Polynomial>& secret);

/// Refuses a product that needs more than the `loaded` polynomials of its secret slot.
std::optional<Refusal> check_loaded(const Job& job, unsigned loaded);

}  // namespace pqvp::crossbar
