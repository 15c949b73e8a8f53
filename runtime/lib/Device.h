//===- Device.h - An open device --------------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_DEVICE_H
#define VYRE_RUNTIME_LIB_DEVICE_H

#include "Pipeline.h"
#include "Staging.h"
#include "Timestamps.h"
#include "Workspace.h"
#include "vyre/runtime_vulkan.h"

#include <map>

namespace vyre::fb {
struct Entry;
} // namespace vyre::fb

namespace vyre::rt {

class Constants;

/// A context and all that is kept on it between calls.
class Device {
public:
  static StatusOr<std::shared_ptr<Device>>
  open(std::string_view selector, const VyreDeviceOptions &options);
  static StatusOr<std::shared_ptr<Device>>
  adopt(const VyreVulkanDevice &vulkan, const VyreDeviceOptions &options);

  Device(std::unique_ptr<PhysicalDevice> physical, VkDevice handle,
         const DeviceFunctions &vk, bool isOwned,
         const VyreDeviceOptions &options);

  const VyreDeviceInfo &getInfo() const { return context.physical->info; }
  /// Fails if `count` elements of `elementSize` bytes exceed a buffer's limit.
  Status checkBufferSize(uint64_t count, uint32_t elementSize,
                         std::string_view what) const;
  VyreVulkanDevice getHandles() const;
  void trim();

  using Lock = std::unique_lock<std::mutex>;
  /// Takes the device for one run or transfer.
  StatusOr<Lock> acquire();

  Context context;
  const double timeoutSeconds;
  PipelineCache pipelines;
  /// Those of each entry that has a call.
  std::map<const fb::Entry *, std::weak_ptr<Constants>> constants;
  std::mutex constantsMutex;

  // Only for the holder of the lock.
  Queue queue{context};
  Staging staging{context, queue};
  Timestamps timestamps{context};
  Workspace workspace{context};

private:
  Status initialize(VkQueue handle);

  std::mutex mutex;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_DEVICE_H
