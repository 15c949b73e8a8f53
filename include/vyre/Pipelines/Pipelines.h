//===- Pipelines.h - The passes, in order -----------------------*- C++ -*-===//

#ifndef VYRE_PIPELINES_PIPELINES_H
#define VYRE_PIPELINES_PIPELINES_H

#include "vyre/Dialect/Target.h"
#include "vyre/Pipelines/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace vyre {

/// From a module of kernels and programs to one of gpu.modules and plans.
/// Upstream's kernels are imported first, and host code is dropped.
void buildVyreToGPUPipeline(mlir::OpPassManager &pm,
                            const PipelineOptions &options = {});

/// The same, and on to spirv.modules.
void buildVyreToSPIRVPipeline(mlir::OpPassManager &pm,
                              const PipelineOptions &options = {});

/// Replaces the library ops of `module` with what they are on `target`, and
/// refuses what no target can run.
mlir::LogicalResult expandToCore(mlir::ModuleOp module, Target target);

/// A copy of `module` that is lowered to SPIR-V for `target`, or for the
/// module's own if there is none. Null on failure.
mlir::OwningOpRef<mlir::ModuleOp>
lowerToSPIRV(mlir::ModuleOp module, std::optional<Target> target,
             const PipelineOptions &options = {});

/// Compiles a variant for each target. With no targets, the bundle is for the
/// module's own, and also for a driver that needs its loops checked. If that is
/// `portable`, drivers with float controls or subgroup-uniform control flow get
/// variants that use them.
mlir::FailureOr<std::vector<uint8_t>>
compileToBundle(mlir::ModuleOp module, llvm::ArrayRef<Target> targets,
                const PipelineOptions &options = {});

} // namespace vyre

#endif // VYRE_PIPELINES_PIPELINES_H
