//===- Compatibility.h - Whether a device can run a kernel ------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_COMPATIBILITY_H
#define VYRE_RUNTIME_LIB_COMPATIBILITY_H

#include "Bundle_generated.h"
#include "PhysicalDevice.h"

namespace vyre::rt {

/// The first variant whose kernels the device can all run. The error says what
/// each variant needs and the device lacks.
StatusOr<const fb::Variant *> selectVariant(const fb::Contents &contents,
                                            const Capabilities &device);

/// The subgroup size that the kernel must run at, or 0 if any will do.
uint32_t getRequiredSubgroupSize(const fb::Kernel &kernel,
                                 const Capabilities &device);

/// The size of the kernel's push constants.
uint64_t getPushConstantBytes(const fb::Kernel &kernel);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_COMPATIBILITY_H
