//===- BareLaunch.cpp - A launch by Vulkan alone --------------------------===//
//
// It borrows the runtime's pipeline and table of functions, so that nothing but
// the launch differs.
//
//===----------------------------------------------------------------------===//

#include "BareLaunch.h"

#include "Handles.h"

using namespace vyre;
using namespace vyre::rt;

namespace {
class VulkanLaunch : public bench::BareLaunch {
public:
  VulkanLaunch(Device &device, std::span<const uint32_t> constants)
      : device(device), vk(device.context.vk), constants(constants) {}

  Status bind(const fb::Kernel &kernel,
              std::span<const runtime::Buffer> buffers);
  Status createCommands();
  Status record(bool isReused) override;
  Status submitAndWait() override;

private:
  Device &device;
  const DeviceFunctions &vk;
  std::span<const uint32_t> constants;
  std::shared_ptr<const Pipeline> pipeline;
  DescriptorPools descriptors{device.context};
  VkDescriptorSet set = VK_NULL_HANDLE;
  Owned<VkCommandPool> pool;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  Owned<VkFence> fence;
};
} // namespace

Status VulkanLaunch::bind(const fb::Kernel &kernel,
                          std::span<const runtime::Buffer> buffers) {
  VYRE_ASSIGN(pipeline, device.pipelines.get(kernel));
  VYRE_ASSIGN(set,
              descriptors.allocate(pipeline->setLayout.get(), buffers.size()));
  auto write =
      makeStruct<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
  write.dstSet = set;
  write.descriptorCount = 1;
  write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  for (const runtime::Buffer &buffer : buffers) {
    // This also ends the work that fills it.
    VYRE_ASSIGN(VyreVulkanBuffer handles, buffer.get()->impl.getHandles());
    VkDescriptorBufferInfo range{handles.buffer, handles.offset, handles.size};
    write.pBufferInfo = &range;
    vk.vkUpdateDescriptorSets(device.context.device, 1, &write, 0, nullptr);
    ++write.dstBinding;
  }
  return {};
}

Status VulkanLaunch::createCommands() {
  Context &context = device.context;
  auto poolInfo = makeStruct<VkCommandPoolCreateInfo>(
      VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  poolInfo.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
  poolInfo.queueFamilyIndex = context.physical->queueFamily;
  VYRE_ASSIGN(pool,
              createOwned<VkCommandPool>(context, vk.vkCreateCommandPool,
                                         vk.vkDestroyCommandPool, poolInfo,
                                         "create a command pool"));
  VYRE_ASSIGN(fence,
              createOwned<VkFence>(context, vk.vkCreateFence, vk.vkDestroyFence,
                                   makeStruct<VkFenceCreateInfo>(
                                       VK_STRUCTURE_TYPE_FENCE_CREATE_INFO),
                                   "create a fence"));
  auto request = makeStruct<VkCommandBufferAllocateInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  request.commandPool = pool.get();
  request.commandBufferCount = 1;
  return checkVk(
      vk.vkAllocateCommandBuffers(context.device, &request, &commands),
      "allocate a command buffer");
}

Status VulkanLaunch::record(bool isReused) {
  auto info = makeStruct<VkCommandBufferBeginInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  info.flags = isReused ? 0 : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
  VYRE_TRY(
      checkVk(vk.vkBeginCommandBuffer(commands, &info), "record commands"));
  // The kernel reads what the launch before it wrote.
  auto barrier = makeStruct<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask =
      VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
  vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                          VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier,
                          0, nullptr, 0, nullptr);
  VkPipelineLayout layout = pipeline->layout.get();
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                       pipeline->handle.get());
  vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout,
                             0, 1, &set, 0, nullptr);
  vk.vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                        constants.size_bytes(), constants.data());
  vk.vkCmdDispatch(commands, 1, 1, 1);
  return checkVk(vk.vkEndCommandBuffer(commands), "record commands");
}

Status VulkanLaunch::submitAndWait() {
  VkFence done = fence.get();
  auto info = makeStruct<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  info.commandBufferCount = 1;
  info.pCommandBuffers = &commands;
  VYRE_TRY(checkVk(vk.vkQueueSubmit(device.queue.handle, 1, &info, done),
                   "submit work"));
  VYRE_TRY(checkVk(
      vk.vkWaitForFences(device.context.device, 1, &done, VK_TRUE,
                         Deadline(device.timeoutSeconds).getNanosecondsLeft()),
      "finish the work"));
  return checkVk(vk.vkResetFences(device.context.device, 1, &done),
                 "reset a fence");
}

StatusOr<std::unique_ptr<bench::BareLaunch>>
bench::BareLaunch::create(const runtime::Device &device,
                          const runtime::Bundle &bundle,
                          std::span<const runtime::Buffer> buffers,
                          std::span<const uint32_t> constants) {
  auto launch = std::make_unique<VulkanLaunch>(*device.get()->impl, constants);
  const fb::Variant &variant =
      *bundle.get()->impl->getContents().variants()->Get(0);
  VYRE_TRY(launch->bind(*variant.kernels()->Get(0), buffers));
  VYRE_TRY(launch->createCommands());
  return std::unique_ptr<BareLaunch>(std::move(launch));
}
