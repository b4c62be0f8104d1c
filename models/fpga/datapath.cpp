#include "models/fpga/datapath.hpp"

#include <algorithm>
#include <utility>

#include "models/fpga/admission.hpp"

namespace pqvp::fpga {
namespace {

/// Bounds the tables that are kept, at 64 MiB: enough for the 59 primes of BFV at n = 32768.
constexpr std::uint64_t kMostKeptPoints = std::uint64_t{1} << 21;
constexpr std::uint64_t kMostKeptRings = 1024;

Network network_of(const Design& design, std::uint64_t q, std::uint64_t omega) {
  return design.config.streams() ? streaming_network(design, q, omega) : memory_network(design, q, omega);
}

}  // namespace

Datapath::Tables::Tables(const Design& design, const Job& job)
    : multiplier(job.q),
      root(job.root != 0 ? job.root : smallest_root(job.cyclic ? design.n : 2 * design.n, job.q).value()),
      omega(job.cyclic ? root : multiply_mod(root, root, job.q)),
      radix_squared(multiply_mod(multiplier.radix(), multiplier.radix(), job.q)),
      forward(network_of(design, job.q, omega)),
      inverse(network_of(design, job.q, inverse_mod(omega, job.q))),
      twist(powers(multiplier.radix(), root, job.cyclic ? 0 : design.n, job.q)),
      untwist(powers(multiply_mod(multiplier.radix(), inverse_mod(design.n, job.q), job.q),
                     job.cyclic ? 1 : inverse_mod(root, job.q), design.n, job.q)) {}

bool Datapath::uses_multiplier(const Job& job) const {
  return design_.config.streams() && is_product(job.operation) && job.pairs == 1 && !runs_in_halves(job);
}

Polynomial Datapath::run(const Job& job, const Operands& operands) {
  select_tables(job);
  passes_are_charged_ = !uses_multiplier(job);
  if (job.operation != Operation::Pointwise) schedule_.load_constants(job.q, tables_->omega);
  if (is_product(job.operation)) return product(job, operands);
  if (is_transform(job.operation)) {
    return transform(job.operation == Operation::Ntt ? &Datapath::forward : &Datapath::inverse, operands.a[0],
                     job.bit_reversed);
  }
  Polynomial sum = job.accumulate ? operands.c : Polynomial{};
  for (unsigned i = 0; i < job.pairs; ++i) add_pointwise(sum, operands.a[i], operands.b[i], job.bit_reversed);
  return sum;
}

void Datapath::select_tables(const Job& job) {
  if (reversal_.empty()) {
    for (std::uint64_t i = 0; i < design_.n; ++i)
      reversal_.push_back(static_cast<std::uint32_t>(reverse_bits(i, design_.stages())));
  }
  const std::tuple key{job.q, job.root, job.cyclic};
  const bool full = kept_tables_.size() >= std::min(kMostKeptRings, kMostKeptPoints / design_.n);
  if (full && kept_tables_.count(key) == 0) kept_tables_.clear();
  tables_ = &kept_tables_.try_emplace(key, design_, job).first->second;
}

Polynomial Datapath::product(const Job& job, const Operands& operands) {
  if (!passes_are_charged_) schedule_.multiply();
  Polynomial sum;
  for (unsigned i = 0; i < job.pairs; ++i) {
    const Polynomial a = transform(&Datapath::forward, operands.a[i], true);
    const Polynomial b = transform(&Datapath::forward, operands.b[i], true);
    add_pointwise(sum, a, b, true);
  }
  Polynomial result = transform(&Datapath::inverse, sum, true);
  if (job.accumulate) {
    add(result, operands.c);
    schedule_.pointwise(0, job.n);
  }
  return result;
}

Polynomial Datapath::transform(Pass pass, const Polynomial& values, bool bit_reversed) {
  if (values.size() == design_.n) return (this->*pass)(values, bit_reversed);
  Polynomial result(values.size());
  Polynomial half(design_.n);
  for (std::uint64_t parity = 0; parity < 2; ++parity) {
    for (std::uint64_t i = 0; i < design_.n; ++i) half[i] = values[2 * i + parity];
    half = (this->*pass)(std::move(half), bit_reversed);
    for (std::uint64_t i = 0; i < design_.n; ++i) result[2 * i + parity] = half[i];
  }
  return result;
}

// A streaming core ends in a buffer that reorders its output, within its published cycles.

Polynomial Datapath::forward(Polynomial values, bool bit_reversed) {
  const bool twists = !tables_->twist.empty();
  if (twists) scale(values, tables_->twist);
  tables_->forward(values);
  if (!bit_reversed) reverse_order(values);
  if (passes_are_charged_) {
    if (twists) schedule_.twist();
    schedule_.transform(false);
    if (!bit_reversed && !design_.config.streams()) schedule_.reorder();
  }
  return values;
}

Polynomial Datapath::inverse(Polynomial values, bool bit_reversed) {
  if (bit_reversed) reverse_order(values);
  tables_->inverse(values);
  reverse_order(values);
  scale(values, tables_->untwist);
  if (passes_are_charged_) {
    if (bit_reversed) schedule_.reorder();
    schedule_.transform(true);
    if (!design_.config.streams()) schedule_.reorder();
    if (!tables_->twist.empty()) schedule_.twist();
  }
  return values;
}

void Datapath::add_pointwise(Polynomial& sum, const Polynomial& a, const Polynomial& b, bool bit_reversed) {
  const bool halves = a.size() != design_.n;
  Polynomial term = halves ? base_products(a, b, bit_reversed) : a;
  if (!halves) scale(term, b);
  const Montgomery multiplier = tables_->multiplier;
  for (std::uint64_t& value : term) value = multiplier.multiply(value, tables_->radix_squared);
  if (passes_are_charged_) {
    const std::uint64_t sums = (halves ? a.size() : 0) + sum.size();
    schedule_.pointwise(halves ? 5 * design_.n : design_.n, sums);
  }
  if (!sum.empty()) add(term, sum);
  sum = std::move(term);
}

/// The products mod x^2 - root^(2i+1), each over R.
Polynomial Datapath::base_products(const Polynomial& a, const Polynomial& b, bool bit_reversed) const {
  const Montgomery unit = tables_->multiplier;
  const std::uint64_t n = design_.n;
  Polynomial c(2 * n);
  for (std::uint64_t i = 0; i < n; ++i) {
    const std::uint64_t exponent = 2 * (bit_reversed ? reversal_[i] : i) + 1;
    // The table ends at root^n, which is -1.
    const std::uint64_t gamma =
        exponent < n ? tables_->twist[exponent] : unit.q - tables_->twist[exponent - n];
    const std::uint64_t wrapped = unit.multiply(unit.multiply(a[2 * i + 1], b[2 * i + 1]), gamma);
    c[2 * i] = add_mod(unit.multiply(a[2 * i], b[2 * i]), wrapped, unit.q);
    c[2 * i + 1] =
        add_mod(unit.multiply(a[2 * i], b[2 * i + 1]), unit.multiply(a[2 * i + 1], b[2 * i]), unit.q);
  }
  return c;
}

void Datapath::add(Polynomial& sum, const Polynomial& term) const {
  const std::uint64_t q = tables_->multiplier.q;
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = add_mod(sum[i], term[i], q);
}

void Datapath::scale(Polynomial& values, const Polynomial& factors) const {
  const Montgomery multiplier = tables_->multiplier;
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = multiplier.multiply(values[i], factors[i]);
}

void Datapath::reverse_order(Polynomial& values) const {
  Polynomial reordered(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) reordered[i] = values[reversal_[i]];
  values = std::move(reordered);
}

}  // namespace pqvp::fpga
