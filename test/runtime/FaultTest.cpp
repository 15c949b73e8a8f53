//===- FaultTest.cpp - Scratch memory, and recovery from faults -----------===//

#include "FaultyDriver.h"
#include "PlanBuilder.h"

using namespace vyre::test;

namespace {
/// A call that clears `n` words of scratch.
class Fault : public testing::Test, public PlanBuilder {
protected:
  ~Fault() override { faults.stop(); }
  Fault() {
    clear(scratch(scalar("n")));
    call = prepare(device);
    faults = {};
  }

  Status run(uint32_t words = 1) {
    EXPECT_TRUE(call.setScalar("n", words).ok());
    return call.run();
  }

  static void failAllocations(unsigned count) {
    faults.start(VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, count);
    faults.onlyIn = "vkAllocateMemory";
  }

  Application app;
  Device device = app.adopt(lookUpFaulty);
  Call call;
};
} // namespace

TEST_F(Fault, ScratchIsReusedUntilItIsTrimmed) {
  ASSERT_OK(run(10000));
  ASSERT_OK(run(10001));
  EXPECT_EQ(faults.allocations, 1u);
  device.trim();
  EXPECT_EQ(faults.frees, 1u);
}

TEST_F(Fault, IdleMemoryMakesWayWhenMemoryRunsOut) {
  ASSERT_OK(run());
  failAllocations(1);
  ASSERT_OK(run(1 << 20));
  EXPECT_EQ(faults.frees, 1u);
}

TEST_F(Fault, ExhaustedMemoryIsAnErrorThatPasses) {
  failAllocations(4);
  EXPECT_FAILS(run(), VYRE_OUT_OF_MEMORY, "the device is out of memory");
  EXPECT_FAILS(Buffer::zeroed(device, 1024), VYRE_OUT_OF_MEMORY,
               "cannot allocate 1024 bytes");
  ASSERT_OK(run());
}

TEST_F(Fault, ALostDeviceStaysLost) {
  faults.start(VK_ERROR_DEVICE_LOST);
  EXPECT_FAILS(run(), VYRE_DEVICE_LOST, "the device was lost");
  faults.stop();
  EXPECT_FAILS(run(), VYRE_DEVICE_LOST, "open it again");
}

TEST_F(Fault, NothingIsFreedUntilWorkThatTimedOutEnds) {
  Buffer buffer = must(Buffer::zeroed(device, 4));
  faults.start(VK_TIMEOUT);
  EXPECT_FAILS(run(), VYRE_TIMED_OUT, "timed out after 300 s");
  EXPECT_FAILS(run(), VYRE_TIMED_OUT, "still busy");
  buffer = Buffer();
  device.trim();
  EXPECT_EQ(faults.frees, 0u);

  faults.stop();
  ASSERT_OK(run());
  device.trim();
  EXPECT_EQ(faults.frees, 1u);
}

TEST_F(Fault, AFailedWaitIsNotCalledATimeOut) {
  ASSERT_OK(call.setScalar("n", 1u));
  ASSERT_OK(call.queue().getStatus());
  faults.start(VK_ERROR_OUT_OF_HOST_MEMORY);
  EXPECT_FAILS(device.wait(), VYRE_OUT_OF_MEMORY, "the host is out of memory");
  EXPECT_FAILS(run(), VYRE_OUT_OF_MEMORY, "the host is out of memory");

  faults.stop();
  ASSERT_OK(run());
}
