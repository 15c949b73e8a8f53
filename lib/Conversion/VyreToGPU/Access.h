//===- Access.h - Accesses with bounds checks -------------------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_VYRETOGPU_ACCESS_H
#define VYRE_LIB_CONVERSION_VYRETOGPU_ACCESS_H

#include "Memory.h"

namespace vyre {

/// A buffer or an array, as a kernel's ops see it.
struct BoundedMemory {
  Memory memory;
  /// In elements.
  mlir::Value length;
  /// Gives a view for atomics, whose elements are i32, i64 or floats. It is
  /// null for floats that the device cannot add there.
  std::function<mlir::Value(mlir::Type element)> getAtomicView;
};

/// The memory that a load, a store or an atomic op accesses. Null for other
/// ops.
mlir::Value getAccessedMemory(mlir::Operation *op);

/// The bytes that such an op accesses.
uint32_t getAccessSize(mlir::Operation *op);

bool isAtomic(mlir::Operation *op);

/// Emits such an op, and gives its results.
Emitter::Values lowerAccess(Emitter &e, mlir::Operation *op,
                            const BoundedMemory &memory);

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_VYRETOGPU_ACCESS_H
