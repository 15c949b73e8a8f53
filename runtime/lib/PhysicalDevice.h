//===- PhysicalDevice.h - What a device offers ------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_PHYSICALDEVICE_H
#define VYRE_RUNTIME_LIB_PHYSICALDEVICE_H

#include "Instance.h"
#include "Quirks.h"

#include <set>

namespace vyre::rt {

/// What VK_EXT_subgroup_size_control allows. All zero without it.
struct SubgroupControl {
  bool canRequireFull = false;
  /// The size varies, and a compute pipeline may fix it within these bounds.
  bool canPin = false;
  uint32_t minSize = 0;
  uint32_t maxSize = 0;
  uint32_t maxPinnedSubgroups = 0;
};

/// The properties that decide whether a kernel can run.
struct Capabilities {
  bool has(format::Quirk quirk) const {
    return drivers.contains(format::getInfo(quirk).driver);
  }
  /// Also sets the sizes in `info`, given its `subgroupSize`.
  void setSubgroupControl(const SubgroupControl &control);

  VyreDeviceInfo info{};
  VkPhysicalDeviceLimits limits{};
  SubgroupControl subgroups;
  std::set<format::Driver> drivers;
};

class PhysicalDevice : public Capabilities {
public:
  /// Fails if the device lacks Vulkan 1.1 or a compute queue. Without a
  /// `queueFamily`, takes the first that can compute.
  static StatusOr<std::unique_ptr<PhysicalDevice>>
  query(std::shared_ptr<Instance> instance, VkPhysicalDevice handle,
        std::optional<uint32_t> queueFamily = std::nullopt);

  PhysicalDevice() = default;
  PhysicalDevice(const PhysicalDevice &) = delete;

  /// Makes a logical device with all of `info.features`, and a queue of each of
  /// the two families.
  StatusOr<VkDevice> createDevice() const;

  struct Budget {
    /// What the process can expect to be given, and what it has.
    uint64_t limit, usage;
  };
  Budget getBudget(uint32_t heap) const;

  /// The host reads uncached memory many times more slowly.
  static constexpr VkMemoryPropertyFlags fastForHost =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
      VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

  std::shared_ptr<Instance> instance;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceMemoryProperties memory{};
  bool reportsBudget = false;
  uint32_t queueFamily = 0;
  /// That of the copy engines, which work beside the rest of the device.
  std::optional<uint32_t> transferFamily;
  uint32_t timestampBits = 0;
  /// Differs between devices and drivers that cannot share compiled pipelines.
  std::string cacheIdentity;

private:
  Status queryExtensions();
  Status queryQueue(std::optional<uint32_t> family);
  void queryProperties();
  void queryFeatures();
  void queryMemory();
  bool hasExtension(std::string_view extension) const;

  std::vector<VkExtensionProperties> extensions;
  /// The features of the float types that have the float controls they need.
  uint32_t controlledFloats = 0;
  /// What `info` points to.
  std::string name, driver;
};

/// The entries of the table of quirks that a device matches.
std::set<format::Driver> identifyDriver(VkDriverId id, std::string_view name,
                                        std::string_view driverInfo,
                                        uint32_t subgroupSize);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_PHYSICALDEVICE_H
