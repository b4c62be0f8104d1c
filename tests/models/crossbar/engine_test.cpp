#include "models/base/input_error.hpp"
#include "tests/models/crossbar/rig.hpp"

namespace pqvp::test {
namespace {

using testing::HasSubstr;

struct ProductCase {
  Secret secret;
  unsigned bound;
  std::vector<Polynomial> a;
  std::uint64_t q;
  Polynomial expected{inner_product(a, secret, q)};
};

/// Random, all-ones and zero operands against random and extreme secrets of the three SABER sets.
std::vector<ProductCase> product_cases() {
  std::mt19937_64 random(1);
  std::vector<ProductCase> cases;
  for (const auto& [polynomials, bound] : {std::pair{2U, 5}, {3U, 4}, {4U, 3}}) {
    const Secret secret = uniform_secret(polynomials, bound, random);
    Secret extreme(polynomials, std::vector<int>(256, bound));
    for (std::size_t i = 0; i < 256; i += 2) extreme[0][i] = -bound;
    const auto declared = static_cast<unsigned>(bound);
    for (const std::uint64_t q : {1024, 8192}) {
      cases.push_back({secret, declared, random_operand(polynomials, q, random), q});
      cases.push_back({secret, declared, {polynomials, Polynomial(256, q - 1)}, q});
    }
    cases.push_back({extreme, declared, random_operand(polynomials, 8192, random), 8192});
    cases.push_back({extreme, declared, {polynomials, Polynomial(256, 8191)}, 8192});
  }
  const Secret widest{std::vector<int>(256, -7)};
  cases.push_back({widest, 0, {Polynomial(256, 0)}, 8192});
  for (const std::uint64_t q : {2, 16, 8192}) cases.push_back({widest, 0, random_operand(1, q, random), q});
  return cases;
}

void expect_products_in_every_design(Keys settings, const std::vector<ProductCase>& cases) {
  for (const std::string& algorithm : kAlgorithms) {
    for (const std::string& readout : kReadouts) {
      settings["algorithm"] = algorithm;
      settings["readout"] = readout;
      CrossbarRig rig(settings);
      for (std::size_t i = 0; i < cases.size(); ++i) {
        rig.slot = i % 2;
        rig.load(cases[i].secret, cases[i].bound);
        ASSERT_EQ(rig.multiply(cases[i].a, cases[i].q).result, cases[i].expected)
            << algorithm << " " << readout << ", case " << i;
      }
    }
  }
}

TEST(Products, EqualSchoolbookInEveryDesignAndProfile) {
  const std::vector<ProductCase> cases = product_cases();
  for (const char* profile : {"exact", "paper", "full_range"}) {
    SCOPED_TRACE(profile);
    expect_products_in_every_design({{"profile", profile}}, cases);
  }
}

TEST(Products, EqualSchoolbookInOtherArraysAndWithLargeSecrets) {
  std::mt19937_64 random(2);
  const Secret secret = uniform_secret(2, 127, random);
  const std::vector<ProductCase> cases{{secret, 0, random_operand(2, 8192, random), 8192},
                                       {secret, 0, {2, Polynomial(256, 8191)}, 8192}};
  for (Keys settings : {Keys{{"array.rows", "256"}}, Keys{{"array.rows", "16"}},
                        Keys{{"array.rows_per_read", "8"}, {"array.columns", "96"}}}) {
    settings["secret_bound"] = "127";
    expect_products_in_every_design(settings, cases);
  }
}

TEST(Products, UseTheFirstPolynomialsOfTheSecretAndAccumulate) {
  std::mt19937_64 random(3);
  const Secret secret = uniform_secret(3, 4, random);
  const auto a = random_operand(1, 1024, random);
  CrossbarRig rig(Keys{{"readout", "sac2"}});
  rig.load(secret);
  Job job = rig.job(Operation::Multiply, 1, 1024);
  job.accumulate = true;
  Polynomial expected = inner_product(a, secret, 1024);
  for (auto& value : expected) value = (value + 1000) % 1024;
  EXPECT_EQ(rig.run(job, {a, {}, Polynomial(256, 1000)}).result, expected);
}

TEST(Tiles, KeepTheirOwnSecretsAndDesignsAndRunSideBySide) {
  std::mt19937_64 random(4);
  const Secret key = uniform_secret(3, 4, random);
  const auto a = random_operand(3, 1024, random);
  CrossbarRig rig({{"algorithm", "k2"}, {"decryption.readout", "sac_all"}, {"encryption.algorithm", "k4"}});
  EXPECT_EQ(rig.recorder.texts["crossbar.encryption_design"], "k4 plain");
  EXPECT_EQ(rig.recorder.texts["crossbar.decryption_design"], "k2 sac_all");
  rig.slot = 1;
  const Picoseconds start = rig.load(key).interval.end;
  rig.slot = 0;
  const Execution write = rig.load(uniform_secret(3, 4, random));
  rig.slot = 1;
  rig.now = start;
  const Execution decryption = rig.multiply(a, 1024);
  EXPECT_EQ(decryption.result, inner_product(a, key, 1024));
  EXPECT_EQ(decryption.interval.begin, start);
  EXPECT_EQ(decryption.interval.length(), nanoseconds(44));

  rig.slot = 0;
  EXPECT_EQ(rig.multiply(a, 1024).interval.begin, write.interval.end);
}

void expect_refusal(const std::optional<Refusal>& refusal, JobError code, const std::string& words) {
  const Refusal given = refusal.value_or(Refusal{JobError::None, ""});
  EXPECT_EQ(given.code, code);
  EXPECT_THAT(given.reason, HasSubstr(words));
}

TEST(Refusals, NameTheFieldThatTheTilesCannotTake) {
  const CrossbarRig rig;
  const auto with = [&](auto field, auto value) {
    Job job = rig.job(Operation::InnerProduct, 1);
    job.*field = value;
    return rig.refusal(job);
  };
  for (const std::uint64_t q : {0ULL, 1ULL, 7681ULL, 16384ULL, 1ULL << 63}) {
    expect_refusal(with(&Job::q, q), JobError::BadModulus, "not a power of two from 2 to 8192");
  }
  for (const std::uint64_t n : {0, 128, 512}) expect_refusal(with(&Job::n, n), JobError::BadSize, "n = 256");
  expect_refusal(with(&Job::secret_slot, 2U), JobError::BadSlot, "secret slot 2");
  expect_refusal(with(&Job::pairs, 0U), JobError::BadSize, "at least one pair");
  expect_refusal(with(&Job::pairs, 5U), JobError::Capacity, "crossbar.polynomials");
  expect_refusal(with(&Job::uses_secret, false), JobError::Unsupported, "USE_SECRET");
  expect_refusal(with(&Job::cyclic, true), JobError::Unsupported, "CYCLIC");
}

TEST(Refusals, NameTheSecretCoefficientThatIsTooLarge) {
  const CrossbarRig rig;
  Secret secret(2, std::vector<int>(256));
  const auto attempt = [&](int value, unsigned bound) {
    secret[1][3] = value;
    return rig.refusal(rig.job(Operation::LoadSecret, 2, 1024, bound), {{}, residues(secret, 1024), {}});
  };
  EXPECT_FALSE(attempt(-7, 0));
  expect_refusal(attempt(-8, 0), JobError::SecretRange, "coefficient 259 is -8");
  expect_refusal(attempt(8, 100), JobError::SecretRange, "crossbar.secret_bound");
  expect_refusal(attempt(5, 4), JobError::SecretRange, "ROOT");
  EXPECT_EQ(attempt(5, 4).value_or(Refusal{}).detail, 259);
}

TEST(Refusals, CoverAMissingOrShortSecret) {
  CrossbarRig rig;
  expect_refusal(rig.refusal(rig.job(Operation::Multiply, 1)), JobError::NoSecret, "holds no secret");
  rig.load(Secret(2, std::vector<int>(256)));
  expect_refusal(rig.refusal(rig.job(Operation::InnerProduct, 3)), JobError::NoSecret, "only 2");
  rig.slot = 1;
  expect_refusal(rig.refusal(rig.job(Operation::Multiply, 1)), JobError::NoSecret, "slot 1");
}

TEST(Configuration, ThatDoesNotFitTogetherIsRefusedByKey) {
  for (const auto& [key, value] : Keys{{"array.rows", "100"},
                                       {"array.rows_per_read", "256"},
                                       {"adc.columns", "129"},
                                       {"on_off_ratio", "1"},
                                       {"narrow_widths", "true"}}) {
    const Keys settings{{key, value}};
    EXPECT_THAT([&] { CrossbarRig rig(settings); },
                testing::ThrowsMessage<InputError>(HasSubstr("crossbar." + key)));
  }
}

TEST(Abort, LosesASecretOnlyIfItsWriteWasUnfinished) {
  for (const std::uint64_t end : {3199, 3200}) {
    CrossbarRig rig;
    rig.load(Secret(1, std::vector<int>(256)));
    rig.engine.abort(nanoseconds(end));
    EXPECT_EQ(rig.refusal(rig.job(Operation::Multiply, 1)).has_value(), end < 3200);
    rig.now = nanoseconds(end);
    EXPECT_EQ(rig.load(Secret(1, std::vector<int>(256))).interval.begin, nanoseconds(end));
  }
}

TEST(Abort, CountsAsWearOnlyTheWritesThatHadBegun) {
  for (const bool run_ends : {false, true}) {
    CrossbarRig rig;
    for (int load = 0; load < 4; ++load) {
      rig.now = {};
      rig.load(Secret(1, std::vector<int>(256)));
    }
    // A write takes 3200 ns, so the second is under way and two still wait.
    if (!run_ends) rig.engine.abort(nanoseconds(4000));
    rig.engine.finish(nanoseconds(run_ends ? 4000 : 20'000));
    EXPECT_EQ(rig.recorder.numbers["crossbar.encryption_writes_per_cell"], 2);
  }
}

TEST(Wipe, ClearsAndChargesEveryCellThatHeldASecret) {
  constexpr std::uint64_t kCellsOfAPolynomial = 256 * 256 * 4;
  CrossbarRig rig;
  rig.load(Secret(3, std::vector<int>(256, 1)));
  rig.load(Secret(1, std::vector<int>(256, 1)));
  rig.slot = 1;
  rig.load(Secret(2, std::vector<int>(256, 1)));
  rig.recorder.counts.clear();
  EXPECT_EQ(rig.account(rig.engine.wipe(rig.now)).interval.length(), nanoseconds(128 * 25));
  EXPECT_EQ(rig.recorder.counts["crossbar.cell_erase"], (3 + 2) * kCellsOfAPolynomial);
  for (const unsigned slot : {0, 1}) {
    rig.slot = slot;
    expect_refusal(rig.refusal(rig.job(Operation::Multiply, 1)), JobError::NoSecret, "holds no secret");
  }
  EXPECT_THAT(rig.engine.wipe(rig.now).charges, testing::IsEmpty());
}

TEST(Wipe, ThatIsAbortedLeavesItsWorkToTheNext) {
  CrossbarRig rig;
  rig.load(Secret(1, std::vector<int>(256, 1)));
  const Execution first = rig.engine.wipe(rig.now);
  rig.engine.abort(rig.now + nanoseconds(1));
  const Execution second = rig.engine.wipe(rig.now + nanoseconds(1));
  EXPECT_EQ(second.charges.at(0).count, first.charges.at(0).count);
}

TEST(DeviceErrors, DrawAWarningOnceATileThatHasThemIsUsed) {
  const auto warns = [](const Keys& settings) {
    CrossbarRig rig(settings);
    EXPECT_EQ(rig.recorder.texts.count("crossbar.warning"), 0);
    rig.load(Secret(1, std::vector<int>(256)));
    return rig.recorder.texts.count("crossbar.warning") != 0;
  };
  EXPECT_FALSE(warns({}));
  EXPECT_TRUE(warns({{"cell_sigma", "1%"}}));
  EXPECT_TRUE(warns({{"sac_weight_sigma", "1%"}, {"readout", "sac1"}}));
  EXPECT_FALSE(warns({{"sac_weight_sigma", "1%"}}));
}

/// The product under the paper's widths, and the overflows that it counted.
std::pair<bool, std::uint64_t> narrow_outcome(const std::string& algorithm, const Secret& secret,
                                              const std::vector<Polynomial>& a) {
  CrossbarRig rig({{"profile", "paper"}, {"narrow_widths", "true"}, {"algorithm", algorithm}});
  rig.load(secret);
  const bool right = rig.multiply(a, 1024).result == inner_product(a, secret, 1024);
  return {right, rig.recorder.tallies.at("crossbar.overflows")};
}

TEST(NarrowWidths, BreakProductsAndCountTheOverflows) {
  using testing::Gt;
  using testing::Pair;
  std::mt19937_64 random(5);
  const Secret secret = uniform_secret(3, 4, random);
  const auto a = random_operand(3, 1024, random);
  EXPECT_THAT(narrow_outcome("sb", secret, a), Pair(true, 0));
  EXPECT_THAT(narrow_outcome("sb", secret, {3, Polynomial(256, 1023)}), Pair(false, Gt(0)));

  // 4 + 4 needs a fifth cell, once; its negation fits.
  Secret peak(1, std::vector<int>(256));
  peak[0][2] = peak[0][3] = 4;
  EXPECT_THAT(narrow_outcome("k2", peak, {a[0]}), Pair(false, 1));

  // A secret of x fits the cells of every leaf, so only the guard bits are missing.
  Secret x(1, std::vector<int>(256));
  x[0][1] = 1;
  EXPECT_THAT(narrow_outcome("tc4", x, {a[0]}), Pair(false, Gt(0)));
}

}  // namespace
}  // namespace pqvp::test
