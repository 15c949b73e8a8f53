//===- TargetLimits.h - Whether a kernel fits -------------------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_VYRETOGPU_TARGETLIMITS_H
#define VYRE_LIB_CONVERSION_VYRETOGPU_TARGETLIMITS_H

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/ArgumentLimits.h"

namespace vyre {

/// The workgroup memory that a kernel's arrays take.
uint64_t getSharedBytes(KernelOp kernel);

/// Reports the first thing that the kernel needs and the target lacks.
mlir::LogicalResult checkTargetLimits(KernelOp kernel, const Target &target);

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_VYRETOGPU_TARGETLIMITS_H
