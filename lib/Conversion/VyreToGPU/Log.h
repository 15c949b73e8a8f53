//===- Log.h - Messages as writes to the log --------------------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_VYRETOGPU_LOG_H
#define VYRE_LIB_CONVERSION_VYRETOGPU_LOG_H

#include "vyre/Dialect/VyreOps.h"

namespace vyre {

/// If `kernel` prints or asserts, gives it the parameters of the log, and
/// replaces those ops with accesses to that. Gives the kernel's MessageAttrs,
/// in the order of their numbers.
mlir::FailureOr<llvm::SmallVector<mlir::Attribute>>
lowerMessages(KernelOp kernel);

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_VYRETOGPU_LOG_H
