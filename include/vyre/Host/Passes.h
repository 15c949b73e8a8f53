//===- Passes.h - Lowering host code ----------------------------*- C++ -*-===//

#ifndef VYRE_HOST_PASSES_H
#define VYRE_HOST_PASSES_H

#include "vyre/Pipelines/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "vyre/Host/Passes.h.inc"

/// Gives each `vyre.invoke_op` a program. Those that differ only in their
/// memrefs share one.
void outlineLibraryOps(mlir::ModuleOp module);

/// From host code and its kernels to the LLVM dialect, with the kernels in an
/// embedded bundle.
void buildVyreToLLVMPipeline(mlir::OpPassManager &pm,
                             const PipelineOptions &options = {});

} // namespace vyre

#endif // VYRE_HOST_PASSES_H
