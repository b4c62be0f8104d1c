#include "models/base/quantity.hpp"

#include <gtest/gtest.h>

#include "models/base/input_error.hpp"

namespace pqvp {
namespace {

TEST(Quantities, UnitsScaleExactly) {
  EXPECT_EQ(parse_time("1.1 ns").value, 1100U);
  EXPECT_EQ(parse_time("10\u00b5s").value, 10'000'000U);
  EXPECT_EQ(parse_time("12h").value, 43'200'000'000'000'000U);
  EXPECT_EQ(parse_time("43200000000000001ps").value, 43'200'000'000'000'001U);
  EXPECT_EQ(parse_clock("500 MHz").period.value, 2000U);
  EXPECT_EQ(parse_clock("0.63ns").period.value, 630U);
  EXPECT_EQ(parse_energy("3.1pJ").value, 3100.0);
  EXPECT_EQ(parse_bytes("128MiB"), 134'217'728U);
  EXPECT_EQ(parse_integer("32k"), 32768U);
  EXPECT_EQ(parse_integer("0xFF"), 255U);
  EXPECT_EQ(parse_real("2%"), 0.02);
}

TEST(Quantities, AWholeNumberMayHaveAPointOrAnExponent) {
  EXPECT_EQ(parse_integer("1e3"), 1000U);
  EXPECT_EQ(parse_integer("12.50e1"), 125U);
  EXPECT_EQ(parse_integer("1200e-2"), 12U);
  EXPECT_EQ(parse_integer("0e999999"), 0U);
  EXPECT_EQ(parse_integer("1.8446744073709551615e19"), UINT64_MAX);
  for (const char* text : {"1e-3", "1.25e1", "1e", "e1", ".", "1.0.0", "1e1.0", "_1", "1.000", "1e20",
                           "1e999999", "1.00000000000000000000001", "1e99999999999999999999"}) {
    EXPECT_THROW(parse_integer(text), InputError) << text;
  }
}

TEST(Quantities, MissingUnitsAndImpossibleValuesAreRefused) {
  for (const char* text : {"", "10", "-1ns", "nan ns", "1e30s", "0.1ps", "5 parsecs"}) {
    EXPECT_THROW(parse_time(text), InputError) << text;
  }
  for (const char* text : {"0", "0Hz", "500", "1e9GHz", "1Hz"})
    EXPECT_THROW(parse_clock(text), InputError) << text;
  for (const char* text : {"", "k", "-1", "1.5", "1,000", "18446744073709551616"}) {
    EXPECT_THROW(parse_integer(text), InputError) << text;
  }
  EXPECT_THROW(parse_energy("5"), InputError);
  EXPECT_THROW(parse_bytes("1.5B"), InputError);
}

TEST(Quantities, TheLargestValuesReadBackAndLargerOnesAreRefused) {
  EXPECT_EQ(parse_bytes("18446744073709551615B"), UINT64_MAX);
  EXPECT_THROW(parse_bytes("17179869184GiB"), InputError);
  EXPECT_THROW(parse_real("1e400"), InputError);
}

TEST(Quantities, NothingBeyondTheTextIsRead) {
  const std::vector<char> unterminated{'i', '2', '%'};  // The sanitizers see a read past its end.
  EXPECT_THROW(parse_real({unterminated.data(), unterminated.size()}), InputError);
}

TEST(Quantities, PrintInTheLargestFittingUnit) {
  EXPECT_EQ(exact_time({1100}), "1100ps");
  EXPECT_EQ(exact_clock({{2000}}), "500MHz");
  EXPECT_EQ(exact_clock({{630}}), "630ps");
  EXPECT_EQ(exact_bytes(1 << 27), "128MiB");
  EXPECT_EQ(readable_time({68'677'400}), "68.68 us");
  EXPECT_EQ(readable_power(picojoules(5), nanoseconds(2)), "2.500 mW");
}

TEST(Accrual, IsTheFloorOfTheElapsedShare) {
  const Interval interval{{100}, {400}};
  EXPECT_EQ(accrued(10, interval, {100}), 0U);
  EXPECT_EQ(accrued(10, interval, {399}), 9U);
  EXPECT_EQ(accrued(10, interval, {400}), 10U);
  EXPECT_EQ(accrued(1ULL << 60, {{0}, {1ULL << 62}}, {1ULL << 61}), 1ULL << 59);
}

}  // namespace
}  // namespace pqvp
