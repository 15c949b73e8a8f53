//===- Device.cpp - An open device ----------------------------------------===//

#include "Device.h"

#include "DeviceList.h"

using namespace vyre::rt;

constexpr double defaultTimeoutSeconds = 300;

Device::Device(std::unique_ptr<PhysicalDevice> physical, VkDevice handle,
               const DeviceFunctions &vk, bool isOwned,
               const VyreDeviceOptions &options)
    : context(std::move(physical), handle, vk, isOwned),
      timeoutSeconds(options.timeoutSeconds ? options.timeoutSeconds
                                            : defaultTimeoutSeconds),
      pipelines(context, options.cacheDirectory
                             ? options.cacheDirectory
                             : DiskCache::getDefaultFolder()) {}

Status Device::initialize(VkQueue handle) {
  VYRE_TRY(queue.initialize(handle));
  VYRE_TRY(workspace.initialize());
  return timestamps.initialize();
}

StatusOr<std::shared_ptr<Device>>
Device::open(std::string_view selector, const VyreDeviceOptions &options) {
  VYRE_ASSIGN(DeviceList devices, listDevices());
  VYRE_ASSIGN(size_t index, selectDevice(devices, selector));
  std::unique_ptr<PhysicalDevice> physical = std::move(devices[index]);
  VYRE_ASSIGN(VkDevice handle, physical->createDevice());
  DeviceFunctions vk;
  VYRE_TRY(vk.load(physical->instance->vk.vkGetDeviceProcAddr, handle));
  VkQueue queue = VK_NULL_HANDLE;
  vk.vkGetDeviceQueue(handle, physical->queueFamily, 0, &queue);

  auto device = std::make_shared<Device>(std::move(physical), handle, vk,
                                         /*isOwned=*/true, options);
  VYRE_TRY(device->initialize(queue));
  return device;
}

StatusOr<std::shared_ptr<Device>>
Device::adopt(const VyreVulkanDevice &vulkan,
              const VyreDeviceOptions &options) {
  if (!vulkan.getInstanceProcAddr || !vulkan.instance ||
      !vulkan.physicalDevice || !vulkan.device || !vulkan.queue)
    return fail(VYRE_INVALID_ARGUMENT,
                "a handle of the device to adopt is null");
  VYRE_ASSIGN(auto instance,
              Instance::adopt(vulkan.getInstanceProcAddr, vulkan.instance));
  VYRE_ASSIGN(auto physical,
              PhysicalDevice::query(instance, vulkan.physicalDevice,
                                    vulkan.queueFamily));
  physical->info.features &=
      vulkan.enabledFeatures | VYRE_FEATURE_SUBGROUPS | VYRE_FEATURE_FMA;
  if (!vulkan.subgroupSizeControl) {
    SubgroupControl disabled = physical->subgroups;
    disabled.canRequireFull = disabled.canPin = false;
    physical->setSubgroupControl(disabled);
  }
  DeviceFunctions vk;
  VYRE_TRY(vk.load(instance->vk.vkGetDeviceProcAddr, vulkan.device));

  auto device = std::make_shared<Device>(std::move(physical), vulkan.device, vk,
                                         /*isOwned=*/false, options);
  VYRE_TRY(device->initialize(vulkan.queue));
  return device;
}

Status Device::checkBufferSize(uint64_t count, uint32_t elementSize,
                               std::string_view what) const {
  const VyreDeviceInfo &info = getInfo();
  if (count <= info.maxBufferBytes / elementSize)
    return {};
  std::string size =
      elementSize == 1 ? concat(count) : concat(count, " x ", elementSize);
  return fail(VYRE_LIMIT_EXCEEDED, what, " needs ", size,
              " bytes, and the limit on ", info.name, " is ",
              info.maxBufferBytes);
}

VyreVulkanDevice Device::getHandles() const {
  const PhysicalDevice &physical = *context.physical;
  return {sizeof(VyreVulkanDevice),
          physical.instance->lookUp,
          physical.instance->handle,
          physical.handle,
          context.device,
          queue.getHandle(),
          physical.queueFamily,
          physical.info.features,
          physical.subgroups.canRequireFull};
}

StatusOr<Device::Lock> Device::acquire() {
  Lock lock(mutex);
  VYRE_TRY(context.checkUsable());
  return lock;
}

void Device::trim() {
  pipelines.trim();
  Lock lock(mutex);
  workspace.scratch.trim();
}
