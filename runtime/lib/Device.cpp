//===- Device.cpp - An open device ----------------------------------------===//

#include "Device.h"

#include "DeviceList.h"

using namespace vyre::rt;

constexpr double defaultTimeoutSeconds = 300;

Device::Device(std::unique_ptr<PhysicalDevice> physical, VkDevice handle,
               VkQueue mainQueue, const DeviceFunctions &vk, bool isOwned,
               const VyreDeviceOptions &options)
    : context(std::move(physical), handle, vk, isOwned),
      timeoutSeconds(options.timeoutSeconds ? options.timeoutSeconds
                                            : defaultTimeoutSeconds),
      pipelines(context, options.cacheDirectory
                             ? options.cacheDirectory
                             : DiskCache::getDefaultFolder()),
      queue(context, mainQueue, context.physical->queueFamily, timeoutSeconds) {
  if (std::optional<uint32_t> family = context.physical->transferFamily) {
    VkQueue second = VK_NULL_HANDLE;
    vk.vkGetDeviceQueue(handle, *family, 0, &second);
    transfers.emplace(context, second, *family, timeoutSeconds);
  }
}

Device::~Device() {
  // Their work holds memory, which must go before its pool does.
  queue.close();
  transfers.reset();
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
  return std::make_shared<Device>(std::move(physical), handle, queue, vk,
                                  /*isOwned=*/true, options);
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

  auto device = std::make_shared<Device>(std::move(physical), vulkan.device,
                                         vulkan.queue, vk,
                                         /*isOwned=*/false, options);
  VYRE_TRY(device->queue.share());
  return device;
}

Status Device::checkBufferSize(uint64_t count, uint32_t elementSize,
                               std::string_view what) const {
  const VyreDeviceInfo &info = getInfo();
  if (fitsBuffer(count, elementSize))
    return {};
  std::string size =
      elementSize == 1 ? concat(count) : concat(count, " x ", elementSize);
  return fail(VYRE_LIMIT_EXCEEDED, what, " needs ", size,
              " bytes, and the limit on ", info.name, " is ",
              info.maxBufferBytes);
}

StatusOr<VyreVulkanDevice> Device::getHandles() {
  VYRE_TRY(queue.share());
  const PhysicalDevice &physical = *context.physical;
  return VyreVulkanDevice{sizeof(VyreVulkanDevice),
                          physical.instance->lookUp,
                          physical.instance->handle,
                          physical.handle,
                          context.device,
                          queue.handle,
                          physical.queueFamily,
                          physical.info.features,
                          physical.subgroups.canRequireFull};
}

Status Device::await(Serial serial) {
  if (queue.isShared()) {
    VYRE_ASSIGN(serial, queue.append({Commands(), Work::Start::Now}));
  }
  return queue.wait(serial);
}

void Device::noteFailure(const Status &status) {
  std::lock_guard lock(mutex);
  if (firstFailure.ok())
    firstFailure = status;
}

Status Device::finish() {
  VYRE_TRY(context.checkUsable());
  VYRE_TRY(queue.finish());
  std::lock_guard lock(mutex);
  return std::exchange(firstFailure, {});
}

void Device::trim() {
  // After a failure, there is only less to free.
  (void)queue.finish();
  pipelines.trim();
  memory.trim();
}
