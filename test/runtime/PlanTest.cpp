//===- PlanTest.cpp - Arguments, results and steps ------------------------===//
//
// These plans only clear, copy and swap, so they need no compiler.
//
//===----------------------------------------------------------------------===//

#include "PlanBuilder.h"

#include <thread>

#include <numeric>

using namespace vyre;
using namespace vyre::test;
using fb::Opcode;

namespace {
class Plan : public testing::Test, public PlanBuilder {};

/// out = in.
class CopyPlan : public Plan {
protected:
  CopyPlan() { copy(in, out); }

  uint32_t in = input("in");
  uint32_t out = result("out", capacityOf(in));
};
} // namespace

//===----------------------------------------------------------------------===//
// Arguments and results
//===----------------------------------------------------------------------===//

TEST_F(CopyPlan, RunsInOneSubmission) {
  Call call = prepare();
  ASSERT_OK(call.setBuffer("in", upload({1, 2, 3})));
  ASSERT_OK(call.run());
  EXPECT_EQ(getResult(call, "out"), (Words{1, 2, 3}));
  EXPECT_EQ(call.getStatistics()->submissions, 1u);
  EXPECT_STREQ(call.getTarget(), "first");
}

TEST_F(CopyPlan, TakesAnEmptyBuffer) {
  Call call = prepare();
  ASSERT_OK(call.setBuffer("in", upload({})));
  ASSERT_OK(call.run());
  EXPECT_EQ(getResult(call, "out"), Words());
}

TEST_F(CopyPlan, UploadsConstantsOfTheRightSize) {
  embed(out, {8, 9});
  Call call = prepare();
  ASSERT_OK(call.setBuffer("in", upload({1, 2})));
  ASSERT_OK(call.run());
  EXPECT_EQ(getResult(call, "out"), (Words{8, 9}));
  ASSERT_OK(call.setBuffer("in", upload({1})));
  EXPECT_TRUE(hasStatus(call.run(), VYRE_INVALID_ARGUMENT, "cannot fill"));
}

TEST_F(Plan, SendsLargeConstantsOnce) {
  Words large(100000), small = {7, 8, 9};
  std::iota(large.begin(), large.end(), 1);
  for (const auto &[name, words] :
       {std::pair("small", small), {"large", large}}) {
    uint32_t length = constant(words.size()), slot = scratch(length);
    embed(slot, words);
    copy(slot, result(name, length));
  }
  Bundle bundle = must(load());
  Call idle = must(Call::create(getDevice(), bundle, "main"));
  for (int run = 0; run < 2; ++run) {
    Call call = must(Call::create(getDevice(), bundle, "main"));
    ASSERT_OK(call.run());
    EXPECT_EQ(getResult(call, "small"), small);
    EXPECT_EQ(getResult(call, "large"), large);
    EXPECT_EQ(call.getStatistics()->scratchBytes, 0u);
  }
}

TEST_F(Plan, SendsAgainTheConstantsThatItChanges) {
  Words ones(100000, 1);
  uint32_t length = constant(ones.size()), slot = scratch(length);
  embed(slot, ones);
  copy(slot, result("out", length));
  clear(slot);
  Call call = prepare();
  for (int run = 0; run < 2; ++run) {
    ASSERT_OK(call.run());
    EXPECT_EQ(getResult(call, "out"), ones);
  }
}

TEST_F(CopyPlan, LeavesEarlierResultsAlone) {
  Call call = prepare();
  ASSERT_OK(call.setBuffer("in", upload({1})));
  ASSERT_OK(call.run());
  Buffer first = must(call.getResult("out"));
  ASSERT_OK(call.setBuffer("in", upload({2})));
  ASSERT_OK(call.run());
  EXPECT_EQ(download(first), Words{1});
}

TEST_F(CopyPlan, FillsTheCallersBuffer) {
  Call call = prepare();
  ASSERT_OK(call.setBuffer("in", upload({1, 2, 3})));
  EXPECT_EQ(must(call.getResultCapacity("out")), 12u);
  ASSERT_OK(call.setResultBuffer("out", upload({0, 0})));
  EXPECT_FAILS(call.run(), VYRE_INVALID_ARGUMENT, "has 8 bytes, but needs 12");

  Buffer mine = upload(Words(9));
  ASSERT_OK(call.setResultBuffer("out", mine));
  ASSERT_OK(call.run());
  EXPECT_EQ(getResult(call, "out"), (Words{1, 2, 3}));
  EXPECT_EQ(download(mine)[2], 3u);
}

TEST_F(CopyPlan, RefusesBadArguments) {
  scalar("n");
  EXPECT_FAILS(Call::create(getDevice(), must(load()), "other"), VYRE_NOT_FOUND,
               "no entry 'other'");
  Call call = prepare();
  auto expectRefusal = [](const Status &status, std::string_view part) {
    EXPECT_FAILS(status, VYRE_INVALID_ARGUMENT, part);
  };
  expectRefusal(call.run(), "no value was given for 'in'");
  expectRefusal(call.setBuffer("inn", upload({})), "no parameter 'inn'");
  expectRefusal(call.setBuffer("n", upload({})), "'n' is not a buffer");
  expectRefusal(call.setScalar("in", 1), "'in' is not a scalar");
  expectRefusal(call.setScalar("n", 1ull << 32), "does not fit");
  expectRefusal(call.setBuffer("in", must(Buffer::zeroed(getDevice(), 6))),
                "whole number of i32");
  expectRefusal(call.setBuffer("in", upload({1}, must(Device::open()))),
                "another device");
  expectRefusal(call.setResultBuffer("in", upload({})), "no result 'in'");
  expectRefusal(call.setGrid(1), "takes no grid");
}

TEST_F(CopyPlan, RefusesAWrittenBufferThatOverlapsAnother) {
  input("again");
  Call call = prepare();
  Buffer buffer = upload({1});
  ASSERT_OK(call.setBuffer("in", buffer));
  ASSERT_OK(call.setBuffer("again", buffer));
  ASSERT_OK(call.run());
  ASSERT_OK(call.setResultBuffer("out", buffer));
  EXPECT_FAILS(call.run(), VYRE_INVALID_ARGUMENT,
               "'out' is written, so it may not overlap 'in'");
  ASSERT_OK(call.setResultBuffer("out", Buffer()));
  ASSERT_OK(call.run());
}

TEST_F(CopyPlan, HasNoResultsAfterAFailure) {
  require(scalar("n"), "n must not be 0");
  Call call = prepare();
  ASSERT_OK(call.setBuffer("in", upload({1})));
  ASSERT_OK(call.setScalar("n", 1));
  ASSERT_OK(call.run());
  ASSERT_OK(call.setScalar("n", 0));
  EXPECT_FAILS(call.run(), VYRE_INVALID_ARGUMENT, "n must not be 0");
  EXPECT_FAILS(call.getResult("out"), VYRE_INVALID_ARGUMENT, "has no results");
  EXPECT_EQ(call.getStatistics(), nullptr);
}

TEST_F(CopyPlan, RunsFromSeveralThreads) {
  const Device &device = getDevice();
  std::vector<std::jthread> threads;
  for (uint32_t id = 0; id < 4; ++id)
    threads.emplace_back([&, id] {
      Call call = prepare(device);
      for (uint32_t i = 0; i < 20; ++i) {
        ASSERT_OK(call.setBuffer("in", upload({id, i})));
        ASSERT_OK(call.run());
        EXPECT_EQ(getResult(call, "out"), (Words{id, i}));
        device.trim();
      }
    });
}

TEST_F(Plan, ClampsALengthFromTheDevice) {
  uint32_t length = input("length");
  clear(result("out", constant(5), length));
  Call call = prepare();
  for (const auto &[given, expected] :
       std::vector<std::pair<Words, size_t>>{{{3, 9}, 3}, {{99}, 5}, {{}, 0}}) {
    ASSERT_OK(call.setBuffer("length", upload(given)));
    ASSERT_OK(call.run());
    EXPECT_EQ(getResult(call, "out"), Words(expected));
  }
}

TEST_F(Plan, RefusesACapacityWhoseBytesOverflow) {
  result("out", constant(1ull << 62));
  EXPECT_FAILS(prepare().run(), VYRE_LIMIT_EXCEEDED,
               "result 'out' needs 4611686018427387904 x 4 bytes");
}

TEST_F(Plan, ReportsAnUnmetRequirementBeforeALimit) {
  scratch(constant(UINT64_MAX));
  require(constant(0), "too long");
  EXPECT_FAILS(prepare().run(), VYRE_INVALID_ARGUMENT, "too long");
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

TEST_F(CopyPlan, SeparatesOnlyDependentSteps) {
  uint32_t a = scratch(capacityOf(in)), b = scratch(capacityOf(in));
  auto countBarriers = [&] {
    Call call = prepare();
    EXPECT_TRUE(call.setBuffer("in", upload({1})).ok() && call.run().ok());
    return call.getStatistics()->barriers;
  };
  copy(in, a);
  EXPECT_EQ(countBarriers(), 0u);
  copy(a, b); // Reads what was written.
  EXPECT_EQ(countBarriers(), 1u);
  clear(a); // Writes what was read.
  EXPECT_EQ(countBarriers(), 2u);
  clear(a); // Writes what was written.
  clear(out);
  EXPECT_EQ(countBarriers(), 3u);
}

TEST_F(CopyPlan, RefusesUnequalCapacities) {
  swap(out, scratch(constant(7)));
  Call call = prepare();
  ASSERT_OK(call.setBuffer("in", upload({1, 2})));
  EXPECT_FAILS(call.run(), VYRE_INVALID_ARGUMENT,
               "cannot swap between buffers of 2 and 7 elements");
}

TEST_F(Plan, BringsSwappedOutputsHome) {
  uint32_t a = state("a"), b = state("b"), c = state("c");
  uint32_t out = result("out", capacityOf(a)), spare = scratch(capacityOf(a));
  copy(a, spare);
  swap(out, spare);
  swap(a, b);
  swap(b, c);
  Call call = prepare();
  Buffer buffers[] = {upload({1}), upload({2}), upload({3})};
  for (unsigned i = 0; i < 3; ++i)
    ASSERT_OK(call.setBuffer(std::string(1, "abc"[i]), buffers[i]));

  // The state rotates once in each run.
  for (uint32_t run = 1; run <= 3; ++run) {
    ASSERT_OK(call.run());
    EXPECT_EQ(getResult(call, "out"), Words{run});
    for (uint32_t i = 0; i < 3; ++i)
      EXPECT_EQ(download(buffers[i]), Words{(i + run) % 3 + 1});
  }
}

TEST_F(Plan, SubmitsAfterEachBatch) {
  uint32_t spare = scratch(constant(1));
  beginRepeat(constant(7), 3);
  clear(spare);
  Call call = prepare();
  ASSERT_OK(call.run());
  EXPECT_EQ(call.getStatistics()->submissions, 3u);
}

TEST_F(Plan, EndsARepeatWhenItsFlagIsZero) {
  // The flag is `a` after the first trip, and 0 after the second.
  uint32_t a = input("a"), flag = scratch(capacityOf(a)),
           next = scratch(capacityOf(a));
  copy(a, next);
  beginRepeat(constant(100), 1, flag);
  copy(next, flag);
  clear(next);
  Call call = prepare();
  for (const auto &[first, submissions] :
       std::vector<std::pair<Words, size_t>>{{{5}, 2}, {{0, 5}, 1}, {{}, 0}}) {
    ASSERT_OK(call.setBuffer("a", upload(first)));
    ASSERT_OK(call.run());
    EXPECT_EQ(call.getStatistics()->submissions, submissions);
  }
}

TEST_F(Plan, ChecksARequirementOnEachTrip) {
  beginRepeat(scalar("n"));
  require(apply(Opcode::Less, leaf(Opcode::Trip, 0), constant(3)),
          "too many trips");
  Call call = prepare();
  ASSERT_OK(call.setScalar("n", 3));
  ASSERT_OK(call.run());
  ASSERT_OK(call.setScalar("n", 4));
  EXPECT_FAILS(call.run(), VYRE_INVALID_ARGUMENT, "too many trips");
}

TEST_F(Plan, SplitsALongRepeat) {
  uint32_t spare = scratch(constant(1));
  beginRepeat(constant(10000));
  clear(spare);
  Call call = prepare();
  ASSERT_OK(call.run());
  EXPECT_EQ(call.getStatistics()->submissions, 2u);
}

TEST_F(Plan, TimesOutInAnEndlessRepeatThatDoesNothing) {
  beginRepeat(constant(UINT64_MAX));
  RunOptions options;
  options.timeoutSeconds = 0.05;
  EXPECT_FAILS(prepare().run(options), VYRE_TIMED_OUT,
               "timed out after 0.05 s");
}
