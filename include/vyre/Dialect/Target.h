//===- Target.h - What a device can do --------------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_TARGET_H
#define VYRE_DIALECT_TARGET_H

#include <cstdint>

namespace vyre {

/// The features and limits that a module is compiled for. The defaults are the
/// target `portable`. TargetSpec.h parses and prints one.
struct Target {
  bool int64 = false;
  bool int64Atomics = false;
  bool int8 = false;
  bool int16 = false;
  bool floatControls = false;
  bool subgroups = true;
  /// Kernels raise a fault if the driver cuts a loop short.
  bool checkLoops = false;
  /// For tests: work is done last first, so look-backs and sorts fall back.
  bool worstSchedule = false;
  /// 0 if unknown.
  uint32_t subgroupSize = 0;
  uint32_t maxInvocations = 256;
  uint32_t maxSharedBytes = 16384;
  uint32_t maxStorageBuffers = 8;
  uint32_t maxUniformBuffers = 12;
  uint32_t maxPushConstantBytes = 128;

  bool operator==(const Target &) const = default;
};

} // namespace vyre

#endif // VYRE_DIALECT_TARGET_H
