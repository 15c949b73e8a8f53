//===- RecordingTest.cpp - Runs in a lent command buffer ------------------===//

#include "Application.h"
#include "Kernels.h"
#include "PlanBuilder.h"
#include "Vulkan.h"

using namespace vyre::test;
using vyre::rt::makeStruct;

namespace {
using Recording = Handle<VyreRecording, vyreRecordingDestroy>;

/// The application's own command buffer, which is recording.
class Recorded : public testing::Test {
protected:
  Recorded() {
    auto poolInfo = makeStruct<VkCommandPoolCreateInfo>(
        VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    EXPECT_EQ(
        vkCreateCommandPool(app.handles.device, &poolInfo, nullptr, &pool),
        VK_SUCCESS);
    auto request = makeStruct<VkCommandBufferAllocateInfo>(
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    request.commandPool = pool;
    request.commandBufferCount = 1;
    EXPECT_EQ(vkAllocateCommandBuffers(app.handles.device, &request, &commands),
              VK_SUCCESS);
    auto begin = makeStruct<VkCommandBufferBeginInfo>(
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    EXPECT_EQ(vkBeginCommandBuffer(commands, &begin), VK_SUCCESS);
  }
  ~Recorded() override {
    vkDestroyCommandPool(app.handles.device, pool, nullptr);
  }

  StatusOr<Recording> record(const Call &call) {
    return makeHandle<Recording>(vyreCallRecord, call.get(), commands);
  }
  void submit() {
    if (!std::exchange(isEnded, true)) {
      EXPECT_EQ(vkEndCommandBuffer(commands), VK_SUCCESS);
    }
    auto info = makeStruct<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    info.commandBufferCount = 1;
    info.pCommandBuffers = &commands;
    EXPECT_EQ(vkQueueSubmit(app.handles.queue, 1, &info, VK_NULL_HANDLE),
              VK_SUCCESS);
    EXPECT_EQ(vkQueueWaitIdle(app.handles.queue), VK_SUCCESS);
  }
  static Status finish(const Recording &recording) {
    return toStatus(vyreRecordingFinish(recording.get()));
  }
  static StatusOr<Buffer> getResult(const Recording &recording,
                                    const char *name) {
    return makeHandle<Buffer>(vyreRecordingGetResult, recording.get(), name);
  }

  Application app;
  Device device = app.adopt();
  VkCommandPool pool = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  bool isEnded = false;
};
} // namespace

TEST_F(Recorded, KeepsItsOwnScratchAndArguments) {
  Recording first, second;
  {
    Call call = prepare("advance", device);
    ASSERT_OK(call.setBuffer("total", must(lend(device, app.describe(0, 8)))));
    ASSERT_OK(call.setScalar("trips", 3));
    first = must(record(call));
    ASSERT_OK(call.setScalar("trips", 10));
    second = must(record(call));
    // A run of the device's own comes between, and takes nothing of theirs.
    ASSERT_OK(call.setScalar("trips", 100));
    ASSERT_OK(call.run());
  }
  device.trim();
  EXPECT_EQ(app.words[1], 100u);
  submit();
  EXPECT_EQ(app.words[1], 113u);
  submit();
  EXPECT_EQ(app.words[1], 126u);
}

TEST_F(Recorded, GivesTheLengthsOfEachSubmission) {
  Call call = prepare("some", device);
  ASSERT_OK(call.setBuffer("count", must(lend(device, app.describe(0, 4)))));
  Recording recording = must(record(call));
  EXPECT_FAILS(getResult(recording, "visits"), VYRE_INVALID_ARGUMENT,
               "not finished");
  for (uint32_t count : {2, 5}) {
    app.words[0] = count;
    submit();
    ASSERT_OK(finish(recording));
    EXPECT_EQ(download(must(getResult(recording, "visits"))), Words(count, 1));
  }
}

TEST_F(Recorded, NoticesALoopThatWasCut) {
  Call call = prepare("churn", device);
  ASSERT_OK(call.setBuffer("out", must(lend(device, app.describe(0, 4)))));
  ASSERT_OK(call.setScalar("trips", 100'000));
  ASSERT_OK(call.setGrid(1));
  Recording recording = must(record(call));
  submit();
  EXPECT_EQ(finish(recording).getCode(),
            device.getInfo().cutsLoops ? VYRE_LOOP_CUT : VYRE_OK);
}

TEST_F(Recorded, PrintsAndAssertsWhenItIsFinished) {
  Call call = prepare("greet", device);
  ASSERT_OK(call.setScalar("most", 1));
  ASSERT_OK(call.setGrid(2));
  Recording recording = must(record(call));
  for (int submission = 0; submission < 2; ++submission) {
    submit();
    testing::internal::CaptureStdout();
    EXPECT_FAILS(finish(recording), VYRE_ASSERTION_FAILED, "too many");
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "hello 1\nhello 1\n");
  }
}

TEST_F(Recorded, RefusesWhatNeedsTheHost) {
  PlanBuilder plan;
  uint32_t flag = plan.scratch(plan.constant(1));
  plan.beginRepeat(plan.constant(5), /*batch=*/1, flag);
  plan.clear(flag);
  plan.endRepeat();
  EXPECT_FAILS(record(plan.prepare(device)), VYRE_UNSUPPORTED,
               "until the host finds a flag clear");
}

TEST_F(Recorded, RefusesToGrowWithoutBound) {
  Call call = prepare("advance", device);
  ASSERT_OK(call.setBuffer("total", must(lend(device, app.describe(0, 8)))));
  ASSERT_OK(call.setScalar("trips", UINT64_MAX));
  EXPECT_FAILS(record(call), VYRE_LIMIT_EXCEEDED, "at most 8192 commands");
}
