//===- SourceModule.h - A module and its text -------------------*- C++ -*-===//

#ifndef VYRE_PIPELINES_SOURCEMODULE_H
#define VYRE_PIPELINES_SOURCEMODULE_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace vyre {

/// Keeps the text, so that later diagnostics can quote it.
struct SourceModule {
  /// Runs `work`. If that fails, the error holds its diagnostics; otherwise
  /// they go to `warnings`.
  llvm::Error diagnose(mlir::MLIRContext &context,
                       llvm::function_ref<mlir::LogicalResult()> work,
                       llvm::raw_ostream &warnings = llvm::nulls());

  llvm::SourceMgr sources;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace vyre

#endif // VYRE_PIPELINES_SOURCEMODULE_H
