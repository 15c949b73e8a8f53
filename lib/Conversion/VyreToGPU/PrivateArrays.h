//===- PrivateArrays.h - Where private arrays are kept ----------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_VYRETOGPU_PRIVATEARRAYS_H
#define VYRE_LIB_CONVERSION_VYRETOGPU_PRIVATEARRAYS_H

#include "vyre/Dialect/VyreOps.h"

namespace vyre {

/// The variables that hold a kernel's private arrays.
struct PrivateSlots {
  uint64_t getTotalBytes() const { return llvm::sum_of(bytes, uint64_t(0)); }

  llvm::SmallVector<uint64_t> bytes;
  llvm::DenseMap<mlir::Operation *, unsigned> slotOfArray;
};

/// Each array has a slot of its own, which a driver can most easily keep in
/// registers. If that takes too much, arrays that are never in use at once
/// share one.
PrivateSlots assignPrivateSlots(KernelOp kernel);

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_VYRETOGPU_PRIVATEARRAYS_H
