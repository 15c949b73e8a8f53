//===- Passes.h - From upstream's dialects to vyre --------------*- C++ -*-===//

#ifndef VYRE_IMPORT_PASSES_H
#define VYRE_IMPORT_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir {
class RewritePatternSet;
class SymbolTable;
} // namespace mlir

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "vyre/Import/Passes.h.inc"

/// Rewrites the `gpu` dialect's ids, barriers, subgroup ops and `all_reduce`,
/// inside a `vyre.kernel`.
void populateGPUToVyrePatterns(mlir::RewritePatternSet &patterns);

/// Rewrites `affine`, `index` and `ub` ops, views of memrefs, and some ops of
/// `scf` and `vector`, in terms of those that a kernel may hold.
void populateKernelNormalizationPatterns(mlir::RewritePatternSet &patterns);

/// Inlines every `func.call` under `function`, and lifts its branches to `scf`.
mlir::LogicalResult inlineCalls(mlir::Operation *function,
                                mlir::SymbolTable &scope);

/// Makes each `index` of a `vyre.kernel` an `i64`, or an `i32` where that gives
/// the same result.
void narrowKernelIndices(mlir::Operation *kernel);

/// Expands `memref.collapse_shape` of a strided memref, ahead of upstream's
/// pattern. That takes the stride of a dynamic dimension even if its size turns
/// out to be 1, when the stride means nothing.
void populateCollapseExpansionPatterns(mlir::RewritePatternSet &patterns);

} // namespace vyre

#endif // VYRE_IMPORT_PASSES_H
