//===- FaultTest.cpp - A driver that fails --------------------------------===//
//
// The runtime adopts a real device through entry points that fail on demand.
//
//===----------------------------------------------------------------------===//

#include "Application.h"
#include "PlanBuilder.h"

using namespace vyre::test;

namespace {
/// What the wrapped driver should do, and what it has been asked.
struct Script {
  /// How many of the next allocations fail.
  unsigned failingAllocations = 0;
  /// What a fence reports, though the work has in truth ended.
  VkResult fenceResult = VK_SUCCESS;
  unsigned allocations = 0;
  unsigned frees = 0;
} script;

VkResult allocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                        const VkAllocationCallbacks *, VkDeviceMemory *memory) {
  if (script.failingAllocations) {
    --script.failingAllocations;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  ++script.allocations;
  return vkAllocateMemory(device, info, nullptr, memory);
}

void freeMemory(VkDevice device, VkDeviceMemory memory,
                const VkAllocationCallbacks *) {
  ++script.frees;
  vkFreeMemory(device, memory, nullptr);
}

VkResult waitForFences(VkDevice device, uint32_t count, const VkFence *fences,
                       VkBool32 all, uint64_t timeout) {
  VkResult result = vkWaitForFences(device, count, fences, all, timeout);
  return script.fenceResult ? script.fenceResult : result;
}

VkResult getFenceStatus(VkDevice device, VkFence fence) {
  return script.fenceResult == VK_TIMEOUT ? VK_NOT_READY
                                          : vkGetFenceStatus(device, fence);
}

PFN_vkVoidFunction getDeviceProcAddr(VkDevice device, const char *name) {
  static const std::map<std::string_view, PFN_vkVoidFunction> wrappers = {
      {"vkAllocateMemory",
       reinterpret_cast<PFN_vkVoidFunction>(allocateMemory)},
      {"vkFreeMemory", reinterpret_cast<PFN_vkVoidFunction>(freeMemory)},
      {"vkGetFenceStatus",
       reinterpret_cast<PFN_vkVoidFunction>(getFenceStatus)},
      {"vkWaitForFences", reinterpret_cast<PFN_vkVoidFunction>(waitForFences)}};
  auto wrapper = wrappers.find(name);
  return wrapper != wrappers.end() ? wrapper->second
                                   : vkGetDeviceProcAddr(device, name);
}

PFN_vkVoidFunction getInstanceProcAddr(VkInstance instance, const char *name) {
  if (name == std::string_view("vkGetDeviceProcAddr"))
    return reinterpret_cast<PFN_vkVoidFunction>(getDeviceProcAddr);
  return vkGetInstanceProcAddr(instance, name);
}

/// A call that clears `n` words of scratch.
class Fault : public testing::Test, public PlanBuilder {
protected:
  Fault() {
    clear(scratch(scalar("n")));
    call = prepare(device);
    script = {};
  }

  Status run(uint32_t words = 1) {
    EXPECT_TRUE(call.setScalar("n", words).ok());
    return call.run();
  }

  Application app;
  Device device = app.adopt(getInstanceProcAddr);
  Call call;
};
} // namespace

TEST_F(Fault, ScratchIsReusedUntilItIsTrimmed) {
  ASSERT_OK(run(10000));
  ASSERT_OK(run(10001));
  EXPECT_EQ(script.allocations, 1u);
  device.trim();
  EXPECT_EQ(script.frees, 1u);
}

TEST_F(Fault, ScratchThatLiesIdleIsFreed) {
  ASSERT_OK(run(100000));
  for (unsigned i = 0; i < 20; ++i)
    ASSERT_OK(run());
  EXPECT_EQ(script.frees, 1u);
}

TEST_F(Fault, IdleScratchMakesWayWhenMemoryRunsOut) {
  ASSERT_OK(run());
  script.failingAllocations = 1;
  ASSERT_OK(run(100000));
  EXPECT_EQ(script.frees, 1u);
}

TEST_F(Fault, ExhaustedMemoryIsAnErrorThatPasses) {
  script.failingAllocations = 4;
  EXPECT_FAILS(run(), VYRE_OUT_OF_MEMORY, "the device is out of memory");
  EXPECT_FAILS(Buffer::zeroed(device, 100), VYRE_OUT_OF_MEMORY,
               "cannot allocate 100 bytes");
  ASSERT_OK(run());
}

TEST_F(Fault, ALostDeviceStaysLost) {
  script.fenceResult = VK_ERROR_DEVICE_LOST;
  EXPECT_FAILS(run(), VYRE_DEVICE_LOST, "the device was lost");
  script.fenceResult = VK_SUCCESS;
  EXPECT_FAILS(run(), VYRE_DEVICE_LOST, "open it again");
}

TEST_F(Fault, NothingIsFreedUntilWorkThatTimedOutEnds) {
  Buffer buffer = must(Buffer::zeroed(device, 4));
  script.fenceResult = VK_TIMEOUT;
  EXPECT_FAILS(run(), VYRE_TIMED_OUT, "timed out after 300 s");
  EXPECT_FAILS(run(), VYRE_TIMED_OUT, "still busy");
  buffer = Buffer();
  EXPECT_EQ(script.frees, 0u);

  script.fenceResult = VK_SUCCESS;
  ASSERT_OK(run());
  EXPECT_EQ(script.frees, 1u);
}
