//===- DeviceTarget.cpp - The target for the device in hand ---------------===//

#include "vyre/Engine/DeviceTarget.h"

#include "vyre/Dialect/TargetSpec.h"

using namespace vyre;

llvm::Expected<Target> engine::getTarget(const VyreDeviceInfo &device,
                                         llvm::StringRef spec) {
  Target target;
  if (spec.empty()) {
    target.int64 = device.features & VYRE_FEATURE_INT64;
    target.int64Atomics = device.features & VYRE_FEATURE_INT64_ATOMICS;
    target.int8 = device.features & VYRE_FEATURE_INT8;
    target.int16 = device.features & VYRE_FEATURE_INT16;
    target.float16 = device.features & VYRE_FEATURE_FLOAT16;
    target.float64 = device.features & VYRE_FEATURE_FLOAT64;
    target.float32AtomicAdd = device.features & VYRE_FEATURE_FLOAT32_ATOMIC_ADD;
    target.float64AtomicAdd = device.features & VYRE_FEATURE_FLOAT64_ATOMIC_ADD;
    target.floatControls = device.features & VYRE_FEATURE_FLOAT_CONTROLS;
    target.subgroups = device.features & VYRE_FEATURE_SUBGROUPS;
    target.fma = device.features & VYRE_FEATURE_FMA;
    target.matrices = device.features & VYRE_FEATURE_MATRICES;
    target.uniformControlFlow =
        device.features & VYRE_FEATURE_UNIFORM_CONTROL_FLOW;
    // Where there are several sizes, the runtime picks one for each kernel.
    if (device.minSubgroupSize == device.maxSubgroupSize)
      target.subgroupSize = device.maxSubgroupSize;
    target.maxInvocations = device.maxInvocations;
    target.maxSharedBytes = device.maxSharedBytes;
    target.maxStorageBuffers = device.maxStorageBuffers;
    target.maxUniformBuffers = device.maxUniformBuffers;
    target.maxPushConstantBytes = device.maxPushConstantBytes;
  } else if (llvm::Error error = parseTarget(spec).moveInto(target)) {
    return error;
  }
  target.checkLoops |= device.cutsLoops;
  return target;
}
