//===- Device.h - An open device --------------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_DEVICE_H
#define VYRE_RUNTIME_LIB_DEVICE_H

#include "MemoryPool.h"
#include "Pipeline.h"
#include "Plan.h"
#include "Timestamps.h"
#include "vyre/runtime_vulkan.h"

namespace vyre::rt {

/// A context and all that is kept on it between calls. Any thread may use it.
class Device {
public:
  static StatusOr<std::shared_ptr<Device>>
  open(std::string_view selector, const VyreDeviceOptions &options);
  static StatusOr<std::shared_ptr<Device>>
  adopt(const VyreVulkanDevice &vulkan, const VyreDeviceOptions &options);

  Device(std::unique_ptr<PhysicalDevice> physical, VkDevice handle,
         VkQueue mainQueue, const DeviceFunctions &vk, bool isOwned,
         const VyreDeviceOptions &options);
  ~Device();

  const VyreDeviceInfo &getInfo() const { return context.physical->info; }
  bool fitsBuffer(uint64_t count, uint32_t elementSize) const {
    return count <= getInfo().maxBufferBytes / elementSize;
  }
  /// Fails if `count` elements of `elementSize` bytes exceed a buffer's limit.
  Status checkBufferSize(uint64_t count, uint32_t elementSize,
                         std::string_view what) const;
  StatusOr<VyreVulkanDevice> getHandles();
  void trim();

  /// Waits for that submission, and for any work that the application may have
  /// given the queue.
  Status await(Serial serial);
  /// For work that does not depend on any that is queued.
  Queue &getTransferQueue() {
    return transfers && !queue.isShared() ? *transfers : queue;
  }
  /// Keeps a queued run's failure for `finish`.
  void noteFailure(const Status &status);
  /// Waits for all work, and gives the first failure since the last such wait.
  Status finish();

  Context context;
  const double timeoutSeconds;
  PipelineCache pipelines;
  QueryPools queryPools{context};
  Queue queue;
  MemoryPool memory{context, queue};
  PlanCache plans{*this};

private:
  std::optional<Queue> transfers;
  std::mutex mutex;
  Status firstFailure;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_DEVICE_H
