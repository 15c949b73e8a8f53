//===- Application.cpp - A program with Vulkan of its own -----------------===//

#include "Application.h"

#include "Vulkan.h"

using namespace vyre::test;
using vyre::rt::makeStruct;

constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT;

static void check(VkResult result) {
  if (result < VK_SUCCESS)
    throw std::runtime_error("VkResult " + std::to_string(result));
}

Application::Application() {
  createDevice();
  createBuffers();
}

Application::~Application() {
  vkDestroyBuffer(handles.device, buffer, nullptr);
  vkDestroyBuffer(handles.device, alias, nullptr);
  vkFreeMemory(handles.device, memory, nullptr);
  vkDestroyDevice(handles.device, nullptr);
  vkDestroyInstance(handles.instance, nullptr);
}

void Application::createDevice() {
  handles.structSize = sizeof(handles);
  auto about =
      makeStruct<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  about.apiVersion = VK_API_VERSION_1_1;
  auto instance =
      makeStruct<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  instance.pApplicationInfo = &about;
  check(vkCreateInstance(&instance, nullptr, &handles.instance));
  uint32_t one = 1;
  check(vkEnumeratePhysicalDevices(handles.instance, &one,
                                   &handles.physicalDevice));

  float priority = 1;
  auto queue = makeStruct<VkDeviceQueueCreateInfo>(
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  auto device =
      makeStruct<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  device.queueCreateInfoCount = 1;
  device.pQueueCreateInfos = &queue;
  check(vkCreateDevice(handles.physicalDevice, &device, nullptr,
                       &handles.device));
  vkGetDeviceQueue(handles.device, 0, 0, &handles.queue);
}

void Application::createBuffers() {
  auto info =
      makeStruct<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = bufferBytes;
  info.usage = usage;
  check(vkCreateBuffer(handles.device, &info, nullptr, &buffer));
  check(vkCreateBuffer(handles.device, &info, nullptr, &alias));

  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(handles.device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties types;
  vkGetPhysicalDeviceMemoryProperties(handles.physicalDevice, &types);
  auto request =
      makeStruct<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  request.allocationSize = needs.size;
  uint32_t &type = request.memoryTypeIndex;
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(types.memoryTypes[type].propertyFlags &
           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++type;
  check(vkAllocateMemory(handles.device, &request, nullptr, &memory));
  check(vkBindBufferMemory(handles.device, buffer, memory, 0));
  check(vkBindBufferMemory(handles.device, alias, memory, 0));

  void *mapping = nullptr;
  check(vkMapMemory(handles.device, memory, 0, bufferBytes, 0, &mapping));
  words = static_cast<uint32_t *>(mapping);
  std::fill_n(words, bufferBytes / 4, 0);
}

Device Application::adopt(PFN_vkGetInstanceProcAddr lookUp) const {
  VyreVulkanDevice vulkan = handles;
  vulkan.getInstanceProcAddr = lookUp;
  return must(makeHandle<Device>(vyreDeviceAdopt, &vulkan, nullptr));
}

VyreVulkanBuffer Application::describe(VkDeviceSize offset,
                                       VkDeviceSize size) const {
  return {sizeof(VyreVulkanBuffer),
          buffer,
          bufferBytes,
          usage,
          offset,
          size,
          memory,
          0};
}
