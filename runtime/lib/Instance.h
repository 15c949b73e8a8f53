//===- Instance.h - A Vulkan instance and where it comes from ---*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_INSTANCE_H
#define VYRE_RUNTIME_LIB_INSTANCE_H

#include "Vulkan.h"

#include <memory>

namespace vyre::rt {

class Instance {
public:
  /// An instance of the system's loader.
  static StatusOr<std::shared_ptr<Instance>> createFromLoader();

  /// An instance of the SwiftShader beside the executable or in Chromium's
  /// folder. The driver is called directly, and so without layers: the only way
  /// to show it to a loader of any age is to change the environment, which a
  /// library cannot do safely.
  static StatusOr<std::shared_ptr<Instance>> createFromSwiftShader();

  /// Wraps the application's instance without owning it.
  static StatusOr<std::shared_ptr<Instance>>
  adopt(PFN_vkGetInstanceProcAddr lookUp, VkInstance handle);

  Instance() = default;
  Instance(const Instance &) = delete;
  ~Instance();

  StatusOr<std::vector<VkPhysicalDevice>> getPhysicalDevices() const;

  PFN_vkGetInstanceProcAddr lookUp = nullptr;
  VkInstance handle = VK_NULL_HANDLE;
  InstanceFunctions vk;

private:
  static StatusOr<std::shared_ptr<Instance>>
  createFromLibrary(const std::string &path);

  bool isOwned = false;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_INSTANCE_H
