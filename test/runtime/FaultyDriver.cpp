//===- FaultyDriver.cpp - A driver that fails on demand -------------------===//

#include "FaultyDriver.h"
#include "Handles.h"

using namespace vyre;
using namespace vyre::test;

Faults test::faults;
/// The runtime calls the driver from several threads.
static std::mutex faultsMutex;
static uint64_t pretendedBudget;

static bool isWait(std::string_view function) {
  return function == "vkWaitForFences" || function == "vkGetFenceStatus";
}

static bool canReport(std::string_view function, VkResult result) {
  if (result == VK_TIMEOUT)
    return isWait(function);
  return result != VK_ERROR_DEVICE_LOST || isWait(function) ||
         function == "vkQueueSubmit" || function == "vkGetQueryPoolResults" ||
         function == "vkCreateDevice";
}

static VkResult takeFault(std::string_view function) {
  if (faults.soundCalls) {
    --faults.soundCalls;
    return VK_SUCCESS;
  }
  if (!faults.failures || !canReport(function, faults.result) ||
      (!faults.onlyIn.empty() && function != faults.onlyIn))
    return VK_SUCCESS;
  --faults.failures;
  faults.failed = function;
  return faults.result == VK_TIMEOUT && function == "vkGetFenceStatus"
             ? VK_NOT_READY
             : faults.result;
}

static void countObjects(std::string_view function) {
  faults.allocations += function == "vkAllocateMemory";
  faults.recordings += function == "vkBeginCommandBuffer";
  faults.submissions += function == "vkQueueSubmit";
  faults.copies += function == "vkCmdCopyBuffer";
  faults.frees += function == "vkFreeMemory";
  faults.liveObjects +=
      function.starts_with("vkCreate") || function == "vkAllocateMemory";
  faults.liveObjects -=
      function.starts_with("vkDestroy") || function == "vkFreeMemory";
}

static VkDevice latestDevice;

namespace {
/// Stands in for one function. `Tag` tells apart those of one type.
template <typename Tag, typename Function>
struct Wrapper;

template <typename Tag, typename Result, typename... Arguments>
struct Wrapper<Tag, Result (*)(Arguments...)> {
  static Result call(Arguments... arguments) {
    std::unique_lock lock(faultsMutex);
    if constexpr (std::is_same_v<Result, VkResult>) {
      if (VkResult fault = takeFault(name)) {
        // The work has in truth ended, as it has on a device that is lost.
        if (latestDevice)
          vkDeviceWaitIdle(latestDevice);
        return fault;
      }
    }
    countObjects(name);
    if constexpr (std::is_same_v<decltype(real), PFN_vkAllocateMemory>)
      faults.allocatedBytes +=
          std::get<1>(std::tuple(arguments...))->allocationSize;
    // No other thread may use the queue while the device is awaited above.
    if (name != "vkQueueSubmit")
      lock.unlock();
    return real(arguments...);
  }

  static PFN_vkVoidFunction wrap(const char *function, PFN_vkVoidFunction its) {
    name = function;
    real = reinterpret_cast<decltype(real)>(its);
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }

  static inline std::string_view name;
  static inline Result (*real)(Arguments...);
};
} // namespace

#define VYRE_WRAP(function)                                                    \
  if (name == std::string_view(#function))                                     \
    return Wrapper<struct function##Tag, PFN_##function>::wrap(#function, real);

static PFN_vkVoidFunction lookUpForDevice(VkDevice device, const char *name) {
  latestDevice = device;
  PFN_vkVoidFunction real = vkGetDeviceProcAddr(device, name);
  VYRE_DEVICE_FUNCTIONS(VYRE_WRAP)
  return real;
}

PFN_vkVoidFunction test::lookUpFaulty(VkInstance instance, const char *name) {
  latestDevice = VK_NULL_HANDLE;
  if (name == std::string_view("vkGetDeviceProcAddr"))
    return reinterpret_cast<PFN_vkVoidFunction>(lookUpForDevice);
  PFN_vkVoidFunction real = vkGetInstanceProcAddr(instance, name);
  VYRE_INSTANCE_FUNCTIONS(VYRE_WRAP)
  return real;
}

Device test::openFaulty(const Application &app, const Disguise &disguise) {
  const VyreVulkanDevice &handles = app.handles;
  auto instance = must(rt::Instance::adopt(lookUpFaulty, handles.instance));
  auto physical = must(rt::PhysicalDevice::query(
      instance, handles.physicalDevice, handles.queueFamily));
  physical->info.features &= VYRE_FEATURE_SUBGROUPS | VYRE_FEATURE_FMA;
  physical->info.hasUnifiedMemory &= disguise.hasUnifiedMemory;
  physical->limits.maxMemoryAllocationCount = disguise.maxAllocations;
  if ((pretendedBudget = disguise.budget)) {
    physical->reportsBudget = true;
    instance->vk.vkGetPhysicalDeviceMemoryProperties2 =
        [](VkPhysicalDevice, VkPhysicalDeviceMemoryProperties2 *all) {
          std::ranges::fill(
              static_cast<VkPhysicalDeviceMemoryBudgetPropertiesEXT *>(
                  all->pNext)
                  ->heapBudget,
              pretendedBudget);
        };
  }
  DeviceOptions options;
  options.cacheDirectory = "";
  rt::DeviceFunctions vk;
  EXPECT_TRUE(vk.load(instance->vk.vkGetDeviceProcAddr, handles.device).ok());
  return Device(new VyreDevice{std::make_shared<rt::Device>(
      std::move(physical), handles.device, handles.queue, vk,
      /*isOwned=*/false, options)});
}
