//===- DeviceList.h - Finding and choosing a device -------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_DEVICELIST_H
#define VYRE_RUNTIME_LIB_DEVICELIST_H

#include "PhysicalDevice.h"

namespace vyre::rt {

using DeviceList = std::vector<std::unique_ptr<PhysicalDevice>>;

/// The loader's usable devices, followed by our own SwiftShader unless the
/// environment names the drivers. Never empty.
StatusOr<DeviceList> listDevices();

/// The device whose index is `selector`, or else the best whose name holds it.
StatusOr<size_t> selectDevice(const DeviceList &devices,
                              std::string_view selector);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_DEVICELIST_H
