#include <gtest/gtest.h>

#include "tests/models/cpu/board.hpp"

namespace pqvp::test {
namespace {

using namespace riscv;

constexpr Code kBeats = 40;

/// Reports how many polls it took to see each beat of the metronome.
Board metronome_board() {
  Board board;
  board.trace_window = microseconds(5);
  board.program.constant(s0, kMetronome);
  for (Code beat = 0; beat < kBeats; ++beat) {
    board.program.constant(s1, beat)({addi(a0, a0, 1), lw(a1, s0), beq(a1, s1, Code(-8))}).report(beat, a0);
  }
  board.program.pass();
  return board;
}

TEST(Polls, RepeatedReadsSeeEachChangeAtTheSamePollAndSpareTheDevice) {
  Board board = metronome_board();
  const Outcome transported = board.run();
  const Code polls = transported.results[kBeats - 1];
  ASSERT_EQ(transported.metronome_reads, polls);

  board.options.repeats_reads = true;
  for (const Mode mode : {Mode::Interpreted, Mode::Translated}) {
    const Outcome repeated = board.run(mode);
    EXPECT_EQ(repeated.results, transported.results);
    EXPECT_EQ(repeated.stop.time, transported.stop.time);
    EXPECT_EQ(repeated.counts.at("bus.byte"), 4 * (polls + 1));  // With the write to the finisher.
    EXPECT_LT(repeated.metronome_reads, polls / 4);
  }
}

}  // namespace
}  // namespace pqvp::test
