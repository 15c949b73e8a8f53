//===- Allocation.cpp - Device memory and ranges of it --------------------===//

#include "Allocation.h"

#include <bit>

using namespace vyre::rt;

bool Region::overlaps(const Region &other, bool countsPadding) const {
  if (!size || !other.size)
    return false;
  uint64_t start = offset, otherStart = other.offset;
  if (buffer != other.buffer) {
    if (!memory || memory != other.memory)
      return false;
    start += memoryOffset;
    otherStart += other.memoryOffset;
  }
  auto pad = [&](uint64_t bytes) {
    return countsPadding ? getPaddedSize(bytes) : bytes;
  };
  return start < otherStart + pad(other.size) && otherStart < start + pad(size);
}

/// Vulkan lists the memory types with fewer properties first, and guarantees
/// both a device-local and a coherent one for every buffer.
static uint32_t chooseMemoryType(const VkPhysicalDeviceMemoryProperties &memory,
                                 uint32_t allowed, Allocation::Place place) {
  VkMemoryPropertyFlags needed = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkMemoryPropertyFlags wanted = needed;
  if (place == Allocation::Place::Host) {
    needed = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    // The host reads uncached memory many times more slowly.
    wanted = needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  }
  for (VkMemoryPropertyFlags flags : {wanted, needed})
    for (uint32_t i = 0; i < memory.memoryTypeCount; ++i)
      if ((allowed >> i & 1) &&
          (memory.memoryTypes[i].propertyFlags & flags) == flags)
        return i;
  return std::countr_zero(allowed);
}

StatusOr<Allocation> Allocation::create(Context &context, uint64_t size,
                                        Place place) {
  const DeviceFunctions &vk = context.vk;
  std::string action = concat("allocate ", size, " bytes");
  Allocation result;

  auto info =
      makeStruct<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = getPaddedSize(size);
  info.usage =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if (place == Place::Device)
    info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                  VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  VYRE_ASSIGN(result.buffer,
              createOwned<VkBuffer>(context, vk.vkCreateBuffer,
                                    vk.vkDestroyBuffer, info, action));

  VkMemoryRequirements needs;
  vk.vkGetBufferMemoryRequirements(context.device, result.buffer.get(), &needs);
  const VkPhysicalDeviceMemoryProperties &types = context.physical->memory;
  auto request =
      makeStruct<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  request.allocationSize = needs.size;
  request.memoryTypeIndex =
      chooseMemoryType(types, needs.memoryTypeBits, place);
  // Asking for more than the whole heap is invalid usage, not just a failure.
  uint32_t heap = types.memoryTypes[request.memoryTypeIndex].heapIndex;
  if (needs.size > types.memoryHeaps[heap].size)
    return checkVk(VK_ERROR_OUT_OF_DEVICE_MEMORY, action);
  VYRE_ASSIGN(result.memory,
              createOwned<VkDeviceMemory>(context, vk.vkAllocateMemory,
                                          vk.vkFreeMemory, request, action));

  VYRE_TRY(checkVk(vk.vkBindBufferMemory(context.device, result.buffer.get(),
                                         result.memory.get(), 0),
                   action));
  if (place == Place::Host)
    VYRE_TRY(checkVk(vk.vkMapMemory(context.device, result.memory.get(), 0,
                                    VK_WHOLE_SIZE, 0, &result.mapping),
                     action));
  result.region = {result.buffer.get(), 0, size, info.usage,
                   result.memory.get(), 0};
  return result;
}
