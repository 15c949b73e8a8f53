//===- Export.h - From a lowered module to files ----------------*- C++ -*-===//
//
// Each function takes a module that the vyre-to-spirv pipeline has lowered, and
// reports a failure as a diagnostic.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TARGET_EXPORT_H
#define VYRE_TARGET_EXPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/JSON.h"

namespace vyre {

/// The spirv.module of the kernel `name`, or of the only kernel if `name` is
/// empty, without vyre's attributes, so that upstream's tools take it.
mlir::OwningOpRef<mlir::Operation *> extractKernel(mlir::ModuleOp module,
                                                   llvm::StringRef name);

/// The same kernel as a SPIR-V binary.
mlir::FailureOr<std::vector<uint32_t>> serializeKernel(mlir::ModuleOp module,
                                                       llvm::StringRef name);

/// The contents of a .vyre file, with a variant for each of the modules, which
/// come from one source.
mlir::FailureOr<std::vector<uint8_t>>
serializeBundle(llvm::ArrayRef<mlir::ModuleOp> variants);

/// Lists the kernels and plans of a bundle that `serializeBundle` wrote, or
/// that the runtime has accepted. `bundle` must be aligned to 8 bytes.
void printPlans(llvm::raw_ostream &os, llvm::ArrayRef<uint8_t> bundle);

/// What another Vulkan host needs to know to run the module's kernels.
llvm::json::Value reflect(mlir::ModuleOp module);

/// Whether some kernel has a loop that a driver could cut short unnoticed.
bool hasUncheckedLoops(mlir::ModuleOp module);

/// Whether some kernel has a subgroup op.
bool usesSubgroups(mlir::ModuleOp module);

/// Whether some kernel adds, subtracts or multiplies floats.
bool computesOnFloats(mlir::ModuleOp module);

} // namespace vyre

#endif // VYRE_TARGET_EXPORT_H
