//===- Vulkan.h - Vulkan's entry points and results -------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_VULKAN_H
#define VYRE_RUNTIME_LIB_VULKAN_H

#include "Support.h"

#include <vulkan/vulkan_core.h>

#include <string_view>

// clang-format off
#define VYRE_INSTANCE_FUNCTIONS(X)                                             \
  X(vkCreateDevice)                                                            \
  X(vkDestroyInstance)                                                         \
  X(vkEnumerateDeviceExtensionProperties)                                      \
  X(vkEnumeratePhysicalDevices)                                                \
  X(vkGetDeviceProcAddr)                                                       \
  X(vkGetPhysicalDeviceFeatures2)                                              \
  X(vkGetPhysicalDeviceMemoryProperties)                                       \
  X(vkGetPhysicalDeviceMemoryProperties2)                                      \
  X(vkGetPhysicalDeviceProperties)                                             \
  X(vkGetPhysicalDeviceProperties2)                                            \
  X(vkGetPhysicalDeviceQueueFamilyProperties)

#define VYRE_DEVICE_FUNCTIONS(X)                                               \
  X(vkAllocateCommandBuffers)                                                  \
  X(vkAllocateDescriptorSets)                                                  \
  X(vkAllocateMemory)                                                          \
  X(vkBeginCommandBuffer)                                                      \
  X(vkBindBufferMemory)                                                        \
  X(vkCmdBindDescriptorSets)                                                   \
  X(vkCmdBindPipeline)                                                         \
  X(vkCmdCopyBuffer)                                                           \
  X(vkCmdDispatch)                                                             \
  X(vkCmdDispatchIndirect)                                                     \
  X(vkCmdFillBuffer)                                                           \
  X(vkCmdPipelineBarrier)                                                      \
  X(vkCmdPushConstants)                                                        \
  X(vkCmdResetQueryPool)                                                       \
  X(vkCmdUpdateBuffer)                                                         \
  X(vkCmdWriteTimestamp)                                                       \
  X(vkCreateBuffer)                                                            \
  X(vkCreateCommandPool)                                                       \
  X(vkCreateComputePipelines)                                                  \
  X(vkCreateDescriptorPool)                                                    \
  X(vkCreateDescriptorSetLayout)                                               \
  X(vkCreateFence)                                                             \
  X(vkCreatePipelineCache)                                                     \
  X(vkCreatePipelineLayout)                                                    \
  X(vkCreateQueryPool)                                                         \
  X(vkCreateShaderModule)                                                      \
  X(vkDestroyBuffer)                                                           \
  X(vkDestroyCommandPool)                                                      \
  X(vkDestroyDescriptorPool)                                                   \
  X(vkDestroyDescriptorSetLayout)                                              \
  X(vkDestroyDevice)                                                           \
  X(vkDestroyFence)                                                            \
  X(vkDestroyPipeline)                                                         \
  X(vkDestroyPipelineCache)                                                    \
  X(vkDestroyPipelineLayout)                                                   \
  X(vkDestroyQueryPool)                                                        \
  X(vkDestroyShaderModule)                                                     \
  X(vkEndCommandBuffer)                                                        \
  X(vkFreeMemory)                                                              \
  X(vkGetBufferMemoryRequirements)                                             \
  X(vkGetDeviceQueue)                                                          \
  X(vkGetFenceStatus)                                                          \
  X(vkGetPipelineCacheData)                                                    \
  X(vkGetQueryPoolResults)                                                     \
  X(vkMapMemory)                                                               \
  X(vkQueueSubmit)                                                             \
  X(vkResetCommandBuffer)                                                      \
  X(vkResetDescriptorPool)                                                     \
  X(vkResetFences)                                                             \
  X(vkUpdateDescriptorSets)                                                    \
  X(vkWaitForFences)
// clang-format on

namespace vyre::rt {

#define VYRE_DECLARE_FUNCTION(name) PFN_##name name = nullptr;

struct InstanceFunctions {
  Status load(PFN_vkGetInstanceProcAddr lookUp, VkInstance instance);
  VYRE_INSTANCE_FUNCTIONS(VYRE_DECLARE_FUNCTION)
};

struct DeviceFunctions {
  Status load(PFN_vkGetDeviceProcAddr lookUp, VkDevice device);
  VYRE_DEVICE_FUNCTIONS(VYRE_DECLARE_FUNCTION)
};

#undef VYRE_DECLARE_FUNCTION

/// Turns a VkResult into a status. `action` completes "cannot ...".
Status checkVk(VkResult result, std::string_view action);

/// A zeroed Vulkan struct of the given type.
template <typename T>
T makeStruct(VkStructureType type) {
  T value{};
  value.sType = type;
  return value;
}

/// Puts `extension` on the pNext chain of `base`.
template <typename Base, typename Extension>
void chain(Base &base, Extension &extension) {
  extension.pNext = const_cast<void *>(static_cast<const void *>(base.pNext));
  base.pNext = &extension;
}

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_VULKAN_H
