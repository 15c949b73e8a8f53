//===- Vulkan.cpp - Vulkan's entry points and results ---------------------===//

#include "Vulkan.h"

using namespace vyre::rt;

#define VYRE_LOAD_FUNCTION(name)                                               \
  name = reinterpret_cast<PFN_##name>(lookUp(handle, #name));                  \
  if (!name)                                                                   \
    return missing(#name);

static Status missing(const char *name) {
  return fail(VYRE_UNSUPPORTED, "the driver lacks ", name,
              "; vyre needs Vulkan 1.1");
}

Status InstanceFunctions::load(PFN_vkGetInstanceProcAddr lookUp,
                               VkInstance handle) {
  VYRE_INSTANCE_FUNCTIONS(VYRE_LOAD_FUNCTION)
  return {};
}

Status DeviceFunctions::load(PFN_vkGetDeviceProcAddr lookUp, VkDevice handle) {
  VYRE_DEVICE_FUNCTIONS(VYRE_LOAD_FUNCTION)
  return {};
}

Status vyre::rt::checkVk(VkResult result, std::string_view action) {
  auto because = [&](VyreStatus code, const char *cause) {
    return fail(code, "cannot ", action, ": ", cause, " (VkResult ", result,
                ")");
  };
  switch (result) {
  case VK_SUCCESS:
    return {};
  case VK_ERROR_OUT_OF_HOST_MEMORY:
    return because(VYRE_OUT_OF_MEMORY, "the host is out of memory");
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
  case VK_ERROR_OUT_OF_POOL_MEMORY:
  case VK_ERROR_FRAGMENTED_POOL:
  case VK_ERROR_MEMORY_MAP_FAILED:
    return because(VYRE_OUT_OF_MEMORY, "the device is out of memory");
  case VK_ERROR_TOO_MANY_OBJECTS:
    return because(VYRE_OUT_OF_MEMORY, "the device has too many allocations");
  case VK_ERROR_DEVICE_LOST:
    return because(VYRE_DEVICE_LOST,
                   "the device was lost, through a fault or the system's limit "
                   "on how long a kernel may run");
  case VK_ERROR_INCOMPATIBLE_DRIVER:
    return because(VYRE_NOT_FOUND, "no driver is installed");
  case VK_ERROR_LAYER_NOT_PRESENT:
    return because(VYRE_DRIVER_ERROR, "a requested layer is not installed");
  case VK_ERROR_EXTENSION_NOT_PRESENT:
  case VK_ERROR_FEATURE_NOT_PRESENT:
    return because(VYRE_UNSUPPORTED, "the driver lacks a feature");
  case VK_ERROR_INITIALIZATION_FAILED:
    return because(VYRE_DRIVER_ERROR, "the driver failed to initialise");
  default:
    return because(VYRE_DRIVER_ERROR, "the driver failed");
  }
}
