//===- Buffer.h - A buffer that the caller holds ----------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_BUFFER_H
#define VYRE_RUNTIME_LIB_BUFFER_H

#include "Event.h"

namespace vyre::rt {

/// A reference to bytes on a device: copies share them. An empty buffer has no
/// memory behind it.
class Buffer {
public:
  /// A buffer that holds `data`, or zeros if that is null.
  static StatusOr<Buffer> create(std::shared_ptr<Device> device, uint64_t size,
                                 const void *data);
  /// A buffer of zeros that can be mapped.
  static StatusOr<Buffer> createOnHost(std::shared_ptr<Device> device,
                                       uint64_t size);
  /// A buffer of undefined bytes.
  static StatusOr<Buffer>
  allocate(std::shared_ptr<Device> device, uint64_t size,
           MemoryPool::Reuse reuse = MemoryPool::Reuse::InOrder,
           Placement placement = Placement::Device);
  static StatusOr<Buffer> lend(std::shared_ptr<Device> device,
                               const VyreVulkanBuffer &vulkan);

  Buffer(const Buffer &) = default;
  Buffer(Buffer &&) = default;
  /// Swaps, so that the old memory is released before the old device.
  Buffer &operator=(Buffer other) noexcept;

  Status write(uint64_t offset, const void *data, uint64_t size) const;
  Status read(uint64_t offset, void *data, uint64_t size) const;
  Status copyFrom(uint64_t offset, const Buffer &source, uint64_t sourceOffset,
                  uint64_t size) const;
  StatusOr<Event> queueCopyFrom(uint64_t offset, const Buffer &source,
                                uint64_t sourceOffset, uint64_t size) const;
  StatusOr<void *> map() const;
  /// That of the work that last wrote it.
  Event getEvent() const;
  /// Lets it be read although the work that wrote it failed.
  void forgetFailure() const;

  Buffer getPrefix(uint64_t size) const {
    Buffer prefix = *this;
    prefix.region.size = size;
    return prefix;
  }
  const Device &getDevice() const { return *device; }
  Allocation &getAllocation() const { return *allocation; }
  StatusOr<VyreVulkanBuffer> getHandles() const;
  const Region &getRegion() const { return region; }
  uint64_t size() const { return region.size; }

private:
  Buffer(std::shared_ptr<Device> device, std::shared_ptr<Allocation> allocation)
      : device(std::move(device)), allocation(std::move(allocation)),
        region(this->allocation->getRegion()) {}

  Status checkRange(uint64_t offset, uint64_t size) const;
  Status checkAccess(uint64_t offset, const void *data, uint64_t size) const;
  Status checkCopy(uint64_t offset, const Buffer &source, uint64_t sourceOffset,
                   uint64_t size) const;

  std::shared_ptr<Device> device;
  std::shared_ptr<Allocation> allocation;
  Region region;
  bool isOnHost = false;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_BUFFER_H
