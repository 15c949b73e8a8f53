//===- StressTest.cpp - Several threads, and long runs --------------------===//

#include "FaultyDriver.h"
#include "Kernels.h"

#include <malloc.h>
#include <thread>

using namespace vyre;
using namespace vyre::test;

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
  Call call = prepare("some", device);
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
