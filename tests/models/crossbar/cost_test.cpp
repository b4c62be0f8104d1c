#include "models/crossbar/figures.hpp"
#include "tests/models/crossbar/rig.hpp"

namespace pqvp::test {
namespace {

constexpr unsigned kEncrypt = 0;
constexpr unsigned kDecrypt = 1;

struct Costs {
  std::uint64_t ns;
  double nj;
  double mm2;
};

struct DesignRow {
  unsigned tile;
  const char* algorithm;
  const char* readout;
  double paper_arrays;
  std::uint64_t paper_conversions;
  Costs paper;
  Costs exact;
  double full_range_nj;
};

// Saber's costs, worked out apart from this code from Table 1 of XCRYPT.
const std::vector<DesignRow> kDesignRows{
    {kDecrypt, "sb", "plain", 48, 61440, {80, 59.1, 0.3714}, {80, 84.9, 0.5199}, 84.9},
    {kDecrypt, "sb", "share", 48, 52224, {80, 32.91, 0.2489}, {80, 39.36, 0.2860}, 72.33},
    {kDecrypt, "sb", "sac1", 48, 15360, {121, 25.95, 0.1141}, {121, 25.95, 0.1141}, 95.16},
    {kDecrypt, "sb", "sac2", 96, 1280, {77, 4.445, 0.0312}, {77, 4.445, 0.0312}, 210.4},
    {kDecrypt, "sb", "sac4", 192, 768, {55, 3.78, 0.0411}, {55, 3.78, 0.0411}, 374.8},
    {kDecrypt, "sb", "sac_all", 480, 256, {44, 3.479, 0.0937}, {44, 3.479, 0.0937}, 1.057e+04},
    {kDecrypt, "k2", "plain", 36, 46080, {80, 44.33, 0.2786}, {80, 68.99, 0.4224}, 68.99},
    {kDecrypt, "k2", "share", 36, 39168, {80, 24.68, 0.1867}, {80, 30.67, 0.2249}, 57.45},
    {kDecrypt, "k2", "sac1", 36, 11520, {121, 19.46, 0.0856}, {121, 19.56, 0.0860}, 91.22},
    {kDecrypt, "k2", "cascade", 36, 1152, {371, 36.36, 0.3225}, {371, 43.8, 0.3249}, 43.8},
    {kDecrypt, "k4", "plain", 54, 69120, {80, 47.9, 0.3018}, {80, 77.05, 0.4739}, 77.05},
    {kDecrypt, "tc4", "plain", 42, 53760, {80, 37.26, 0.2347}, {104, 97.78, 0.4626}, 97.78},
    {kDecrypt, "tc4k2", "plain", 63, 80640, {80, 40.78, 0.2585}, {104, 111.8, 0.5320}, 111.8},
    {kEncrypt, "sb", "plain", 48, 301056, {3592, 368.2, 0.3714}, {3592, 494.7, 0.5199}, 494.7},
    {kEncrypt, "sb", "share", 48, 264192, {3592, 263.5, 0.2714}, {3592, 312.5, 0.3290}, 444.4},
    {kEncrypt, "k2", "plain", 36, 225792, {3592, 276.2, 0.2786}, {3592, 401.9, 0.4224}, 401.9},
    {kEncrypt, "k4", "plain", 54, 338688, {1992, 279, 0.3018}, {1992, 429.2, 0.4739}, 429.2},
    {kEncrypt, "tc4", "plain", 42, 263424, {1992, 217, 0.2347}, {2088, 509.2, 0.4626}, 509.2},
    {kEncrypt, "tc4k2", "plain", 63, 395136, {1192, 225.6, 0.2585}, {1288, 564.8, 0.5320}, 564.8},
    {kEncrypt, "tc4k2", "share", 63, 346752, {1192, 175.8, 0.2301}, {1288, 395, 0.4093}, 471.5},
    {kEncrypt, "tc4k2", "sac1", 63, 98784, {1383, 157, 0.1175}, {1515, 552.9, 0.3563}, 1191},
    {kEncrypt, "tc4k2", "sac2", 126, 17472, {1174, 126.1, 0.1132}, {1229, 599.5, 0.6899}, 2784},
    {kEncrypt, "tc4k2", "sac4", 252, 10080, {1053, 211.2, 0.2848}, {1064, 787.6, 1.6091}, 5483},
    {kEncrypt, "tc4k2", "sac_all", 819, 2688, {976, 434.1, 0.9406}, {976, 1340, 7.1649}, 4.493e+06},
};

/// Runs the jobs of one Saber operation, and leaves only their costs in the rig.
Picoseconds run_operation(CrossbarRig& rig, unsigned tile) {
  const std::vector<Polynomial> a(3, Polynomial(256, 1));
  rig.slot = tile;
  rig.load(Secret(3, std::vector<int>(256, 1)), 4);
  const Picoseconds start = tile == kDecrypt ? rig.now : Picoseconds{};
  if (tile == kDecrypt) {
    rig.energy_nj = 0;
  } else {
    for (int row = 0; row < 3; ++row) rig.multiply(a, 8192);
  }
  rig.multiply(a, 1024);
  return rig.now - start;
}

std::uint64_t conversions_in(const MemoryRecorder& recorder) {
  std::uint64_t total = 0;
  for (const auto& [name, count] : recorder.counts) total += name.rfind("crossbar.adc_", 0) == 0 ? count : 0;
  return total;
}

void expect_row(const DesignRow& row, const std::string& profile, const Costs& expected) {
  const Keys settings{{"algorithm", row.algorithm}, {"readout", row.readout}, {"profile", profile}};
  SCOPED_TRACE(testing::PrintToString(settings) + (row.tile == kEncrypt ? " encrypt" : " decrypt"));
  CrossbarRig rig(settings);
  EXPECT_EQ(rig.recorder.texts["crossbar.profile"], profile);
  EXPECT_EQ(run_operation(rig, row.tile), nanoseconds(expected.ns));
  EXPECT_NEAR(rig.energy_nj / expected.nj, 1, 0.005);

  const std::string prefix = row.tile == kEncrypt ? "crossbar.encryption_" : "crossbar.decryption_";
  EXPECT_NEAR(rig.recorder.numbers[prefix + "ee_gbit_per_j"] * expected.nj, 256, 256 * 0.005);
  if (profile == "full_range") return;
  EXPECT_NEAR(rig.recorder.numbers[prefix + "area_mm2"] / expected.mm2, 1, 0.005);
  EXPECT_NEAR(rig.recorder.numbers[prefix + "ce_gbit_per_s_mm2"] * expected.mm2 * expected.ns, 256,
              256 * 0.005);
  if (profile == "exact") return;
  EXPECT_EQ(conversions_in(rig.recorder), row.paper_conversions);
  EXPECT_EQ(crossbar::figures_of(crossbar_config(settings), row.tile).area.arrays, row.paper_arrays);
}

TEST(Costs, MatchTheWorkedRowsInEveryProfile) {
  for (const DesignRow& row : kDesignRows) {
    expect_row(row, "paper", row.paper);
    expect_row(row, "exact", row.exact);
    expect_row(row, "full_range", {row.exact.ns, row.full_range_nj, 0});
  }
}

TEST(Costs, FollowTheDeclaredBoundAndNeverTheValues) {
  const std::map<std::string, std::vector<std::uint64_t>> cells_of_all_leaves{{"sb", {4, 4, 3}},
                                                                              {"k2", {13, 13, 10}},
                                                                              {"k4", {42, 42, 33}},
                                                                              {"tc4", {44, 41, 37}},
                                                                              {"tc4k2", {139, 130, 118}}};
  const std::map<std::string, std::uint64_t> leaf_size{
      {"sb", 256}, {"k2", 128}, {"k4", 64}, {"tc4", 64}, {"tc4k2", 32}};
  for (const auto& [algorithm, cells] : cells_of_all_leaves) {
    for (const int bound : {5, 4, 3}) {
      for (const int value : {0, bound}) {
        CrossbarRig rig({{"algorithm", algorithm}, {"readout", "plain"}});
        rig.load({std::vector<int>(256, value)}, bound);
        const std::uint64_t size = leaf_size.at(algorithm);
        EXPECT_EQ(rig.recorder.counts["crossbar.cell_write"], cells[5 - bound] * size * size) << algorithm;
      }
    }
  }
}

TEST(Costs, CoverOnlyTheArraysThatAJobReads) {
  CrossbarRig rig;
  rig.load(Secret(3, std::vector<int>(256)));
  rig.multiply({Polynomial(256)}, 1024);
  EXPECT_EQ(rig.recorder.counts["crossbar.array_read_128row"], 16 * 10);
  EXPECT_EQ(rig.recorder.counts["crossbar.adc_7bit"], 16 * 10 * 128);
}

TEST(Costs, OfSharedAdcsAreSplitByWidth) {
  CrossbarRig rig({{"readout", "share"}, {"profile", "paper"}});
  run_operation(rig, kDecrypt);
  EXPECT_EQ(rig.recorder.counts["crossbar.adc_6bit"], 14 * 1536);
  for (int bits = 1; bits < 6; ++bits) {
    EXPECT_EQ(rig.recorder.counts["crossbar.adc_" + std::to_string(bits) + "bit"], 4 * 1536);
  }
}

crossbar::Figures paper_figures(Keys settings, unsigned tile) {
  settings["profile"] = "paper";
  return crossbar::figures_of(crossbar_config(settings), tile);
}

TEST(AdcPool, CoversTheBusiestStepWithWholeAdcs) {
  // Under each of the ten input bits, an array's 32 coefficients need this many conversions:
  //   6 bits: 4 4 3 2 1 0 0 0 0 0    5 bits: 0 0 1 1 1 1 0 0 0 0    up to 4 bits: 0 0 0 1 2 3 4 3 2 1
  // An ADC makes 8 in a step. 48 staggered arrays are four full rounds and the busiest eight steps of a
  // fifth.
  const auto area = [](int six, int five, int four) {
    return 32.0 / 8 * (six * 9 + five * 6.5 + four * 4.75) * 435 / 9e6;
  };
  const auto pool = [](const char* name) {
    return paper_figures({{"readout", "share"}, {"adc.pool", name}}, kDecrypt).area.adc_mm2;
  };
  EXPECT_NEAR(pool("lockstep"), area(48 * 4, 48, 48 * 4), 1e-9);
  EXPECT_NEAR(pool("staggered"), area(5 * 14, 5 * 4, 5 * 16), 1e-9);
  EXPECT_NEAR(pool("mean"), area(48 * 14, 48 * 4, 48 * 16) / 10, 1e-9);
}

TEST(Parameters, ChangeTheCostsThatTheyDescribe) {
  using crossbar::Part;
  const auto geometric = paper_figures({{"readout", "sac_all"}, {"adc.law", "geometric"}}, kDecrypt);
  EXPECT_NEAR(geometric.area.total_mm2, 0.072, 0.0005);

  const auto written = paper_figures({{"write.row_time", "50ns"}, {"write.energy", "1pJ"}}, kEncrypt);
  EXPECT_EQ(written.write_time, nanoseconds(128 * 50));
  EXPECT_DOUBLE_EQ(written.energy_by_part.at(Part::Write).value, 48 * 128 * 128 * 1e3);

  const auto small = paper_figures({{"array.rows", "64"}, {"array.columns", "64"}}, kEncrypt);
  EXPECT_EQ(small.area.arrays, 4 * 48);
  EXPECT_EQ(small.write_time, nanoseconds(64 * 25));

  // A quarter of the rows: four times the steps and conversions, of 4 bits each, in the same arrays.
  const auto partial = paper_figures({{"array.rows_per_read", "32"}}, kDecrypt);
  EXPECT_EQ(partial.latency, nanoseconds(4 * 80));
  EXPECT_EQ(partial.area.arrays, 48);
  EXPECT_NEAR(partial.energy_by_part.at(Part::Adc).value, 4 * 61440 * 105 * 4.75, 1);
}

TEST(Wear, ProjectsTheLifetimeOfTheMostWrittenCell) {
  CrossbarRig rig;
  rig.load({std::vector<int>(256)});
  rig.load({std::vector<int>(256)});
  rig.engine.finish(milliseconds(2000));
  EXPECT_EQ(rig.recorder.numbers["crossbar.encryption_writes_per_cell"], 2);
  EXPECT_NEAR(rig.recorder.numbers["crossbar.encryption_lifetime_days"] / 365.25, 31688, 1);
  EXPECT_EQ(rig.recorder.numbers.count("crossbar.decryption_lifetime_days"), 0);
}

TEST(Wear, OfCascadeBuffersGrowsWithEveryPass) {
  CrossbarRig rig(Keys{{"readout", "cascade"}});
  rig.load({std::vector<int>(256)});
  for (int pass = 0; pass < 500; ++pass) rig.multiply({Polynomial(256)}, 1024);
  rig.engine.finish(rig.now);
  EXPECT_EQ(rig.recorder.numbers["crossbar.encryption_writes_per_cell"], 500);
  EXPECT_NEAR(rig.recorder.numbers["crossbar.encryption_lifetime_days"], 4.3, 0.1);
}

}  // namespace
}  // namespace pqvp::test
