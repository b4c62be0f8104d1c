#include "models/base/input_error.hpp"
#include "models/pim/plan.hpp"
#include "tests/models/pim/fixture.hpp"
#include "tests/support/with_keys.hpp"

// The paper's own figures are rows of `pqvp validate`. These tests cover what lies beside them.

namespace pqvp::test {
namespace {

using testing::HasSubstr;
using Pipeline = PimConfig::Pipeline;

PimConfig organised(Pipeline pipeline, bool strict = false) {
  PimConfig config;
  config.pipeline = pipeline;
  config.strict = strict;
  return config;
}

std::uint64_t latency_cycles(const PimConfig& config, const Job& job) {
  return pim::Plan(config, job).latency.value;
}

std::uint64_t operation_count(const PimConfig& config, const Job& job) {
  std::uint64_t count = 0;
  for (const pim::Burst& burst : pim::Plan(config, job).bursts) count += burst.operation;
  return count;
}

double microjoules(const PimBench& bench, const Execution& execution) {
  double total = 0;
  for (const auto& charge : execution.charges) {
    total += bench.recorder.activity(charge.activity).price.energy.value * static_cast<double>(charge.count) *
             1e-9;
  }
  return total;
}

PimConfig configured(const Keys& keys) {
  PimConfig config = with_keys(PimConfig{}, keys);
  std::vector<Parameter> parameters;
  config.declare(ParameterScope(parameters));
  for (const Parameter& parameter : parameters) parameter.set(parameter.get());
  config.validate("pim");
  return config;
}

TEST(PimCosts, ReductionsAreDerivedFromThePrime) {
  const std::vector<std::array<std::uint64_t, 6>> rows{{3329, 16, 14, 12, 230, 625},
                                                       {8380417, 32, 25, 23, 474, 1103},
                                                       {0x3ffc0001, 32, 32, 30, 409, 1283},
                                                       {0xffffffffffc0001, 64, 62, 60, 1049, 3107}};
  for (const auto& row : rows) {
    const pim::Reducer reducer(row[0]);
    const pim::Costs costs({}, reducer);
    EXPECT_THAT(row,
                testing::ElementsAre(reducer.q, reducer.word_bits, reducer.radix_bits, reducer.barrett_shift,
                                     costs.barrett.value, costs.montgomery.value));
  }
}

TEST(PimCosts, UntrimmedReductionsPayForWholeWords) {
  for (const auto& [q, barrett, montgomery] :
       {std::tuple{7681, 323, 1061}, {12289, 404, 997}, {786433, 611, 1989}}) {
    const pim::Costs costs(configured({{"reduction", "untrimmed"}}), pim::Reducer(q));
    EXPECT_EQ(costs.barrett.value, barrett);
    EXPECT_EQ(costs.montgomery.value, montgomery);
  }
}

TEST(PimCosts, MultipliersTakeTheirPublishedCycles) {
  EXPECT_EQ(pim::multiply_cycles(PimConfig::Multiplier::CryptoPim, 32).value, 6291);
  EXPECT_EQ(pim::multiply_cycles(PimConfig::Multiplier::HajAli, 32).value, 12870);
  EXPECT_EQ(pim::multiply_cycles(PimConfig::Multiplier::MultPim, 32).value, 611);
}

TEST(PimPlan, TheSlowestStageSetsTheBeat) {
  EXPECT_EQ(pim::Plan({}, pim_job(32, 11969)).beat.value, 1738);
  // With a fast multiplier it is the light block: Montgomery, add, subtract, Barrett and the overhead.
  EXPECT_EQ(pim::Plan(configured({{"multiplier", "multpim"}}), pim_job(256, 7681)).beat.value, 1314);
  EXPECT_EQ(pim::Plan(configured({{"staging_cycles", "0"}}), pim_job(256, 7681)).beat.value, 1483 + 48);
}

TEST(PimPlan, EachOrganisationHasItsDepth) {
  const Job job = pim_job(256, 7681);
  EXPECT_EQ(latency_cycles(organised(Pipeline::Naive), job), 38 * 1756);
  EXPECT_EQ(latency_cycles(organised(Pipeline::AreaEfficient), job), 19 * 2700);
  EXPECT_EQ(latency_cycles(organised(Pipeline::None), job), 50178);
  EXPECT_EQ(latency_cycles(organised(Pipeline::None), pim_job(1024, 12289)), 55432);
  EXPECT_EQ(latency_cycles(organised(Pipeline::None), pim_job(32768, 786433)), 273522);
}

TEST(PimPlan, ShorterAndLongerJobsUseTheSamePipeline) {
  EXPECT_EQ(latency_cycles({}, pim_job(1024, 12289, Operation::Ntt)), 22 * 1643);
  EXPECT_EQ(latency_cycles({}, pim_job(1024, 12289, Operation::InverseNtt)), 22 * 1643);
  EXPECT_EQ(latency_cycles({}, pim_job(1024, 12289, Operation::Pointwise, 3)), (4 + 2) * 1643);
  const Job inner = pim_job(1024, 12289, Operation::InnerProduct, 3);
  EXPECT_EQ(latency_cycles({}, inner), (46 + 2) * 1643);

  const std::uint64_t scale = 1483 + 461;
  const std::uint64_t sum = 97 + 239;
  const std::uint64_t layer = scale + 113 + 239 + 160;
  EXPECT_EQ(latency_cycles(organised(Pipeline::None), inner),
            3 * (2 * (scale + 160) + 10 * layer + sum) + 10 * layer + scale + 160);
  EXPECT_EQ(operation_count({}, inner),
            7 * 10 * 512 * (scale + sum + 113) + 10 * 1024 * scale + 2 * 1024 * sum);
}

TEST(PimPlan, StrictModeChargesWhatThePaperLeavesOut) {
  const Job job = pim_job(256, 7681);
  EXPECT_EQ(pim::Plan(organised(Pipeline::CryptoPim, true), job).beat.value, 1643);
  EXPECT_EQ(latency_cycles(organised(Pipeline::None, true), job), 50178 + 16 * 2 * 97 + 161);
  EXPECT_EQ(operation_count(organised(Pipeline::None, true), job) - operation_count({}, job),
            24 * 128 * 97 + 256 * 161);
}

TEST(PimEngine, ExtrapolatesToOtherRingsAndSaysSo) {
  const std::vector<std::tuple<Job, double, double, const char*>> rows{
      {pim_job(256, 3329), 68.68, 2.45, "an incomplete transform"},
      {pim_job(256, 8380417), 276.34, 8.1, "a prime that the paper does not use"},
      {pim_job(65536, 786433), 501.8, 6881, "in segments"}};
  for (const auto& [job, microseconds, energy, label] : rows) {
    PimBench bench;
    const Execution execution = bench.run(job);
    EXPECT_NEAR(static_cast<double>(execution.interval.length().value) * 1e-6, microseconds,
                microseconds * 1e-4);
    EXPECT_NEAR(microjoules(bench, execution), energy, energy * 0.006);
    EXPECT_THAT(bench.recorder.texts["pim.extrapolated"], HasSubstr(label));
    EXPECT_EQ(bench.recorder.tallies["pim.extrapolated_jobs"], 1);
  }
  PimBench published;
  published.run(pim_job(512, 12289));
  EXPECT_EQ(published.recorder.texts.count("pim.extrapolated"), 0);
}

TEST(PimEngine, StatesItsAreaInBlocksAndCells) {
  PimBench bench;
  EXPECT_EQ(bench.fact("area_cells"), 196.0 * 8 * 1024 * 1024);
  bench.run(pim_job(1024, 12289));
  EXPECT_EQ(bench.fact("superbank_blocks"), 2 * (6 * 10 + 8));
  EXPECT_EQ(bench.fact("superbanks"), 32);
}

TEST(PimEngine, RefusesWithTheCauseAndTheWayOut) {
  const auto changed = [](Job job, auto field, auto value) {
    job.*field = value;
    return job;
  };
  const Job product = pim_job(256, 7681);
  const Job ntt = pim_job(256, 7681, Operation::Ntt);
  const std::vector<std::tuple<Job, JobError, const char*>> rows{
      {pim_job(256, 8191), JobError::NoRoot,
       "no 512th root of unity exists mod 8191; choose a prime q = 1 (mod 512), such as 7681"},
      {pim_job(512, 7681), JobError::NoRoot, "such as 12289"},
      {pim_job(512, 3329), JobError::NoRoot, "1024th"},
      {pim_job(16, 2), JobError::NoRoot, "32nd"},
      {pim_job(256, 3329, Operation::Ntt), JobError::NoRoot, "512th"},
      {pim_job(256, 8192), JobError::BadModulus, "q = 8192 is not prime"},
      {pim_job(256, 513), JobError::BadModulus, "not prime"},
      {pim_job(256, 0), JobError::BadModulus, "not prime"},
      {pim_job(256, 0xffffffff00000001), JobError::BadModulus, "2^62"},
      {changed(ntt, &Job::root, 3U), JobError::BadRoot, "such as 62"},
      {changed(product, &Job::root, 7681U + 62), JobError::BadRoot, "such as 62"},
      {pim_job(0, 7681), JobError::BadSize, "power of two"},
      {pim_job(1, 7681), JobError::BadSize, "from 2"},
      {pim_job(255, 7681), JobError::BadSize, "power of two"},
      {pim_job(std::uint64_t{1} << 63, 7681), JobError::BadSize, "to 1048576"},
      {pim_job(65536, 786433, Operation::Ntt), JobError::BadSize, "pim.segment_size"},
      {pim_job(256, 7681, Operation::Multiply, 2), JobError::BadSize, "1 pair"},
      {pim_job(256, 7681, Operation::Pointwise, 0), JobError::BadSize, "1 to 255"},
      {changed(product, &Job::cyclic, true), JobError::Unsupported, "cyclic"},
      {changed(product, &Job::uses_secret, true), JobError::Unsupported, "secret"},
      {changed(ntt, &Job::accumulate, true), JobError::Unsupported, "accumulate"},
      {pim_job(32768, 786433), JobError::Capacity, "needs 128 banks and the chip has 127"}};
  const PimBench bench(configured({{"banks", "127"}}));
  for (const auto& [job, code, reason] : rows) {
    const Refusal refusal = bench.engine.check(job).value_or(Refusal{JobError::None, ""});
    EXPECT_EQ(refusal.code, code) << reason;
    EXPECT_THAT(refusal.reason, HasSubstr(reason));
  }
}

TEST(PimConfig, RefusesContradictionsByKey) {
  const auto refuses = [](const Keys& settings, const char* message) {
    EXPECT_THAT([&] { configured(settings); }, testing::ThrowsMessage<InputError>(HasSubstr(message)));
  };
  refuses({{"block_rows", "500"}}, "pim.block_rows: 500 is not a power of two");
  refuses({{"segment_size", "1000"}}, "pim.segment_size");
  refuses({{"fidelity", "gate"}, {"multiplier", "multpim"}}, "pim.fidelity");
  refuses({{"gate.stuck_at_one", "1e-6"}}, "set pim.fidelity = 'gate'");
  refuses({{"fidelity", "gate"}, {"gate.stuck_cells", "0:49:0:0=1"}}, "last cell is 127:48:511:511");
  for (const char* text :
       {"1:2:3=1", "1:2:3:4", "1:2:3:4=2", "1:2:3:4:5=1", "1:2:3:-4=1", "9999999999:0:0:0=1", ","}) {
    refuses({{"gate.stuck_cells", text}}, "is not BANK:BLOCK:ROW:COLUMN");
  }
  const auto cells =
      configured({{"fidelity", "gate"}, {"gate.stuck_cells", "1:2:3:4=1, 5:6:7:8 = 0"}}).gate.stuck_cells;
  EXPECT_THAT(cells, testing::ElementsAre(testing::FieldsAre(1, 2, 3, 4, true),
                                          testing::FieldsAre(5, 6, 7, 8, false)));
  EXPECT_THAT(configured({{"gate.stuck_cells", "None"}}).gate.stuck_cells, testing::IsEmpty());
}

}  // namespace
}  // namespace pqvp::test
