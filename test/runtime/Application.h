//===- Application.h - A program with Vulkan of its own ---------*- C++ -*-===//

#ifndef VYRE_TEST_RUNTIME_APPLICATION_H
#define VYRE_TEST_RUNTIME_APPLICATION_H

#include "Testing.h"
#include "vyre/runtime_vulkan.h"

namespace vyre::test {

/// A Vulkan device, with no optional features, and one mapped buffer.
class Application {
public:
  static constexpr VkDeviceSize bufferBytes = 4096;

  Application();
  Application(const Application &) = delete;
  ~Application();

  /// With a `lookUp`, the runtime reaches Vulkan through that.
  Device adopt(PFN_vkGetInstanceProcAddr lookUp = vkGetInstanceProcAddr) const;
  VyreVulkanBuffer describe(VkDeviceSize offset, VkDeviceSize size) const;

  VyreVulkanDevice handles{};
  /// Two VkBuffers over the same memory.
  VkBuffer buffer = VK_NULL_HANDLE, alias = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  uint32_t *words = nullptr;

private:
  void createDevice();
  void createBuffers();
};

inline StatusOr<Buffer> lend(const Device &device,
                             const VyreVulkanBuffer &range) {
  return makeHandle<Buffer>(vyreBufferLend, device.get(), &range);
}

} // namespace vyre::test

#endif // VYRE_TEST_RUNTIME_APPLICATION_H
