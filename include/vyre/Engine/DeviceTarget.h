//===- DeviceTarget.h - The target for the device in hand -------*- C++ -*-===//

#ifndef VYRE_ENGINE_DEVICETARGET_H
#define VYRE_ENGINE_DEVICETARGET_H

#include "vyre/Dialect/Target.h"
#include "vyre/runtime.h"
#include "llvm/Support/Error.h"

namespace vyre::engine {

/// The target that `spec` names or, if that is empty, all that the device
/// offers. Either way, loops are checked if the device may cut them short.
llvm::Expected<Target> getTarget(const VyreDeviceInfo &device,
                                 llvm::StringRef spec);

} // namespace vyre::engine

#endif // VYRE_ENGINE_DEVICETARGET_H
