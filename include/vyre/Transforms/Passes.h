//===- Passes.h - Passes within a level -------------------------*- C++ -*-===//

#ifndef VYRE_TRANSFORMS_PASSES_H
#define VYRE_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "vyre/Transforms/Passes.h.inc"

/// Gives each loop under `root` that may not end a `vyre.side_effect`.
void markLoops(mlir::Operation *root);

/// Replaces each `vector.print` under `root` with a `gpu.printf` of its lanes.
void expandVectorPrints(mlir::Operation *root);

/// Refuses, at `op`, a vector that is too large to unroll.
mlir::LogicalResult checkVectorSize(mlir::Operation *op, mlir::Type type);

/// What the passes of these names do, to one function.
mlir::LogicalResult unrollVectors(mlir::Operation *function);
mlir::LogicalResult roundUpIntegers(mlir::Operation *function);
mlir::LogicalResult expandComplexOps(mlir::Operation *function);

} // namespace vyre

#endif // VYRE_TRANSFORMS_PASSES_H
