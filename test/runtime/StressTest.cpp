//===- StressTest.cpp - Faults at every call, threads, long runs ----------===//

#include "FaultyDriver.h"
#include "Kernels.h"
#include "PhysicalDevice.h"

#include <malloc.h>
#include <thread>

using namespace vyre;
using namespace vyre::test;

/// From making buffers to reading results, with each kind of step in between.
/// Whatever it returns, it gives no wrong result.
static Status useEverything(const Device &device, const Bundle &bundle,
                            uint32_t number) {
  VYRE_ASSIGN(Buffer total, Buffer::copyOf(device, Words{number, 100}));
  VYRE_ASSIGN(Call advance, Call::create(device, bundle, "advance"));
  VYRE_TRY(advance.setBuffer("total", total));
  VYRE_TRY(advance.setScalar("trips", 3));
  RunOptions options;
  options.profile = true;
  VYRE_TRY(advance.run(options));
  VYRE_ASSIGN(Words sums, total.readAll<uint32_t>());
  EXPECT_EQ(sums, (Words{number + 3, 103}));

  VYRE_ASSIGN(Call some, Call::create(device, bundle, "some"));
  VYRE_TRY(some.setBuffer("count", total));
  if (Status status = some.run(); !status.ok()) {
    EXPECT_FALSE(some.getResult("visits").ok());
    return status;
  }
  VYRE_ASSIGN(Buffer visits, some.getResult("visits"));
  VYRE_ASSIGN(Words marks, visits.readAll<uint32_t>());
  EXPECT_EQ(marks, Words(number + 3, 1));
  return {};
}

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

TEST(Threads, ShareADeviceItsPipelinesAndABundle) {
  TemporaryFolder cache;
  DeviceOptions options;
  options.cacheDirectory = cache.path.c_str();
  Device device = must(Device::open("", options));
  Bundle bundle = loadKernels();
  std::vector<std::jthread> threads;
  for (uint32_t id = 0; id < 4; ++id)
    threads.emplace_back([&, id] {
      for (uint32_t i = 0; i < 8; ++i) {
        ASSERT_OK(useEverything(device, bundle, 8 * id + i));
        if (i == id)
          device.trim();
      }
    });
}

TEST(Memory, StaysFlatOverTenThousandDispatches) {
  if (std::getenv("VK_INSTANCE_LAYERS"))
    GTEST_SKIP() << "a layer keeps records of its own";
  Application app;
  faults = {};
  Device device = app.adopt(lookUpFaulty);
  Call call = must(Call::create(device, loadKernels(), "some"));
  auto run = [&](unsigned numDispatches) {
    for (unsigned done = 0; done < numDispatches;
         done += call.getStatistics()->dispatches) {
      ASSERT_OK(call.setBuffer("count", upload({3}, device)));
      ASSERT_OK(call.run());
    }
  };
  auto measureHeap = [] {
    return int64_t(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  run(1000);
  int objects = faults.liveObjects;
  int64_t heap = measureHeap();
  run(10000);
  int64_t growth = measureHeap() - heap;
  RecordProperty("heap_growth", growth);
  EXPECT_EQ(faults.liveObjects, objects);
  // Less than the smallest block for each run.
  EXPECT_LT(growth, 64 << 10);
}
