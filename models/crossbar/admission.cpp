#include "models/crossbar/admission.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace pqvp::crossbar {

std::optional<Refusal> refusal_of(std::string_view name, const CrossbarConfig& config, const Job& job) {
  constexpr std::uint64_t kLargestModulus = 1U << kWidestModulusBits;
  const unsigned capacity = config.polynomials;
  if (job.n != kDegree) {
    return Refusal{JobError::BadSize,
                   fmt::format("n = {} is not supported; the tiles take n = {}", job.n, kDegree)};
  }
  if (!is_power_of_two(job.q) || job.q < 2 || job.q > kLargestModulus) {
    return Refusal{JobError::BadModulus, fmt::format("the modulus q = {} is not a power of two from 2 to {}",
                                                     job.q, kLargestModulus)};
  }
  if (job.secret_slot >= kTileNames.size()) {
    return Refusal{
        JobError::BadSlot,
        fmt::format("there is no secret slot {}; use 0 to encrypt or 1 to decrypt", job.secret_slot),
        job.secret_slot};
  }
  if (job.operation != Operation::LoadSecret && !job.uses_secret) {
    return Refusal{JobError::Unsupported, "b must come from the cells; load a secret and set USE_SECRET"};
  }
  if (job.cyclic) return Refusal{JobError::Unsupported, "the tiles multiply mod x^n + 1 only; clear CYCLIC"};
  if (job.pairs == 0 || (job.operation == Operation::Multiply && job.pairs != 1)) {
    return Refusal{JobError::BadSize, "a job takes at least one pair, and MULTIPLY exactly one"};
  }
  if (job.pairs > capacity) {
    return Refusal{
        JobError::Capacity,
        fmt::format("a tile holds {} polynomials, not {}; raise {}.polynomials", capacity, job.pairs, name)};
  }
  return std::nullopt;
}

unsigned bound_of(const CrossbarConfig& config, const Job& job) {
  return job.root == 0 || job.root > config.secret_bound ? config.secret_bound
                                                         : static_cast<unsigned>(job.root);
}

std::optional<Refusal> check_secret(std::string_view name, const CrossbarConfig& config, const Job& job,
                                    const std::vector<Polynomial>& secret) {
  const unsigned bound = bound_of(config, job);
  for (std::uint32_t index = 0; index < job.pairs * kDegree; ++index) {
    const std::int64_t value = centered(secret[index / kDegree][index % kDegree], job.q);
    if (std::abs(value) <= bound) continue;
    const std::string limit =
        bound < config.secret_bound ? "the bound in the job's ROOT" : fmt::format("{}.secret_bound", name);
    return Refusal{
        JobError::SecretRange,
        fmt::format("secret coefficient {0} is {1}, too large for cells that hold -{2} to {2}; use a "
                    "smaller secret or raise {3}",
                    index, value, bound, limit),
        index};
  }
  return std::nullopt;
}

std::optional<Refusal> check_loaded(const Job& job, unsigned loaded) {
  if (loaded >= job.pairs) return std::nullopt;
  const std::string held = loaded == 0
                               ? "no secret"
                               : fmt::format("only {} of the job's {} secret polynomials", loaded, job.pairs);
  return Refusal{JobError::NoSecret,
                 fmt::format("secret slot {} holds {}; run LOAD_SECRET first", job.secret_slot, held),
                 job.secret_slot};
}

}  // namespace pqvp::crossbar
