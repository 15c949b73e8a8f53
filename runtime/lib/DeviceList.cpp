//===- DeviceList.cpp - Finding and choosing a device ---------------------===//

#include "DeviceList.h"

#include <cctype>
#include <charconv>
#include <cstdlib>

using namespace vyre;
using namespace vyre::rt;

/// The variable, if any, by which the user has chosen the drivers.
static const char *getDriverOverride() {
  for (const char *name : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"})
    if (const char *value = std::getenv(name); value && *value)
      return name;
  return nullptr;
}

static bool isSwiftShader(const std::unique_ptr<PhysicalDevice> &device) {
  return device->drivers.contains(vyre::format::Driver::SwiftShader);
}

/// Appends the instance's usable devices, and returns why any were left out.
static Status addDevices(StatusOr<std::shared_ptr<Instance>> instance,
                         DeviceList &devices) {
  if (!instance.ok())
    return instance.getStatus();
  VYRE_ASSIGN(auto handles, (*instance)->getPhysicalDevices());
  Status problem;
  for (VkPhysicalDevice handle : handles) {
    auto device = PhysicalDevice::query(*instance, handle);
    if (device.ok())
      devices.push_back(std::move(*device));
    else
      problem = device.getStatus();
  }
  return problem;
}

StatusOr<DeviceList> rt::listDevices() {
  DeviceList devices;
  std::string causes;
  auto note = [&](const Status &status) {
    if (!status.ok())
      causes += "; " + status.getMessage();
  };
  note(addDevices(Instance::createFromLoader(), devices));
  if (const char *variable = getDriverOverride())
    causes += concat("; check ", variable);
  else if (std::ranges::none_of(devices, isSwiftShader))
    note(addDevices(Instance::createFromSwiftShader(), devices));
  if (devices.empty())
    return fail(VYRE_NOT_FOUND, "no Vulkan device was found", causes);
  return devices;
}

/// Higher is better.
static int rank(const std::unique_ptr<PhysicalDevice> &device) {
  switch (device->info.kind) {
  case VYRE_DEVICE_DISCRETE_GPU:
    return 6;
  case VYRE_DEVICE_INTEGRATED_GPU:
    return 5;
  case VYRE_DEVICE_VIRTUAL_GPU:
    return 4;
  case VYRE_DEVICE_OTHER:
    return 3;
  case VYRE_DEVICE_CPU:
    break;
  }
  if (device->info.cutsLoops)
    return 0;
  return isSwiftShader(device) ? 1 : 2;
}

static bool containsInAnyCase(std::string_view text, std::string_view part) {
  auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return part.empty() || !std::ranges::search(text, part, same).empty();
}

StatusOr<size_t> rt::selectDevice(const DeviceList &devices,
                                  std::string_view selector) {
  size_t index = 0;
  const char *end = selector.data() + selector.size();
  auto [stop, error] = std::from_chars(selector.data(), end, index);
  bool isIndex = error == std::errc() && stop == end;

  std::optional<size_t> best;
  std::string choices;
  for (size_t i = 0; i < devices.size(); ++i) {
    const char *name = devices[i]->info.name;
    bool matches = isIndex ? i == index : containsInAnyCase(name, selector);
    if (matches && (!best || rank(devices[i]) > rank(devices[*best])))
      best = i;
    choices += concat(i ? ", " : "", i, ": ", name);
  }
  if (!best)
    return fail(VYRE_NOT_FOUND, "no device matches '", selector,
                "'; the devices are ", choices);
  return *best;
}
