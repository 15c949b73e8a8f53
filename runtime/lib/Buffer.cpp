//===- Buffer.cpp - A buffer that the caller holds ------------------------===//

#include "Buffer.h"

#include "Transfers.h"

#include <cstring>

using namespace vyre::rt;

Buffer &Buffer::operator=(Buffer other) noexcept {
  std::swap(device, other.device);
  std::swap(allocation, other.allocation);
  std::swap(region, other.region);
  std::swap(isOnHost, other.isOnHost);
  return *this;
}

StatusOr<Buffer> Buffer::allocate(std::shared_ptr<Device> device, uint64_t size,
                                  MemoryPool::Reuse reuse,
                                  Placement placement) {
  VYRE_TRY(device->checkBufferSize(size, 1, "the buffer"));
  VYRE_TRY(device->context.checkUsable());
  if (!size)
    return Buffer(std::move(device), std::make_shared<Allocation>());
  VYRE_ASSIGN(auto allocation, device->memory.allocate(size, placement, reuse));
  return Buffer(std::move(device), std::move(allocation));
}

StatusOr<Buffer> Buffer::create(std::shared_ptr<Device> device, uint64_t size,
                                const void *data) {
  using enum MemoryPool::Reuse;
  VYRE_ASSIGN(Buffer buffer, allocate(device, size, data ? WhenIdle : InOrder));
  if (size)
    VYRE_TRY(data ? sendBytes(*device, *buffer.allocation, buffer.region, data)
                  : clearBytes(*device, *buffer.allocation, buffer.region));
  return buffer;
}

StatusOr<Buffer> Buffer::createOnHost(std::shared_ptr<Device> device,
                                      uint64_t size) {
  VYRE_ASSIGN(Buffer buffer,
              allocate(std::move(device), size, MemoryPool::Reuse::WhenIdle,
                       Placement::Host));
  if (size)
    std::memset(buffer.region.mapping, 0, size);
  buffer.isOnHost = true;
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
  VYRE_TRY(device->queue.share());
  return Buffer(std::move(device),
                std::make_shared<Allocation>(
                    Region{vulkan.buffer, vulkan.offset, vulkan.size,
                           vulkan.usage, vulkan.memory, vulkan.memoryOffset}));
}

StatusOr<VyreVulkanBuffer> Buffer::getHandles() const {
  VYRE_TRY(device->queue.share());
  return VyreVulkanBuffer{
      sizeof(VyreVulkanBuffer),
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
  return device->context.checkUsable();
}

Status Buffer::write(uint64_t offset, const void *data, uint64_t size) const {
  VYRE_TRY(checkAccess(offset, data, size));
  if (!size)
    return {};
  std::lock_guard lock(allocation->mutex);
  VYRE_TRY(
      sendBytes(*device, *allocation, region.getSlice(offset, size), data));
  if (size == region.size)
    allocation->verdict = nullptr;
  return {};
}

Status Buffer::read(uint64_t offset, void *data, uint64_t size) const {
  VYRE_TRY(checkAccess(offset, data, size));
  std::lock_guard lock(allocation->mutex);
  if (size)
    VYRE_TRY(
        fetchBytes(*device, *allocation, region.getSlice(offset, size), data));
  return Event{device, allocation->lastWrite, allocation->verdict}.wait();
}

StatusOr<void *> Buffer::map() const {
  if (!isOnHost)
    return fail(VYRE_INVALID_ARGUMENT,
                "only a buffer from vyreBufferCreateOnHost can be mapped");
  std::lock_guard lock(allocation->mutex);
  VYRE_TRY(device->await(allocation->lastUse));
  // The caller may be about to overwrite it, so a failure is reported once.
  if (auto verdict = std::exchange(allocation->verdict, nullptr))
    VYRE_TRY(verdict->status);
  return region.mapping;
}

Event Buffer::getEvent() const {
  std::lock_guard lock(allocation->mutex);
  return {device, allocation->lastWrite, allocation->verdict};
}

void Buffer::forgetFailure() const {
  std::lock_guard lock(allocation->mutex);
  allocation->verdict = nullptr;
}

Status Buffer::checkCopy(uint64_t offset, const Buffer &source,
                         uint64_t sourceOffset, uint64_t size) const {
  if (source.device != device)
    return fail(VYRE_INVALID_ARGUMENT,
                "the buffers belong to different devices");
  VYRE_TRY(checkRange(offset, size));
  VYRE_TRY(source.checkRange(sourceOffset, size));
  if (region.getSlice(offset, size)
          .overlaps(source.region.getSlice(sourceOffset, size),
                    /*countsPadding=*/false))
    return fail(VYRE_INVALID_ARGUMENT, "the two ranges of a copy overlap");
  return {};
}

StatusOr<Event> Buffer::queueCopyFrom(uint64_t offset, const Buffer &source,
                                      uint64_t sourceOffset,
                                      uint64_t size) const {
  VYRE_TRY(checkCopy(offset, source, sourceOffset, size));
  if (!size)
    return Event{device};
  Access access(device->queue);
  access.add(*source.allocation, Access::Kind::Read);
  access.add(*allocation, size == region.size ? Access::Kind::Replace
                                              : Access::Kind::Update);
  std::shared_ptr<Verdict> verdict = access.begin();
  Commands commands;
  commands.copy(source.region.getSlice(sourceOffset, size),
                region.getSlice(offset, size));
  VYRE_ASSIGN(Serial serial,
              device->queue.append({.commands = commands,
                                    .start = Work::Start::Soon,
                                    .onEnd = [verdict](const Status &status) {
                                      verdict->settle(status);
                                    }}));
  access.end(serial, verdict);
  return Event{device, serial, verdict};
}

Status Buffer::copyFrom(uint64_t offset, const Buffer &source,
                        uint64_t sourceOffset, uint64_t size) const {
  if (isOnHost == source.isOnHost || size <= maxSmallTransferBytes) {
    VYRE_ASSIGN(Event event, queueCopyFrom(offset, source, sourceOffset, size));
    return event.wait();
  }

  // A copy across the bus waits only for its own buffers.
  VYRE_TRY(checkCopy(offset, source, sourceOffset, size));
  std::scoped_lock lock(allocation->mutex, source.allocation->mutex);
  const Allocation &from = *source.allocation;
  VYRE_TRY(device->queue.wait(std::max(allocation->lastUse, from.lastWrite)));
  VYRE_TRY(from.verdict ? from.verdict->status : Status());
  Commands commands;
  commands.copy(source.region.getSlice(sourceOffset, size),
                region.getSlice(offset, size));
  Queue &queue = device->getTransferQueue();
  VYRE_ASSIGN(Serial serial, queue.append({commands, Work::Start::Now}));
  if (size == region.size)
    allocation->verdict = nullptr;
  return queue.wait(serial);
}
