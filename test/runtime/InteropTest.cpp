//===- InteropTest.cpp - Adopted devices and lent buffers -----------------===//

#include "Application.h"
#include "PlanBuilder.h"

using namespace vyre::test;

namespace {
/// out = in, on the application's device.
class Interop : public testing::Test, public PlanBuilder {
protected:
  Interop() {
    uint32_t in = input("in");
    copy(in, result("out", capacityOf(in)));
  }

  Status run(const VyreVulkanBuffer &in, const VyreVulkanBuffer &out) {
    Call call = prepare(device);
    EXPECT_TRUE(call.setBuffer("in", must(lend(device, in))).ok());
    EXPECT_TRUE(call.setResultBuffer("out", must(lend(device, out))).ok());
    return call.run();
  }

  Application app;
  Device device = app.adopt();
};
} // namespace

TEST_F(Interop, UsesOnlyTheFeaturesThatAreEnabled) {
  EXPECT_EQ(device.getInfo().features &
                ~(VYRE_FEATURE_SUBGROUPS | VYRE_FEATURE_FMA),
            0u);
  kernel().features = vyre::fb::Feature::Int64;
  dispatch({});
  EXPECT_FAILS(Call::create(device, must(load()), "main"), VYRE_UNSUPPORTED,
               "64-bit integers");
}

TEST_F(Interop, RefusesAnIncompleteDevice) {
  VyreVulkanDevice vulkan = app.handles;
  auto adopt = [&] {
    return makeHandle<Device>(vyreDeviceAdopt, &vulkan, nullptr);
  };
  EXPECT_FAILS(adopt(), VYRE_INVALID_ARGUMENT, "is null");
  vulkan.getInstanceProcAddr = vkGetInstanceProcAddr;
  vulkan.queueFamily = 99;
  EXPECT_FAILS(adopt(), VYRE_INVALID_ARGUMENT, "no compute queue family 99");
}

TEST_F(Interop, WorksInTheApplicationsMemory) {
  std::ranges::copy(Words{7, 8, 9}, app.words + 64);
  ASSERT_OK(run(app.describe(256, 12), app.describe(1024, 12)));
  EXPECT_EQ(Words(app.words + 255, app.words + 259), (Words{0, 7, 8, 9}));

  Buffer lent = must(lend(device, app.describe(256, 12)));
  ASSERT_OK(lent.write(4, "\5", 1));
  EXPECT_EQ(app.words[65], 5u);
  EXPECT_EQ(download(lent), (Words{7, 5, 9}));
}

TEST_F(Interop, RefusesOverlappingRanges) {
  ASSERT_OK(run(app.describe(0, 256), app.describe(256, 256)));
  EXPECT_FAILS(run(app.describe(0, 260), app.describe(256, 260)),
               VYRE_INVALID_ARGUMENT, "overlap");
  VyreVulkanBuffer aliased = app.describe(0, 16);
  aliased.buffer = app.alias;
  EXPECT_FAILS(run(app.describe(0, 16), aliased), VYRE_INVALID_ARGUMENT,
               "overlap");
}

TEST_F(Interop, StatesWhatALentBufferNeeds) {
  EXPECT_FAILS(lend(device, app.describe(4, 16)), VYRE_INVALID_ARGUMENT,
               "is not a multiple of");
  VyreVulkanBuffer range = app.describe(256, 20);
  range.bufferSize = 256 + 20;
  EXPECT_FAILS(lend(device, range), VYRE_INVALID_ARGUMENT,
               "takes 32 bytes from offset 256");
  range = app.describe(0, 16);
  range.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  EXPECT_FAILS(lend(device, range), VYRE_INVALID_ARGUMENT, "transfer");
}

TEST_F(Interop, CopiesBetweenRangesThatDoNotOverlap) {
  std::ranges::copy(Words{1, 2, 3, 4}, app.words);
  Buffer lent = must(lend(device, app.describe(0, 16)));
  ASSERT_OK(lent.copyFrom(8, lent, 0, 8));
  EXPECT_EQ(download(lent), (Words{1, 2, 1, 2}));
  EXPECT_FAILS(lent.copyFrom(4, lent, 0, 8), VYRE_INVALID_ARGUMENT, "overlap");
  EXPECT_FAILS(lent.copyFrom(0, lent, 12, 8), VYRE_INVALID_ARGUMENT,
               "do not fit");
  EXPECT_FAILS(lent.copyFrom(0, upload({5}), 0, 4), VYRE_INVALID_ARGUMENT,
               "different devices");
}

TEST(Handles, OfAnOpenedDeviceCanBeAdoptedAndLent) {
  VyreVulkanDevice vulkan{};
  EXPECT_FAILS(toStatus(vyreDeviceGetVulkan(getDevice().get(), &vulkan)),
               VYRE_INVALID_ARGUMENT, "structSize");
  vulkan.structSize = sizeof(vulkan);
  ASSERT_OK(toStatus(vyreDeviceGetVulkan(getDevice().get(), &vulkan)));
  Device adopted = must(makeHandle<Device>(vyreDeviceAdopt, &vulkan, nullptr));
  EXPECT_EQ(adopted.getInfo().features, getDevice().getInfo().features);

  Buffer buffer = upload({7, 8, 9});
  VyreVulkanBuffer range{};
  range.structSize = sizeof(range);
  ASSERT_OK(toStatus(vyreBufferGetVulkan(buffer.get(), &range)));
  EXPECT_EQ(download(must(lend(adopted, range))), (Words{7, 8, 9}));
}
