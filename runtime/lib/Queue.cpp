//===- Queue.cpp - Recording and submitting command buffers ---------------===//

#include "Queue.h"

using namespace vyre;
using namespace vyre::rt;

constexpr VkPipelineStageFlags allStages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkAccessFlags allAccesses =
    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

void rt::recordBarrier(const DeviceFunctions &vk, VkCommandBuffer commands,
                       VkPipelineStageFlags source, VkPipelineStageFlags target,
                       VkAccessFlags access) {
  auto barrier = makeStruct<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask = access;
  vk.vkCmdPipelineBarrier(commands, source, target, 0, 1, &barrier, 0, nullptr,
                          0, nullptr);
}

void rt::recordEntryBarrier(const DeviceFunctions &vk,
                            VkCommandBuffer commands) {
  recordBarrier(vk, commands, allStages, allStages, allAccesses);
}

void rt::recordExitBarrier(const DeviceFunctions &vk,
                           VkCommandBuffer commands) {
  recordBarrier(vk, commands, allStages, allStages | VK_PIPELINE_STAGE_HOST_BIT,
                allAccesses | VK_ACCESS_HOST_READ_BIT);
}

Status Queue::initialize(VkQueue queue) {
  const DeviceFunctions &vk = context.vk;
  handle = queue;
  auto poolInfo = makeStruct<VkCommandPoolCreateInfo>(
      VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  poolInfo.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
  poolInfo.queueFamilyIndex = context.physical->queueFamily;
  VYRE_ASSIGN(pool,
              createOwned<VkCommandPool>(context, vk.vkCreateCommandPool,
                                         vk.vkDestroyCommandPool, poolInfo,
                                         "create a command pool"));

  auto request = makeStruct<VkCommandBufferAllocateInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  request.commandPool = pool.get();
  request.commandBufferCount = 1;
  auto fenceInfo =
      makeStruct<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO);
  for (Frame &frame : frames) {
    VYRE_TRY(checkVk(
        vk.vkAllocateCommandBuffers(context.device, &request, &frame.commands),
        "allocate a command buffer"));
    VYRE_ASSIGN(frame.fence, createOwned<VkFence>(context, vk.vkCreateFence,
                                                  vk.vkDestroyFence, fenceInfo,
                                                  "create a fence"));
  }
  return {};
}

Status Queue::check(VkResult result, std::string_view action) {
  if (result == VK_ERROR_DEVICE_LOST)
    context.markLost();
  // A fence also covers every earlier submission.
  else if (result != VK_SUCCESS && frames[latestFrame].isPending)
    context.stallOn(frames[latestFrame].fence.get());
  return checkVk(result, action);
}

StatusOr<VkCommandBuffer> Queue::begin(unsigned frame,
                                       const Deadline &deadline) {
  const DeviceFunctions &vk = context.vk;
  VYRE_TRY(wait(frame, deadline));
  VkCommandBuffer commands = frames[frame].commands;
  // A run that failed may have left it recording.
  VYRE_TRY(check(vk.vkResetCommandBuffer(commands, 0), "record commands"));
  auto info = makeStruct<VkCommandBufferBeginInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  info.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
  VYRE_TRY(check(vk.vkBeginCommandBuffer(commands, &info), "record commands"));
  recordEntryBarrier(vk, commands);
  return commands;
}

Status Queue::submit(unsigned frame) {
  const DeviceFunctions &vk = context.vk;
  VkCommandBuffer commands = frames[frame].commands;
  VkFence fence = frames[frame].fence.get();
  recordExitBarrier(vk, commands);
  VYRE_TRY(check(vk.vkEndCommandBuffer(commands), "record commands"));
  VYRE_TRY(check(vk.vkResetFences(context.device, 1, &fence), "submit work"));

  auto info = makeStruct<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  info.commandBufferCount = 1;
  info.pCommandBuffers = &commands;
  VYRE_TRY(check(vk.vkQueueSubmit(handle, 1, &info, fence), "submit work"));
  frames[frame].isPending = true;
  latestFrame = frame;
  return {};
}

Status Queue::wait(unsigned frame, const Deadline &deadline) {
  if (!frames[frame].isPending)
    return {};
  VkFence fence = frames[frame].fence.get();
  VkResult result = context.vk.vkWaitForFences(
      context.device, 1, &fence, VK_TRUE, deadline.getNanosecondsLeft());
  if (Status status = check(result, "finish the work"); !status.ok())
    return result == VK_TIMEOUT ? deadline.expired() : status;
  frames[frame].isPending = false;
  return {};
}
