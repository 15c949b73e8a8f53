//===- runtime_vulkan.h - Sharing an application's Vulkan ---------*- C -*-===//
//
// The part of the C API that needs Vulkan's headers.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_VULKAN_H
#define VYRE_RUNTIME_VULKAN_H

#include "vyre/runtime.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A device that the application made, with `apiVersion` 1.1 or later.
typedef struct VyreVulkanDevice {
  size_t structSize;
  PFN_vkGetInstanceProcAddr getInstanceProcAddr;
  VkInstance instance;
  VkPhysicalDevice physicalDevice;
  VkDevice device;
  /// A compute queue, which nothing else may use during a call into vyre.
  VkQueue queue;
  uint32_t queueFamily;
  /// The VyreFeature bits whose features and extensions are enabled.
  /// VYRE_FEATURE_SUBGROUPS and VYRE_FEATURE_FMA need none, and are detected.
  uint32_t enabledFeatures;
  /// `subgroupSizeControl` and `computeFullSubgroups` are enabled. Without
  /// them, a device whose subgroup size can vary refuses most of the library.
  bool subgroupSizeControl;
} VyreVulkanDevice;

/// Runs on the application's device, which must outlive every vyre object made
/// from it. Work is ordered after all that `queue` was given before.
VyreStatus vyreDeviceAdopt(const VyreVulkanDevice *vulkan,
                           const VyreDeviceOptions *options,
                           VyreDevice **device);

/// Gives the handles behind any device. Set `structSize` first.
VyreStatus vyreDeviceGetVulkan(const VyreDevice *device,
                               VyreVulkanDevice *vulkan);

/// A range of one of the application's buffers.
typedef struct VyreVulkanBuffer {
  size_t structSize;
  VkBuffer buffer;
  /// As `buffer` was created. The usage must include storage and both
  /// transfers, and uniform if a kernel binds it as one.
  VkDeviceSize bufferSize;
  VkBufferUsageFlags usage;
  /// A multiple of VyreDeviceInfo::bufferAlignment.
  VkDeviceSize offset;
  /// `buffer` must extend to the next multiple of 16 past this. That padding is
  /// read, and may be overwritten if the range is written.
  VkDeviceSize size;
  /// Optional: what `buffer` is bound to, so that an overlap between two
  /// VkBuffers is noticed too.
  VkDeviceMemory memory;
  VkDeviceSize memoryOffset;
} VyreVulkanBuffer;

/// Wraps the range without copying or owning it.
VyreStatus vyreBufferLend(VyreDevice *device, const VyreVulkanBuffer *vulkan,
                          VyreBuffer **buffer);

/// Gives the range behind any buffer; an empty one may have no VkBuffer. Set
/// `structSize` first.
VyreStatus vyreBufferGetVulkan(const VyreBuffer *buffer,
                               VyreVulkanBuffer *vulkan);

/// One run of a call, as commands in the application's command buffer. It owns
/// or keeps alive all that they use, so it must outlive their execution. They
/// may be submitted any number of times, one after another.
typedef struct VyreRecording VyreRecording;

/// Appends the run to `commands`, with the arguments that `call` has now.
/// `commands` must be recording, outside a render pass, for the device's queue
/// family. The run is ordered after earlier work and before later work, and it
/// changes the bound compute pipeline, descriptor sets and push constants.
///
/// A program that repeats until a flag is clear is VYRE_UNSUPPORTED. After any
/// failure, reset `commands` rather than submit it.
VyreStatus vyreCallRecord(const VyreCall *call, VkCommandBuffer commands,
                          VyreRecording **recording);
void vyreRecordingDestroy(VyreRecording *recording);

/// Call this once the commands have finished. It reads the results' lengths,
/// and fails with VYRE_LOOP_CUT if the results are not to be trusted.
VyreStatus vyreRecordingFinish(VyreRecording *recording);

/// As vyreCallGetResult, for the run that vyreRecordingFinish last accepted.
VyreStatus vyreRecordingGetResult(const VyreRecording *recording,
                                  const char *result, VyreBuffer **buffer);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // VYRE_RUNTIME_VULKAN_H
