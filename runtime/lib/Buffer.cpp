//===- Buffer.cpp - A buffer that the caller holds ------------------------===//

#include "Buffer.h"

using namespace vyre::rt;

Buffer &Buffer::operator=(Buffer other) noexcept {
  std::swap(device, other.device);
  std::swap(allocation, other.allocation);
  std::swap(region, other.region);
  return *this;
}

StatusOr<Buffer> Buffer::allocate(std::shared_ptr<Device> device,
                                  uint64_t size) {
  VYRE_TRY(device->checkBufferSize(size, 1, "the buffer"));
  if (!size)
    return Buffer(std::move(device), nullptr, {});
  VYRE_ASSIGN(Allocation memory, device->workspace.scratch.allocate(size));
  auto allocation = std::make_shared<Allocation>(std::move(memory));
  return Buffer(std::move(device), allocation, allocation->getRegion());
}

StatusOr<Buffer> Buffer::create(std::shared_ptr<Device> device, uint64_t size,
                                const void *data) {
  VYRE_ASSIGN(Device::Lock lock, device->acquire());
  VYRE_ASSIGN(Buffer buffer, allocate(device, size));
  Deadline deadline(device->timeoutSeconds);
  if (data)
    VYRE_TRY(device->staging.upload(buffer.region, 0,
                                    {static_cast<const uint8_t *>(data), size},
                                    deadline));
  else if (size)
    VYRE_TRY(device->staging.clear(buffer.region, deadline));
  return buffer;
}

StatusOr<Buffer> Buffer::lend(std::shared_ptr<Device> device,
                              const VyreVulkanBuffer &vulkan) {
  constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                       VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                       VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  uint64_t alignment = device->getInfo().bufferAlignment;
  VYRE_TRY(device->checkBufferSize(vulkan.size, 1, "the lent buffer"));
  if (!vulkan.buffer)
    return fail(VYRE_INVALID_ARGUMENT, "the lent VkBuffer is null");
  if ((vulkan.usage & usage) != usage)
    return fail(VYRE_INVALID_ARGUMENT,
                "a lent buffer needs storage, transfer source and "
                "transfer destination usage");
  if (vulkan.offset % alignment)
    return fail(VYRE_INVALID_ARGUMENT, "the lent buffer's offset, ",
                vulkan.offset, ", is not a multiple of ", alignment);
  uint64_t needed = vulkan.size ? getPaddedSize(vulkan.size) : 0;
  if (vulkan.offset > vulkan.bufferSize ||
      needed > vulkan.bufferSize - vulkan.offset)
    return fail(VYRE_INVALID_ARGUMENT,
                "with its padding the lent buffer takes ", needed,
                " bytes from offset ", vulkan.offset, ", but the VkBuffer has ",
                vulkan.bufferSize);
  return Buffer(std::move(device), nullptr,
                {vulkan.buffer, vulkan.offset, vulkan.size, vulkan.usage,
                 vulkan.memory, vulkan.memoryOffset});
}

VyreVulkanBuffer Buffer::getHandles() const {
  return {sizeof(VyreVulkanBuffer),
          region.buffer,
          region.buffer ? region.offset + getPaddedSize(region.size) : 0,
          region.usage,
          region.offset,
          region.size,
          region.memory,
          region.memoryOffset};
}

Status Buffer::checkRange(uint64_t offset, uint64_t size) const {
  if (offset > region.size || size > region.size - offset)
    return fail(VYRE_INVALID_ARGUMENT, size, " bytes at offset ", offset,
                " do not fit in a buffer of ", region.size);
  return {};
}

Status Buffer::checkAccess(uint64_t offset, const void *data,
                           uint64_t size) const {
  VYRE_TRY(checkRange(offset, size));
  if (size && !data)
    return fail(VYRE_INVALID_ARGUMENT, "'data' is null");
  return {};
}

Status Buffer::write(uint64_t offset, const void *data, uint64_t size) const {
  VYRE_TRY(checkAccess(offset, data, size));
  VYRE_ASSIGN(Device::Lock lock, device->acquire());
  return device->staging.upload(region, offset,
                                {static_cast<const uint8_t *>(data), size},
                                Deadline(device->timeoutSeconds));
}

Status Buffer::read(uint64_t offset, void *data, uint64_t size) const {
  VYRE_TRY(checkAccess(offset, data, size));
  VYRE_ASSIGN(Device::Lock lock, device->acquire());
  return device->staging.download(region, offset,
                                  {static_cast<uint8_t *>(data), size},
                                  Deadline(device->timeoutSeconds));
}

Status Buffer::copyFrom(uint64_t offset, const Buffer &source,
                        uint64_t sourceOffset, uint64_t size) const {
  if (source.device != device)
    return fail(VYRE_INVALID_ARGUMENT,
                "the buffers belong to different devices");
  VYRE_TRY(checkRange(offset, size));
  VYRE_TRY(source.checkRange(sourceOffset, size));
  if (!size)
    return {};
  if (region.getSlice(offset, size)
          .overlaps(source.region.getSlice(sourceOffset, size),
                    /*countsPadding=*/false))
    return fail(VYRE_INVALID_ARGUMENT, "the two ranges of a copy overlap");
  VYRE_ASSIGN(Device::Lock lock, device->acquire());
  return device->staging.copy(source.region.getSlice(sourceOffset, size),
                              region.getSlice(offset, size),
                              Deadline(device->timeoutSeconds));
}
