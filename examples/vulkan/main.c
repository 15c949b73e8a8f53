//===- main.c - vyre inside an application's own Vulkan -------------------===//
//
// The application has the device, the buffers and the command buffer. It fills
// one buffer with a command of its own, has vyre record a scan after that, and
// submits both at once.
//
//===----------------------------------------------------------------------===//

#include "offsets_bundle.h"
#include "vyre/runtime_vulkan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// vyre needs a buffer to be padded to a multiple of 16 bytes.
enum { count = 8, bytes = count * sizeof(uint32_t) };

static const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT;

static void checkVulkan(VkResult result) {
  if (result >= VK_SUCCESS)
    return;
  fprintf(stderr, "error: VkResult %d\n", result);
  exit(1);
}

static void check(VyreStatus status) {
  if (status == VYRE_OK)
    return;
  fprintf(stderr, "error: %s\n", vyreGetErrorMessage());
  exit(1);
}

//===----------------------------------------------------------------------===//
// What the application has anyway
//===----------------------------------------------------------------------===//

static uint32_t findComputeFamily(VkPhysicalDevice device) {
  VkQueueFamilyProperties families[16];
  uint32_t familyCount = 16, family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &familyCount, families);
  while (family < familyCount &&
         !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    ++family;
  checkVulkan(family < familyCount ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT);
  return family;
}

static bool hasExtension(VkPhysicalDevice device, const char *name) {
  VkExtensionProperties extensions[512];
  uint32_t found = 512;
  checkVulkan(
      vkEnumerateDeviceExtensionProperties(device, NULL, &found, extensions));
  for (uint32_t i = 0; i < found; ++i)
    if (strcmp(extensions[i].extensionName, name) == 0)
      return true;
  return false;
}

static VyreVulkanDevice createDevice(void) {
  VyreVulkanDevice vulkan = {.structSize = sizeof(vulkan),
                             .getInstanceProcAddr = vkGetInstanceProcAddr};
  VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                             .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo instance = {.sType =
                                       VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &about};
  checkVulkan(vkCreateInstance(&instance, NULL, &vulkan.instance));
  uint32_t found = 1;
  checkVulkan(vkEnumeratePhysicalDevices(vulkan.instance, &found,
                                         &vulkan.physicalDevice));
  checkVulkan(found ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER);
  vulkan.queueFamily = findComputeFamily(vulkan.physicalDevice);

  float priority = 1;
  VkDeviceQueueCreateInfo queue = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = vulkan.queueFamily,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  // SwiftShader needs this; see docs/kernel-abi.md.
  VkPhysicalDeviceFeatures features = {.robustBufferAccess = VK_TRUE};
  VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .pEnabledFeatures = &features};
  // A device whose subgroups vary in size runs a scan only with these.
  const char *extension = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
  VkPhysicalDeviceSubgroupSizeControlFeatures control = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
      .subgroupSizeControl = VK_TRUE,
      .computeFullSubgroups = VK_TRUE};
  vulkan.subgroupSizeControl = hasExtension(vulkan.physicalDevice, extension);
  if (vulkan.subgroupSizeControl) {
    device.pNext = &control;
    device.enabledExtensionCount = 1;
    device.ppEnabledExtensionNames = &extension;
  }
  checkVulkan(
      vkCreateDevice(vulkan.physicalDevice, &device, NULL, &vulkan.device));
  vkGetDeviceQueue(vulkan.device, vulkan.queueFamily, 0, &vulkan.queue);
  return vulkan;
}

/// One that the host can map.
static VyreVulkanBuffer createBuffer(const VyreVulkanDevice *vulkan) {
  VyreVulkanBuffer range = {.structSize = sizeof(range),
                            .bufferSize = bytes,
                            .usage = usage,
                            .size = bytes};
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                             .size = bytes,
                             .usage = usage};
  checkVulkan(vkCreateBuffer(vulkan->device, &info, NULL, &range.buffer));

  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetBufferMemoryRequirements(vulkan->device, range.buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(vulkan->physicalDevice, &memory);
  uint32_t type = 0;
  // Vulkan promises that there is one.
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(memory.memoryTypes[type].propertyFlags &
           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++type;
  VkMemoryAllocateInfo request = {.sType =
                                      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = type};
  checkVulkan(vkAllocateMemory(vulkan->device, &request, NULL, &range.memory));
  checkVulkan(
      vkBindBufferMemory(vulkan->device, range.buffer, range.memory, 0));
  return range;
}

static void destroyBuffer(VkDevice device, VyreVulkanBuffer range) {
  vkDestroyBuffer(device, range.buffer, NULL);
  vkFreeMemory(device, range.memory, NULL);
}

static VkCommandBuffer beginCommands(const VyreVulkanDevice *vulkan,
                                     VkCommandPool *pool) {
  VkCommandPoolCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .queueFamilyIndex = vulkan->queueFamily};
  checkVulkan(vkCreateCommandPool(vulkan->device, &info, NULL, pool));
  VkCommandBufferAllocateInfo request = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = *pool,
      .commandBufferCount = 1};
  VkCommandBuffer commands;
  checkVulkan(vkAllocateCommandBuffers(vulkan->device, &request, &commands));
  VkCommandBufferBeginInfo begin = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  checkVulkan(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

static void submitAndWait(VkQueue queue, VkCommandBuffer commands) {
  checkVulkan(vkEndCommandBuffer(commands));
  VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                       .commandBufferCount = 1,
                       .pCommandBuffers = &commands};
  checkVulkan(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
  checkVulkan(vkQueueWaitIdle(queue));
}

//===----------------------------------------------------------------------===//
// vyre's part
//===----------------------------------------------------------------------===//

static VyreRecording *recordScan(const VyreVulkanDevice *vulkan,
                                 const VyreVulkanBuffer *counts,
                                 const VyreVulkanBuffer *offsets,
                                 VkCommandBuffer commands) {
  VyreDevice *device;
  VyreBundle *bundle;
  VyreCall *call;
  VyreBuffer *input, *output;
  VyreRecording *recording;
  check(vyreDeviceAdopt(vulkan, NULL, &device));
  check(vyreBundleLoad(offsets_bundle, offsets_bundle_size, &bundle));
  check(vyreCallCreate(device, bundle, "offsets", &call));
  check(vyreBufferLend(device, counts, &input));
  check(vyreBufferLend(device, offsets, &output));
  check(vyreCallSetBuffer(call, "counts", input));
  check(vyreCallSetResultBuffer(call, "offsets", output));
  check(vyreCallRecord(call, commands, &recording));

  // The recording keeps what it needs of these.
  vyreBufferDestroy(input);
  vyreBufferDestroy(output);
  vyreCallDestroy(call);
  vyreBundleDestroy(bundle);
  vyreDeviceDestroy(device);
  return recording;
}

int main(void) {
  VyreVulkanDevice vulkan = createDevice();
  VyreVulkanBuffer counts = createBuffer(&vulkan),
                   offsets = createBuffer(&vulkan);
  VkCommandPool pool;
  VkCommandBuffer commands = beginCommands(&vulkan, &pool);
  vkCmdFillBuffer(commands, counts.buffer, 0, bytes, 3);
  VyreRecording *recording = recordScan(&vulkan, &counts, &offsets, commands);
  submitAndWait(vulkan.queue, commands);
  check(vyreRecordingFinish(recording));

  void *mapping;
  checkVulkan(
      vkMapMemory(vulkan.device, offsets.memory, 0, bytes, 0, &mapping));
  for (int i = 0; i < count; ++i)
    printf("%u%c", ((const uint32_t *)mapping)[i], i + 1 < count ? ' ' : '\n');

  vkDestroyCommandPool(vulkan.device, pool, NULL);
  vyreRecordingDestroy(recording);
  destroyBuffer(vulkan.device, counts);
  destroyBuffer(vulkan.device, offsets);
  vkDestroyDevice(vulkan.device, NULL);
  vkDestroyInstance(vulkan.instance, NULL);
  return 0;
}
