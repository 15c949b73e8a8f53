//===- DescriptorPools.cpp - One submission's descriptor sets -------------===//

#include "DescriptorPools.h"

using namespace vyre::rt;

constexpr uint32_t usualCapacity = 1024;

Status DescriptorPools::addPool(uint32_t capacity) {
  VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, capacity},
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, capacity}};
  auto info = makeStruct<VkDescriptorPoolCreateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  info.maxSets = capacity;
  info.poolSizeCount = std::size(sizes);
  info.pPoolSizes = sizes;
  VYRE_ASSIGN(auto handle, createOwned<VkDescriptorPool>(
                               context, context.vk.vkCreateDescriptorPool,
                               context.vk.vkDestroyDescriptorPool, info,
                               "create a descriptor pool"));
  pools.push_back({std::move(handle), capacity});
  return {};
}

StatusOr<VkDescriptorSet>
DescriptorPools::allocate(VkDescriptorSetLayout layout, uint32_t bindingCount) {
  uint32_t cost = bindingCount + 1;
  while (current < pools.size() &&
         pools[current].used + cost > pools[current].capacity)
    ++current;
  if (current == pools.size())
    VYRE_TRY(addPool(std::max(cost, usualCapacity)));
  pools[current].used += cost;

  auto info = makeStruct<VkDescriptorSetAllocateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  info.descriptorPool = pools[current].handle.get();
  info.descriptorSetCount = 1;
  info.pSetLayouts = &layout;
  VkDescriptorSet set = VK_NULL_HANDLE;
  VYRE_TRY(
      checkVk(context.vk.vkAllocateDescriptorSets(context.device, &info, &set),
              "allocate a descriptor set"));
  return set;
}

Status DescriptorPools::reset() {
  current = 0;
  for (Pool &pool : pools)
    if (std::exchange(pool.used, 0))
      VYRE_TRY(checkVk(context.vk.vkResetDescriptorPool(context.device,
                                                        pool.handle.get(), 0),
                       "reset a descriptor pool"));
  return {};
}
