//===- MemoryTest.cpp - Pooled memory, and transfers ----------------------===//

#include "FaultyDriver.h"
#include "PlanBuilder.h"

#include <malloc.h>
#include <numeric>
#include <random>

using namespace vyre::test;

namespace {
class Pool : public testing::Test {
protected:
  void open(const Disguise &disguise = {}) {
    device = openFaulty(app, disguise);
    faults = {};
  }
  Buffer allocate(uint64_t size) { return must(Buffer::zeroed(device, size)); }

  Application app;
  Device device;
};

/// The parameter says whether the device's memory may be unified.
class Transfer : public Pool, public testing::WithParamInterface<bool> {
protected:
  Transfer() { open({.hasUnifiedMemory = GetParam()}); }
};
} // namespace

static int64_t measureHeap() {
  return int64_t(mallinfo2().uordblks + mallinfo2().hblkhd);
}

TEST_F(Pool, HoldsAHundredThousandSmallBuffersInAFewBlocks) {
  if (std::getenv("VK_INSTANCE_LAYERS"))
    GTEST_SKIP() << "a layer is too slow for so many";
  open({.hasUnifiedMemory = true});
  auto fill = [&] {
    std::vector<Buffer> buffers;
    for (uint32_t i = 0; i < 100000; ++i)
      buffers.push_back(upload({i}, device));
    for (uint32_t i = 0; i < buffers.size(); i += 997)
      ASSERT_EQ(download(buffers[i]), Words{i});
  };
  fill();
  EXPECT_LE(faults.allocations, 12u);
  unsigned allocations = faults.allocations;
  fill();
  EXPECT_EQ(faults.allocations, allocations);
  device.trim();
  EXPECT_EQ(faults.frees, allocations);
}

TEST_F(Pool, StaysFlatOverAHundredThousandCallsOfVariedSizes) {
  if (std::getenv("VK_INSTANCE_LAYERS"))
    GTEST_SKIP() << "a layer keeps records of its own";
  open();
  PlanBuilder plan;
  uint32_t length = plan.scalar("n"), spare = plan.scratch(length);
  plan.clear(spare);
  plan.copy(spare, plan.result("out", length));
  Call call = plan.prepare(device);
  std::mt19937 random;
  auto run = [&](unsigned count) {
    while (count--) {
      ASSERT_OK(call.setScalar("n", random() % (1 << random() % 15)));
      ASSERT_OK(call.queue());
    }
    ASSERT_OK(device.wait());
  };
  run(10000);
  int64_t heap = measureHeap();
  run(100000);
  EXPECT_LE(faults.allocatedBytes, 8u << 20);
  // A slow device may have the queue hold more batches than it did at first.
  EXPECT_LT(measureHeap() - heap, 8 << 20);
}

TEST_F(Pool, JoinsNeighboursThatAreFreedInAnyOrder) {
  open();
  std::vector<Buffer> buffers;
  for (int i = 0; i < 64; ++i)
    buffers.push_back(allocate(16 << 10));
  ASSERT_OK(device.wait());
  std::ranges::shuffle(buffers, std::mt19937());
  buffers.clear();
  allocate(1 << 20);
  EXPECT_EQ(faults.allocations, 1u);
}

TEST_F(Pool, FreesBlocksThatProveTooSmall) {
  open();
  for (uint64_t size = 2 << 20; size < 40 << 20; size *= 2) {
    allocate(size);
    ASSERT_OK(device.wait());
  }
  EXPECT_EQ(faults.allocations - faults.frees, 1u);
}

TEST_F(Pool, KeepsToTheLimitOnAllocations) {
  open({.maxAllocations = 2});
  Buffer first = allocate(2 << 20), second = allocate(2 << 20);
  EXPECT_FAILS(Buffer::zeroed(device, 4), VYRE_OUT_OF_MEMORY,
               "too many allocations");
  EXPECT_EQ(faults.allocations, 2u);
  second = Buffer();
  ASSERT_OK(Buffer::zeroed(device, 4));
}

TEST_F(Pool, TakesOnlyWhatItNeedsPastItsBudget) {
  open({.budget = 9 << 20});
  allocate(4);
  Buffer large = allocate(8 << 20);
  EXPECT_EQ(faults.frees, 0u);
  Buffer small = allocate(2 << 20);
  EXPECT_EQ(faults.frees, 1u);
  EXPECT_EQ(faults.allocatedBytes, 11u << 20);
}

TEST_P(Transfer, MovesDataEitherSideOfEachSizeThatMatters) {
  constexpr size_t small = 16 << 10, chunk = 1 << 20;
  for (size_t size :
       {size_t(1), small, small + 1, chunk, chunk + 1, 5 * chunk + 5}) {
    Words words(size);
    std::iota(words.begin(), words.end(), size);
    EXPECT_TRUE(download(upload(words, device)) == words) << size;
  }
  EXPECT_EQ(faults.copies == 0, device.getInfo().hasUnifiedMemory);
}

TEST_P(Transfer, ZeroesMemoryThatIsReused) {
  for (size_t size : {3, 100000}) {
    upload(Words(size, ~0u), device);
    EXPECT_TRUE(download(allocate(4 * size)) == Words(size));
    ASSERT_OK(must(Buffer::onHost(device, 4 * size))
                  .write(0, Words(size, ~0u).data(), 4 * size));
    EXPECT_TRUE(download(must(Buffer::onHost(device, 4 * size))) ==
                Words(size));
  }
}

TEST_P(Transfer, CopiesToAndFromTheHostsBuffers) {
  for (size_t size : {0, 5, 100000}) {
    Buffer from = must(Buffer::onHost(device, 4 * size)),
           to = must(Buffer::onHost(device, 4 * size)),
           between = allocate(4 * size);
    std::span words = must(from.map<uint32_t>());
    std::iota(words.begin(), words.end(), 1);
    ASSERT_OK(between.copyFrom(0, from, 0, from.size()));
    ASSERT_OK(to.copyFrom(0, between, 0, from.size()));
    EXPECT_TRUE(std::ranges::equal(must(to.map<uint32_t>()), words));
    EXPECT_FAILS(between.map<uint32_t>(), VYRE_INVALID_ARGUMENT,
                 "vyreBufferCreateOnHost");
  }
}

INSTANTIATE_TEST_SUITE_P(, Transfer, testing::Bool());
