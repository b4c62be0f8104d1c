#include <hwy/targets.h>

#include <cmath>

#include "tests/models/crossbar/rig.hpp"

namespace pqvp::test {
namespace {

/// A Saber key, a ciphertext's vector and their product.
class Devices : public testing::Test {
 protected:
  Devices() {
    for (auto& polynomial : secret) {
      for (int& value : polynomial) value = __builtin_popcountll(random() & 0xff) - 4;
    }
    expected = inner_product(a, secret, 1024);
  }

  Polynomial product(const Keys& settings, std::uint64_t seed = 1) {
    CrossbarRig rig(settings, seed);
    rig.slot = 1;
    rig.load(secret, 4);
    return rig.multiply(a, 1024).result;
  }

  double error_sigma(const Keys& settings) {
    double squares = 0;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const Polynomial noisy = product(settings, seed);
      for (std::size_t i = 0; i < 256; ++i)
        squares += std::pow(centered((noisy[i] - expected[i]) % 1024, 1024), 2);
    }
    return std::sqrt(squares / (4 * 256));
  }

  std::mt19937_64 random{6};
  Secret secret{3, std::vector<int>(256)};
  std::vector<Polynomial> a = random_operand(3, 1024, random);
  Polynomial expected;
};

TEST_F(Devices, WithTinyVariationGiveRightProductsInEveryDesign) {
  for (const std::string& algorithm : kAlgorithms) {
    for (const std::string& readout : kReadouts) {
      EXPECT_EQ(product({{"algorithm", algorithm}, {"readout", readout}, {"cell_sigma", "1e-9"}}), expected)
          << algorithm << " " << readout;
    }
  }
}

TEST_F(Devices, GiveTheSameBitsOnEveryVectorWidth) {
  std::vector<Keys> designs;
  for (const char* readout : {"plain", "share", "sac2"}) {
    designs.push_back({{"readout", readout}, {"array.rows_per_read", "8"}});
    designs.push_back({{"readout", readout}, {"cell_sigma", "0.03"}});
    designs.push_back(
        {{"readout", readout}, {"algorithm", "tc4k2"}, {"cell_sigma", "0.05"}, {"read_sigma", "0.02"}});
  }
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const Keys& design : designs) {
    hwy::SetSupportedTargetsForTest(0);
    const Polynomial widest = product(design);
    EXPECT_EQ(widest == expected, design.count("cell_sigma") == 0);
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(product(design), widest) << hwy::TargetName(target);
    }
  }
}

TEST_F(Devices, VaryWithTheSeedAndTheWriteButNotBetweenReads) {
  const Keys settings{{"cell_sigma", "0.03"}};
  EXPECT_EQ(product(settings, 1), product(settings, 1));
  EXPECT_NE(product(settings, 1), product(settings, 2));
  CrossbarRig rig(settings);
  rig.load(secret);
  const Polynomial first = rig.multiply(a, 1024).result;
  EXPECT_EQ(rig.multiply(a, 1024).result, first);
  rig.load(secret);
  EXPECT_NE(rig.multiply(a, 1024).result, first);
}

TEST_F(Devices, DrawReadNoiseAfreshForEveryPass) {
  CrossbarRig rig(Keys{{"read_sigma", "0.03"}});
  rig.load(secret);
  const Polynomial first = rig.multiply(a, 1024).result;
  EXPECT_NE(rig.multiply(a, 1024).result, first);
}

TEST_F(Devices, KeepStuckCellsAndWeightErrorsAcrossWrites) {
  for (const char* key : {"stuck_fraction", "sac_weight_sigma"}) {
    CrossbarRig rig({{key, "0.001"}, {"readout", "sac1"}});
    rig.load(secret);
    const Polynomial first = rig.multiply(a, 1024).result;
    EXPECT_NE(first, expected) << key;
    rig.load(secret);
    EXPECT_EQ(rig.multiply(a, 1024).result, first) << key;
  }
}

TEST_F(Devices, HaveAsManyStuckCellsAsAsked) {
  // With a zero secret every cell is stored off, and a = 1 drives row 0 alone. Only a cell of weight 1 that
  // is stuck on makes a coefficient odd.
  int odd = 0;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    CrossbarRig rig(Keys{{"stuck_fraction", "0.2"}}, seed);
    rig.load({std::vector<int>(256)});
    Polynomial one(256);
    one[0] = 1;
    const Polynomial result = rig.multiply({one}, 2).result;
    odd += static_cast<int>(std::count(result.begin(), result.end(), 1));
  }
  EXPECT_NEAR(odd, 4096 * 0.1, 4 * std::sqrt(4096 * 0.1 * 0.9));
}

TEST_F(Devices, AddUpTheirNoiseUnderAnalogShiftAndAdd) {
  // Each of 6 blocks adds, for input bit c and cell k, noise of weight 2^(c + k) from the driven on cells.
  const std::array<double, 4> driven_on_cells{29.7, 28.9, 23.5, 23.2};
  double variance = 0;
  for (int k = 0; k < 4; ++k) variance += 6 * driven_on_cells[k] * std::pow(4, k) * (std::pow(4, 10) - 1) / 3;
  for (const char* key : {"cell_sigma", "read_sigma"}) {
    EXPECT_NEAR(error_sigma({{"readout", "sac_all"}, {key, "0.001"}}) / (0.001 * std::sqrt(variance)), 1, 0.1)
        << key;
  }
}

TEST_F(Devices, NeedTheOffCurrentCancelledAtALowOnOffRatio) {
  EXPECT_EQ(product({{"on_off_ratio", "10"}}), expected);
  EXPECT_NE(product({{"on_off_ratio", "100"}, {"cancel_off_current", "false"}}), expected);
  EXPECT_EQ(product({{"on_off_ratio", "300"}, {"cancel_off_current", "false"}}), expected);
}

TEST_F(Devices, TolerateMoreVariationWithFewerRowsPerRead) {
  EXPECT_NE(product({{"cell_sigma", "0.03"}}), expected);
  EXPECT_EQ(product({{"cell_sigma", "0.03"}, {"array.rows_per_read", "16"}}), expected);
}

TEST_F(Devices, AtTheirWorstStillGiveResiduesModQ) {
  for (const std::string& readout : kReadouts) {
    const Keys worst{{"readout", readout},  {"algorithm", "tc4k2"},      {"cell_sigma", "0.5"},
                     {"read_sigma", "0.5"}, {"sac_weight_sigma", "0.1"}, {"stuck_fraction", "1"},
                     {"on_off_ratio", "2"}};
    EXPECT_THAT(product(worst), testing::Each(testing::Lt(1024)));
  }
}

}  // namespace
}  // namespace pqvp::test
