//===- Atomics.h - Atomics on any scalar ------------------------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_VYRETOGPU_ATOMICS_H
#define VYRE_LIB_CONVERSION_VYRETOGPU_ATOMICS_H

#include "Access.h"
#include "vyre/Dialect/Target.h"

namespace vyre {

/// Whether the device itself adds floats of `type` in a buffer.
bool addsAtomically(const Target &target, mlir::Type type);

/// Emits an atomic op with its bounds check, and gives its results.
Emitter::Values lowerAtomic(Emitter &e, mlir::Operation *op, Expr index,
                            const BoundedMemory &memory);

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_VYRETOGPU_ATOMICS_H
