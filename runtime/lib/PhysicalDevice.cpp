//===- PhysicalDevice.cpp - What a device offers --------------------------===//
//
// Everything past Vulkan 1.1 is reached through its extension, which later
// versions still list, so there is one path for all drivers.
//
//===----------------------------------------------------------------------===//

#include "PhysicalDevice.h"

#include "CooperativeMatrix.h"
#include "Format.h"

#include <charconv>

using namespace vyre;
using namespace vyre::rt;

namespace {
/// The feature structs that the runtime queries and enables.
struct Features {
  VkPhysicalDeviceFeatures2 core = makeStruct<VkPhysicalDeviceFeatures2>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  VkPhysicalDevice16BitStorageFeatures storage16 =
      makeStruct<VkPhysicalDevice16BitStorageFeatures>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES);
  VkPhysicalDevice8BitStorageFeatures storage8 =
      makeStruct<VkPhysicalDevice8BitStorageFeatures>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES);
  VkPhysicalDeviceShaderFloat16Int8Features narrow =
      makeStruct<VkPhysicalDeviceShaderFloat16Int8Features>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
  VkPhysicalDeviceShaderAtomicInt64Features atomics =
      makeStruct<VkPhysicalDeviceShaderAtomicInt64Features>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics =
      makeStruct<VkPhysicalDeviceShaderAtomicFloatFeaturesEXT>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
  VkPhysicalDeviceSubgroupSizeControlFeatures sizeControl =
      makeStruct<VkPhysicalDeviceSubgroupSizeControlFeatures>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES);
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniformFlow =
      makeStruct<VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR);
  VkPhysicalDeviceVulkanMemoryModelFeatures memoryModel =
      makeStruct<VkPhysicalDeviceVulkanMemoryModelFeatures>(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES);
  matrices::Features matrices;
};
} // namespace

void Capabilities::setSubgroupControl(const SubgroupControl &control) {
  subgroups = control;
  // A driver may run fewer lanes than it reports, unless it has no other size
  // or is asked for full subgroups.
  bool runsReportedSize =
      control.minSize <= info.subgroupSize &&
      info.subgroupSize <= control.maxSize &&
      (control.minSize == control.maxSize || control.canRequireFull);
  uint32_t only = runsReportedSize ? info.subgroupSize : 0;
  info.minSubgroupSize = control.canPin ? control.minSize : only;
  info.maxSubgroupSize = control.canPin ? control.maxSize : only;
}

std::set<format::Driver> rt::identifyDriver(VkDriverId id,
                                            std::string_view name,
                                            std::string_view driverInfo,
                                            uint32_t subgroupSize) {
  using enum format::Driver;
  if (id == VK_DRIVER_ID_GOOGLE_SWIFTSHADER)
    return {SwiftShader};
  if (id == VK_DRIVER_ID_NVIDIA_PROPRIETARY)
    return {Nvidia};
  // Old releases have no id, and a made-up driverVersion.
  if (!name.starts_with("llvmpipe"))
    return {};
  constexpr std::string_view prefix = "Mesa ";
  unsigned major = 0;
  if (driverInfo.starts_with(prefix))
    std::from_chars(driverInfo.data() + prefix.size(),
                    driverInfo.data() + driverInfo.size(), major);
  std::set drivers = {Lavapipe};
  if (major < 26)
    drivers.insert(OldLavapipe);
  if (subgroupSize > 8)
    drivers.insert(WideLavapipe);
  return drivers;
}

StatusOr<std::unique_ptr<PhysicalDevice>>
PhysicalDevice::query(std::shared_ptr<Instance> instance,
                      VkPhysicalDevice handle,
                      std::optional<uint32_t> queueFamily) {
  VkPhysicalDeviceProperties properties;
  instance->vk.vkGetPhysicalDeviceProperties(handle, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_1)
    return fail(VYRE_UNSUPPORTED, properties.deviceName, " lacks Vulkan 1.1");

  auto device = std::make_unique<PhysicalDevice>();
  device->instance = std::move(instance);
  device->handle = handle;
  VYRE_TRY(device->queryExtensions());
  device->queryProperties();
  device->queryFeatures();
  device->queryMemory();
  VYRE_TRY(device->queryQueue(queueFamily));
  return device;
}

Status PhysicalDevice::queryExtensions() {
  auto enumerate = instance->vk.vkEnumerateDeviceExtensionProperties;
  uint32_t count = 0;
  VYRE_TRY(
      checkVk(enumerate(handle, nullptr, &count, nullptr), "list extensions"));
  extensions.resize(count);
  return checkVk(enumerate(handle, nullptr, &count, extensions.data()),
                 "list extensions");
}

bool PhysicalDevice::hasExtension(std::string_view extension) const {
  return std::ranges::any_of(extensions, [&](const auto &candidate) {
    return extension == candidate.extensionName;
  });
}

Status PhysicalDevice::queryQueue(std::optional<uint32_t> family) {
  auto enumerate = instance->vk.vkGetPhysicalDeviceQueueFamilyProperties;
  uint32_t count = 0;
  enumerate(handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  enumerate(handle, &count, families.data());
  // An application's device has only the queue that it lends.
  for (uint32_t i = 0; i < count && !family && !transferFamily; ++i)
    if ((families[i].queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT) ==
        VK_QUEUE_TRANSFER_BIT)
      transferFamily = i;
  for (uint32_t i = 0; i < count; ++i) {
    if (family.value_or(i) != i ||
        !(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT))
      continue;
    queueFamily = i;
    timestampBits = families[i].timestampValidBits;
    info.hasTimestamps = timestampBits != 0;
    return {};
  }
  if (family)
    return fail(VYRE_INVALID_ARGUMENT, name, " has no compute queue family ",
                *family);
  return fail(VYRE_UNSUPPORTED, name, " has no compute queue");
}

void PhysicalDevice::queryProperties() {
  auto all = makeStruct<VkPhysicalDeviceProperties2>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  auto subgroup = makeStruct<VkPhysicalDeviceSubgroupProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  auto allocation = makeStruct<VkPhysicalDeviceMaintenance3Properties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
  auto about = makeStruct<VkPhysicalDeviceDriverProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  auto floats = makeStruct<VkPhysicalDeviceFloatControlsProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  auto sizes = makeStruct<VkPhysicalDeviceSubgroupSizeControlProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
  chain(all, subgroup);
  chain(all, allocation);
  if (hasExtension(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
    chain(all, about);
  if (hasExtension(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME))
    chain(all, floats);
  if (hasExtension(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
    chain(all, sizes);
  instance->vk.vkGetPhysicalDeviceProperties2(handle, &all);
  const VkPhysicalDeviceProperties &core = all.properties;

  name = core.deviceName;
  driver =
      concat(about.driverName, *about.driverInfo ? " " : "", about.driverInfo);
  drivers = identifyDriver(about.driverID, name, about.driverInfo,
                           subgroup.subgroupSize);
  cacheIdentity = concat(core.vendorID, ' ', core.deviceID, ' ',
                         core.driverVersion, ' ', driver);
  cacheIdentity.append(std::begin(core.pipelineCacheUUID),
                       std::end(core.pipelineCacheUUID));
  info.name = name.c_str();
  info.driver = driver.c_str();
  info.kind = core.deviceType <= VK_PHYSICAL_DEVICE_TYPE_CPU
                  ? static_cast<VyreDeviceKind>(core.deviceType)
                  : VYRE_DEVICE_OTHER;
  info.cutsLoops = has(format::Quirk::CutsLoops);

  limits = core.limits;
  info.subgroupSize = subgroup.subgroupSize;
  info.maxInvocations = limits.maxComputeWorkGroupInvocations;
  info.maxSharedBytes = limits.maxComputeSharedMemorySize;
  info.maxStorageBuffers = std::min(limits.maxPerStageDescriptorStorageBuffers,
                                    limits.maxDescriptorSetStorageBuffers);
  info.maxUniformBuffers = std::min(limits.maxPerStageDescriptorUniformBuffers,
                                    limits.maxDescriptorSetUniformBuffers);
  info.maxPushConstantBytes = limits.maxPushConstantsSize;
  // A driver may ask for a little more memory than a buffer's size.
  constexpr uint64_t allocationSlack = 4096;
  // Rounded down, because the padding is part of the range that is bound.
  info.maxBufferBytes =
      std::min<uint64_t>(
          {format::maxBufferBytes, limits.maxStorageBufferRange,
           allocation.maxMemoryAllocationSize - allocationSlack}) /
      format::bufferPadding * format::bufferPadding;
  info.bufferAlignment = std::max<uint64_t>(
      {format::bufferPadding, limits.minStorageBufferOffsetAlignment,
       limits.minUniformBufferOffsetAlignment});

  constexpr VkSubgroupFeatureFlags operations =
      VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
      VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
  if ((subgroup.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
      (subgroup.supportedOperations & operations) == operations)
    info.features |= VYRE_FEATURE_SUBGROUPS;
  if (floats.shaderRoundingModeRTEFloat32 &&
      floats.shaderSignedZeroInfNanPreserveFloat32)
    info.features |= VYRE_FEATURE_FLOAT_CONTROLS;
  // The subnormals of f16 must be kept whatever becomes of those of f32.
  if (floats.shaderRoundingModeRTEFloat16 &&
      floats.shaderSignedZeroInfNanPreserveFloat16 &&
      floats.shaderDenormPreserveFloat16 &&
      floats.denormBehaviorIndependence !=
          VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE)
    controlledFloats |= VYRE_FEATURE_FLOAT16;
  if (floats.shaderRoundingModeRTEFloat64 &&
      floats.shaderSignedZeroInfNanPreserveFloat64)
    controlledFloats |= VYRE_FEATURE_FLOAT64;
  if (has(format::Quirk::FusesMultiplyAdd))
    info.features |= VYRE_FEATURE_FMA;

  subgroups.canPin =
      sizes.minSubgroupSize != sizes.maxSubgroupSize &&
      (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT);
  subgroups.minSize = sizes.minSubgroupSize;
  subgroups.maxSize = sizes.maxSubgroupSize;
  subgroups.maxPinnedSubgroups = sizes.maxComputeWorkgroupSubgroups;
}

void PhysicalDevice::queryFeatures() {
  Features offered;
  chain(offered.core, offered.storage16);
  if (hasExtension(VK_KHR_8BIT_STORAGE_EXTENSION_NAME))
    chain(offered.core, offered.storage8);
  if (hasExtension(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME))
    chain(offered.core, offered.narrow);
  if (hasExtension(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME))
    chain(offered.core, offered.atomics);
  if (hasExtension(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME))
    chain(offered.core, offered.floatAtomics);
  if (hasExtension(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
    chain(offered.core, offered.sizeControl);
  if (hasExtension(VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME))
    chain(offered.core, offered.uniformFlow);
  if (hasExtension(matrices::extensionName) &&
      hasExtension(VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME) &&
      matrices::hasNeededProducts(*instance, handle)) {
    chain(offered.core, offered.memoryModel);
    chain(offered.core, offered.matrices);
  }
  instance->vk.vkGetPhysicalDeviceFeatures2(handle, &offered.core);

  subgroups.canRequireFull = offered.sizeControl.computeFullSubgroups;
  subgroups.canPin =
      subgroups.canPin && offered.sizeControl.subgroupSizeControl;
  setSubgroupControl(subgroups);
  if (offered.uniformFlow.shaderSubgroupUniformControlFlow)
    info.features |= VYRE_FEATURE_UNIFORM_CONTROL_FLOW;
  if (offered.floatAtomics.shaderBufferFloat32AtomicAdd)
    info.features |= VYRE_FEATURE_FLOAT32_ATOMIC_ADD;
  if (has(format::Quirk::CrashesOnMixedWidths))
    return;
  if (offered.core.features.shaderInt64)
    info.features |= VYRE_FEATURE_INT64;
  if (offered.core.features.shaderInt64 &&
      offered.atomics.shaderBufferInt64Atomics &&
      offered.atomics.shaderSharedInt64Atomics)
    info.features |= VYRE_FEATURE_INT64_ATOMICS;
  if (offered.narrow.shaderInt8 && offered.storage8.storageBuffer8BitAccess)
    info.features |= VYRE_FEATURE_INT8;
  if (offered.core.features.shaderInt16 &&
      offered.storage16.storageBuffer16BitAccess)
    info.features |= VYRE_FEATURE_INT16;

  // Kernels reach a float's bits through the integer of its width.
  if (!(info.features & VYRE_FEATURE_FLOAT_CONTROLS))
    return;
  if (offered.narrow.shaderFloat16 && (info.features & VYRE_FEATURE_INT16))
    info.features |= controlledFloats & VYRE_FEATURE_FLOAT16;
  if (offered.core.features.shaderFloat64 &&
      (info.features & VYRE_FEATURE_INT64))
    info.features |= controlledFloats & VYRE_FEATURE_FLOAT64;
  if (offered.floatAtomics.shaderBufferFloat64AtomicAdd &&
      (info.features & VYRE_FEATURE_FLOAT64))
    info.features |= VYRE_FEATURE_FLOAT64_ATOMIC_ADD;
  // With that model enabled, every kernel's atomics need its device scope.
  constexpr uint32_t warpSize = 32;
  if (offered.matrices.cooperativeMatrix &&
      offered.memoryModel.vulkanMemoryModelDeviceScope &&
      (info.features & VYRE_FEATURE_FLOAT16) &&
      info.minSubgroupSize <= warpSize && warpSize <= info.maxSubgroupSize)
    info.features |= VYRE_FEATURE_MATRICES;
}

void PhysicalDevice::queryMemory() {
  instance->vk.vkGetPhysicalDeviceMemoryProperties(handle, &memory);
  for (const VkMemoryHeap &heap :
       std::span(memory.memoryHeaps, memory.memoryHeapCount))
    if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
      info.memoryBytes = std::max(info.memoryBytes, heap.size);
  reportsBudget = hasExtension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  constexpr VkMemoryPropertyFlags unified =
      fastForHost | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  if (info.kind == VYRE_DEVICE_INTEGRATED_GPU || info.kind == VYRE_DEVICE_CPU)
    for (const VkMemoryType &type :
         std::span(memory.memoryTypes, memory.memoryTypeCount))
      info.hasUnifiedMemory |= (type.propertyFlags & unified) == unified;
}

PhysicalDevice::Budget PhysicalDevice::getBudget(uint32_t heap) const {
  if (!reportsBudget)
    return {memory.memoryHeaps[heap].size, 0};
  auto all = makeStruct<VkPhysicalDeviceMemoryProperties2>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2);
  auto budget = makeStruct<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
  chain(all, budget);
  instance->vk.vkGetPhysicalDeviceMemoryProperties2(handle, &all);
  return {budget.heapBudget[heap], budget.heapUsage[heap]};
}

StatusOr<VkDevice> PhysicalDevice::createDevice() const {
  Features wanted;
  std::vector<const char *> names;
  wanted.core.features.robustBufferAccess = has(format::Quirk::LoadsPastGuards);
  if (info.features & VYRE_FEATURE_INT64)
    wanted.core.features.shaderInt64 = VK_TRUE;
  if (info.features & VYRE_FEATURE_INT64_ATOMICS) {
    wanted.atomics.shaderBufferInt64Atomics = VK_TRUE;
    wanted.atomics.shaderSharedInt64Atomics = VK_TRUE;
    chain(wanted.core, wanted.atomics);
    names.push_back(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME);
  }
  if (info.features & (VYRE_FEATURE_INT8 | VYRE_FEATURE_FLOAT16)) {
    wanted.narrow.shaderInt8 = bool(info.features & VYRE_FEATURE_INT8);
    wanted.narrow.shaderFloat16 = bool(info.features & VYRE_FEATURE_FLOAT16);
    chain(wanted.core, wanted.narrow);
    names.push_back(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME);
  }
  if (info.features & VYRE_FEATURE_INT8) {
    wanted.storage8.storageBuffer8BitAccess = VK_TRUE;
    chain(wanted.core, wanted.storage8);
    names.push_back(VK_KHR_8BIT_STORAGE_EXTENSION_NAME);
  }
  if (info.features & VYRE_FEATURE_FLOAT64)
    wanted.core.features.shaderFloat64 = VK_TRUE;
  if (info.features &
      (VYRE_FEATURE_FLOAT32_ATOMIC_ADD | VYRE_FEATURE_FLOAT64_ATOMIC_ADD)) {
    wanted.floatAtomics.shaderBufferFloat32AtomicAdd =
        bool(info.features & VYRE_FEATURE_FLOAT32_ATOMIC_ADD);
    wanted.floatAtomics.shaderBufferFloat64AtomicAdd =
        bool(info.features & VYRE_FEATURE_FLOAT64_ATOMIC_ADD);
    chain(wanted.core, wanted.floatAtomics);
    names.push_back(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  }
  if (info.features & VYRE_FEATURE_INT16) {
    wanted.core.features.shaderInt16 = VK_TRUE;
    wanted.storage16.storageBuffer16BitAccess = VK_TRUE;
    chain(wanted.core, wanted.storage16);
  }
  if (info.features & VYRE_FEATURE_FLOAT_CONTROLS)
    names.push_back(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME);
  if (info.features & VYRE_FEATURE_UNIFORM_CONTROL_FLOW) {
    wanted.uniformFlow.shaderSubgroupUniformControlFlow = VK_TRUE;
    chain(wanted.core, wanted.uniformFlow);
    names.push_back(VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME);
  }
  if (info.features & VYRE_FEATURE_MATRICES) {
    wanted.memoryModel.vulkanMemoryModel = VK_TRUE;
    wanted.memoryModel.vulkanMemoryModelDeviceScope = VK_TRUE;
    wanted.matrices.cooperativeMatrix = VK_TRUE;
    chain(wanted.core, wanted.memoryModel);
    chain(wanted.core, wanted.matrices);
    names.insert(names.end(), {VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME,
                               matrices::extensionName});
  }
  if (subgroups.canRequireFull || subgroups.canPin) {
    wanted.sizeControl.computeFullSubgroups = subgroups.canRequireFull;
    wanted.sizeControl.subgroupSizeControl = subgroups.canPin;
    chain(wanted.core, wanted.sizeControl);
    names.push_back(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
  }

  float priority = 1;
  auto queue = makeStruct<VkDeviceQueueCreateInfo>(
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = queueFamily;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  std::vector queues(transferFamily ? 2 : 1, queue);
  queues.back().queueFamilyIndex = transferFamily.value_or(queueFamily);
  auto create =
      makeStruct<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  create.pNext = &wanted.core;
  create.queueCreateInfoCount = queues.size();
  create.pQueueCreateInfos = queues.data();
  create.enabledExtensionCount = names.size();
  create.ppEnabledExtensionNames = names.data();

  VkDevice device = VK_NULL_HANDLE;
  VYRE_TRY(
      checkVk(instance->vk.vkCreateDevice(handle, &create, nullptr, &device),
              "open " + name));
  return device;
}
