#include "models/fpga/admission.hpp"

#include <fmt/core.h>

namespace pqvp::fpga {
namespace {

std::optional<Refusal> check_flags(const Job& job) {
  const auto unsupported = [](const char* reason) { return Refusal{JobError::Unsupported, reason}; };
  if (job.uses_secret) return unsupported("an NTT core keeps no secret; pass b as an operand");
  if (job.cyclic && is_product(job.operation))
    return unsupported(
        "products are mod x^n + 1; build a cyclic one from transforms and a pointwise product");
  if (job.cyclic && job.incomplete) return unsupported("an incomplete transform cannot be cyclic");
  if (job.accumulate && is_transform(job.operation)) return unsupported("only products can accumulate");
  const unsigned most = is_transform(job.operation) || job.operation == Operation::Multiply ? 1 : kMostPairs;
  if (job.pairs >= 1 && job.pairs <= most) return std::nullopt;
  return Refusal{JobError::BadSize, fmt::format("this operation takes {}, not {}",
                                                most == 1 ? "1 pair" : "1 to 255 pairs", job.pairs)};
}

std::optional<Refusal> check_points(const Design& design, const Job& job) {
  const bool halves = runs_in_halves(job);
  if (job.n == (halves ? 2 * design.n : design.n)) return std::nullopt;
  if (!halves && needs_halves(job.n, job.q) && !(job.cyclic && design.config.streams())) {
    return Refusal{JobError::NoRoot, modulus_fault(2 * job.n, job.n, job.q) +
                                         ". Mod 3329, only products and incomplete transforms have n = 256"};
  }
  const std::uint64_t needed = halves ? job.n / 2 : job.n;
  const bool possible = is_power_of_two(job.n) && needed >= 2 && needed <= FpgaConfig::kLargestN;
  return Refusal{JobError::BadSize,
                 fmt::format("the core was built for n = {} and cannot take n = {}{}; {}", design.n, job.n,
                             halves ? " in two halves" : "",
                             possible ? fmt::format("set {}.n = {}", design.name, needed)
                                      : fmt::format("cores have 2 to {} points, a power of two",
                                                    FpgaConfig::kLargestN))};
}

/// The parametric core loads its modulus at run time. The others have it in their logic and ROMs.
std::optional<Refusal> check_modulus(const Design& design, const Job& job, std::uint64_t root_order) {
  const bool loads = design.config.core == FpgaConfig::Core::Parametric;
  const std::uint64_t order = design.config.streams() ? root_order : 2 * design.n;
  if (job.q == design.q && (job.q - 1) % order == 0) return std::nullopt;
  if (std::string fault = modulus_fault(order, design.n, job.q); !fault.empty()) {
    const bool usable = job.q <= FpgaConfig::kLargestQ && is_prime(job.q);
    return Refusal{usable ? JobError::NoRoot : JobError::BadModulus, std::move(fault)};
  }
  if (loads && bit_length(job.q) == design.modulus_bits()) return std::nullopt;
  const std::string built_for =
      loads ? fmt::format("primes of {} bits, such as {},", design.modulus_bits(), design.q)
            : fmt::format("q = {}", design.q);
  return Refusal{JobError::BadModulus,
                 fmt::format("the core was built for {0} and cannot take q = {1}; set {2}.q = {1}", built_for,
                             job.q, design.name)};
}

}  // namespace

std::optional<Refusal> refusal_of(const Design& design, const Job& job) {
  const std::uint64_t order = job.cyclic ? design.n : 2 * design.n;
  std::optional<Refusal> refusal = check_flags(job);
  if (!refusal) refusal = check_points(design, job);
  if (!refusal) refusal = check_modulus(design, job, order);
  if (refusal || job.root == 0 || is_primitive_root(job.root, order, job.q)) return refusal;
  return Refusal{JobError::BadRoot,
                 fmt::format("the root {} does not have order {} mod {}; give one that has, such as {}, or 0",
                             job.root, order, job.q, smallest_root(order, job.q).value_or(0))};
}

}  // namespace pqvp::fpga
