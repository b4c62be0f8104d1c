#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "models/pim/reducer.hpp"
#include "tests/models/pim/fixture.hpp"

namespace pqvp::test {
namespace {

/// Element i of the transform by its definition: a, or its even and odd parts, evaluated at a power of the
/// root.
Polynomial evaluated(const Job& job, const Polynomial& a) {
  const std::size_t parts = job.incomplete ? 2 : 1;
  const std::size_t points = job.n / parts;
  Polynomial values(job.n);
  for (std::size_t i = 0; i < points; ++i) {
    const std::uint64_t index = job.bit_reversed ? reverse_bits(i, floor_log2(points)) : i;
    const std::uint64_t x = power_mod(job.root, job.cyclic ? index : 2 * index + 1, job.q);
    for (std::size_t j = job.n; j-- > 0;) {
      std::uint64_t& value = values[parts * i + j % parts];
      value = add_mod(multiply_mod(value, x, job.q), a[j], job.q);
    }
  }
  return values;
}

Polynomial expected_inner_product(const Job& job, const Operands& operands) {
  Polynomial sum = job.accumulate ? operands.c : Polynomial(job.n);
  for (unsigned pair = 0; pair < job.pairs; ++pair) {
    const Polynomial term = schoolbook(operands.a[pair], operands.b[pair], job.q);
    for (std::size_t i = 0; i < job.n; ++i) sum[i] = (sum[i] + term[i]) % job.q;
  }
  return sum;
}

/// A prime that is 1 mod `order`, of any length up to 62 bits.
std::uint64_t any_prime(std::uint64_t order) {
  const auto bits = *rc::gen::resize(100, rc::gen::inRange(floor_log2(order) + 1, 63U));
  std::uint64_t q =
      (std::mt19937_64(*rc::gen::arbitrary<std::uint64_t>())() >> (64 - bits)) / order * order + 1;
  while (!is_prime(q)) q += order;
  RC_PRE(q < pim::kModulusLimit);
  return q;
}

TEST(PimProduct, MatchesAKnownAnswer) {
  const Operands operands{{{1, 2, 3, 4, 5, 6, 7, 8}}, {{8, 7, 6, 5, 4, 3, 2, 1}}, {}};
  EXPECT_EQ(PimBench().run(pim_job(8, 7681), operands).result,
            (Polynomial{7521, 7571, 7625, 0, 56, 110, 160, 204}));
}

TEST(PimProduct, MatchesSchoolbookForRandomAndExtremeOperands) {
  PimBench bench;
  for (const std::uint64_t q :
       {std::uint64_t{3329}, std::uint64_t{7681}, std::uint64_t{12289}, std::uint64_t{786433},
        std::uint64_t{8380417}, std::uint64_t{33550337}, kPrime30, kPrime60, kPrime62}) {
    const Job job = pim_job(256, q);
    const Polynomial largest(256, q - 1);
    for (const Operands& operands : {random_operands(job), Operands{{largest}, {largest}, {}},
                                     Operands{{largest}, {Polynomial(256)}, {}}}) {
      EXPECT_EQ(bench.run(job, operands).result, schoolbook(operands.a[0], operands.b[0], q)) << q;
    }
  }
}

TEST(PimProduct, IsRightAtTheLargestSizeAndInSegments) {
  for (const std::uint64_t n : {32768, 65536}) {
    const Job job = pim_job(n, 786433);
    const Operands operands = random_operands(job);
    const Polynomial c = PimBench().run(job, operands).result;
    for (std::uint64_t k = 0; k < n; k += k < 3 ? 1 : (n - 4) / 12) {
      std::int64_t sum = 0;
      for (std::uint64_t i = 0; i < n; ++i) {
        sum +=
            (i <= k ? 1 : -1) * static_cast<std::int64_t>(operands.a[0][i] * operands.b[0][(k + n - i) % n]);
      }
      EXPECT_EQ(c[k], residue(sum, job.q)) << n << " " << k;
    }
  }
}

RC_GTEST_PROP(PimProduct, MatchesSchoolbookForAnyPrimeSizeAndOrganisation, ()) {
  PimConfig config;
  config.pipeline = static_cast<PimConfig::Pipeline>(*rc::gen::element(0, 1, 2, 3));
  config.segment_size = *rc::gen::element(16U, 32768U);
  const auto n = *rc::gen::element<std::uint64_t>(2, 4, 8, 16, 32, 64, 128);
  const bool incomplete = n >= 4 && *rc::gen::arbitrary<bool>();
  Job job =
      pim_job(n, any_prime(incomplete ? n : 2 * n), Operation::InnerProduct, *rc::gen::element(1U, 2U, 5U));
  job.incomplete = incomplete;
  job.accumulate = *rc::gen::arbitrary<bool>();
  const Operands operands = random_operands(job, *rc::gen::arbitrary<std::uint64_t>());
  RC_ASSERT(PimBench(config).run(job, operands).result == expected_inner_product(job, operands));
}

RC_GTEST_PROP(PimTransform, EvaluatesAtTheCallersRootInTheCallersOrderAndInverts, ()) {
  const auto n = *rc::gen::element<std::uint64_t>(4, 8, 32, 64);
  const int kind = *rc::gen::element(0, 1, 2);
  const std::uint64_t order = kind == 0 ? 2 * n : n;
  Job job = pim_job(n, any_prime(order), Operation::Ntt);
  job.cyclic = kind == 1;
  job.incomplete = kind == 2;
  job.bit_reversed = *rc::gen::arbitrary<bool>();
  job.root = power_mod(smallest_root(order, job.q).value(), *rc::gen::arbitrary<std::uint32_t>() | 1, job.q);
  const Operands operands = random_operands(job);
  const Polynomial transform = evaluated(job, operands.a[0]);
  PimBench bench;
  RC_ASSERT(bench.run(job, operands).result == transform);
  job.operation = Operation::InverseNtt;
  RC_ASSERT(bench.run(job, {{transform}, {}, {}}).result == operands.a[0]);
}

TEST(PimPointwise, AccumulatesInTheDomainsOfMlKemAndMlDsa) {
  for (const auto& [q, root] : {std::pair{3329, 17}, {8380417, 1753}}) {
    for (const bool bit_reversed : {true, false}) {
      Job job = pim_job(256, q, Operation::Pointwise, 3);
      job.root = root;
      job.incomplete = q == 3329;
      job.bit_reversed = bit_reversed;
      job.accumulate = true;
      const Operands plain = random_operands(job);
      Operands transformed{{}, {}, evaluated(job, plain.c)};
      for (const Polynomial& a : plain.a) transformed.a.push_back(evaluated(job, a));
      for (const Polynomial& b : plain.b) transformed.b.push_back(evaluated(job, b));
      EXPECT_EQ(PimBench().run(job, transformed).result, evaluated(job, expected_inner_product(job, plain)));
    }
  }
}

TEST(PimReducer, BarrettStaysBelow2qForEveryInputOfSmallPrimes) {
  for (std::uint64_t q = 3; q < 13000; q += 2) {
    if (!is_prime(q) || (q > 600 && q % 256 != 1)) continue;
    const pim::Reducer reducer(q);
    for (std::uint64_t x = 0; x < 4 * q; ++x) {
      const std::uint64_t reduced = reducer.barrett(x);
      ASSERT_TRUE(reduced < 2 * q && reduced % q == x % q) << x << " mod " << q;
    }
  }
}

RC_GTEST_PROP(PimReducer, MontgomeryStaysBelow2qAtTheEndOfItsRange, (std::uint8_t distance)) {
  const pim::Reducer reducer(any_prime(16));
  const std::uint64_t a = 2 * reducer.q - 1;
  const std::uint64_t b = a - distance % a;
  const std::uint64_t reduced = reducer.montgomery(a, b);
  RC_ASSERT(reduced < 2 * reducer.q);
  RC_ASSERT(multiply_mod(reduced, reducer.radix(), reducer.q) == multiply_mod(a, b, reducer.q));
}

}  // namespace
}  // namespace pqvp::test
