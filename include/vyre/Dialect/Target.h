//===- Target.h - What a device can do --------------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_TARGET_H
#define VYRE_DIALECT_TARGET_H

#include <cstdint>

namespace vyre {

namespace format {
enum class Quirk : uint8_t;
} // namespace format

/// The features and limits that a module is compiled for. The defaults are the
/// target `portable`. TargetSpec.h parses and prints one.
struct Target {
  bool int64 = false;
  bool int64Atomics = false;
  bool int8 = false;
  bool int16 = false;
  /// Without these, the type is computed on in f32 or in integers.
  bool float16 = false;
  bool float64 = false;
  /// Without these, or outside a buffer, such an add is a loop.
  bool float32AtomicAdd = false;
  bool float64AtomicAdd = false;
  bool floatControls = false;
  /// The driver's multiply-add rounds once, which Vulkan does not promise.
  bool fma = false;
  /// Cooperative matrices of 16 by 16, of f16 and with sums of f16 or f32.
  bool matrices = false;
  bool subgroups = true;
  /// A kernel can ask that a subgroup's lanes meet again after a branch.
  bool uniformControlFlow = false;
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

  /// Vulkan allows no more than 128.
  uint32_t getMaxSubgroupSize() const {
    return subgroupSize ? subgroupSize : 128;
  }

  /// Whether kernels for this target must work round a driver's quirk.
  bool heeds(format::Quirk quirk) const;

  bool operator==(const Target &) const = default;
};

} // namespace vyre

#endif // VYRE_DIALECT_TARGET_H
