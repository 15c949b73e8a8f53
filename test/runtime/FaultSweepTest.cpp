//===- FaultSweepTest.cpp - A fault at each call to the driver ------------===//

#include "FaultyDriver.h"
#include "Kernels.h"
#include "PhysicalDevice.h"

using namespace vyre;
using namespace vyre::test;

namespace {
struct Scenario {
  const char *name;
  VkResult result;
  uint64_t count;
  VyreStatus status;
};

class AtEachCall : public testing::TestWithParam<Scenario> {
protected:
  /// Runs `attempt` with the fault starting at its first call to the driver,
  /// then at its second, and so on until it makes no more.
  void tryEach(const std::function<Status()> &attempt) {
    unsigned numFailures = 0;
    for (uint64_t after = 0;; ++after) {
      SCOPED_TRACE("after " + std::to_string(after) + " calls");
      faults = {};
      faults.start(GetParam().result, after, GetParam().count);
      Status status = attempt();
      ASSERT_EQ(faults.liveObjects, 0) << faults.failed;
      if (!status.ok()) {
        ASSERT_EQ(status.getCode(), GetParam().status)
            << faults.failed << ": " << status;
        ++numFailures;
      } else if (faults.failed.empty()) {
        break;
      }
    }
    EXPECT_GT(numFailures, 0u);
  }

  Application app;
};
} // namespace

TEST_P(AtEachCall, AFaultIsAnErrorThatLeaksNothing) {
  Bundle bundle = loadKernels();
  VyreVulkanDevice vulkan = app.handles;
  vulkan.getInstanceProcAddr = lookUpFaulty;
  DeviceOptions options;
  options.cacheDirectory = "";
  tryEach([&]() -> Status {
    VYRE_ASSIGN(Device device,
                makeHandle<Device>(vyreDeviceAdopt, &vulkan, &options));
    Status status = useEverything(device, bundle, 1);
    faults.stop();
    if (status.getCode() == VYRE_DEVICE_LOST)
      EXPECT_FAILS(Buffer::zeroed(device, 4), VYRE_DEVICE_LOST,
                   "open it again");
    else
      EXPECT_EQ(must(Buffer::zeroed(device, 4)).readAll<uint32_t>()->at(0), 0u);
    return status;
  });
}

/// Queues calls and transfers that depend on each other, and frees their
/// buffers while they may be busy.
static Status queueEverything(const Device &device, const Bundle &bundle) {
  Words words(20000, 7);
  VYRE_ASSIGN(Buffer mapped, Buffer::onHost(device, 4 * words.size()));
  {
    VYRE_ASSIGN(Buffer values, Buffer::copyOf(device, words));
    VYRE_ASSIGN(Call add, Call::create(device, bundle, "add"));
    VYRE_TRY(add.setBuffer("values", values));
    VYRE_TRY(add.setScalar("step", 1));
    VYRE_TRY(add.setGrid(1));
    for (int i = 0; i < 3; ++i)
      VYRE_TRY(add.queue().getStatus());
    VYRE_TRY(values.write(0, words.data(), 4));
    VYRE_TRY(mapped.queueCopyFrom(0, values, 0, values.size()).getStatus());
  }
  VYRE_ASSIGN(std::span<uint32_t> got, mapped.map<uint32_t>());
  std::fill_n(&words[1], 63, 10);
  EXPECT_TRUE(std::ranges::equal(got, words));
  return {};
}

TEST_P(AtEachCall, AFaultInQueuedWorkIsAnErrorThatLeaksNothing) {
  Bundle bundle = loadKernels();
  tryEach([&] {
    Faults planned = std::exchange(faults, {});
    Device device = openFaulty(app);
    faults = planned;
    Status status = queueEverything(device, bundle);
    // The runtime's own thread is now done with the driver.
    (void)device.wait();
    faults.stop();
    return status;
  });
}

INSTANTIATE_TEST_SUITE_P(
    , AtEachCall,
    testing::Values(
        Scenario{"OutOfMemoryOnce", VK_ERROR_OUT_OF_DEVICE_MEMORY, 1,
                 VYRE_OUT_OF_MEMORY},
        Scenario{"OutOfMemory", VK_ERROR_OUT_OF_HOST_MEMORY, UINT64_MAX,
                 VYRE_OUT_OF_MEMORY},
        Scenario{"Lost", VK_ERROR_DEVICE_LOST, UINT64_MAX, VYRE_DEVICE_LOST},
        Scenario{"TimedOut", VK_TIMEOUT, UINT64_MAX, VYRE_TIMED_OUT}),
    [](const auto &scenario) { return scenario.param.name; });

TEST(Opening, FailsCleanlyAtEachCall) {
  Application app;
  auto open = [&]() -> Status {
    VYRE_ASSIGN(auto instance,
                rt::Instance::adopt(lookUpFaulty, app.handles.instance));
    VYRE_ASSIGN(auto handles, instance->getPhysicalDevices());
    VYRE_ASSIGN(auto physical, rt::PhysicalDevice::query(instance, handles[0]));
    VYRE_ASSIGN(VkDevice device, physical->createDevice());
    vkDestroyDevice(device, nullptr);
    return {};
  };
  for (uint64_t after = 0; after == 0 || faults.failed != "vkCreateDevice";
       ++after) {
    faults = {};
    faults.start(VK_ERROR_OUT_OF_HOST_MEMORY, after, 1);
    ASSERT_TRUE(hasStatus(open(), VYRE_OUT_OF_MEMORY, "the host")) << after;
  }
}
