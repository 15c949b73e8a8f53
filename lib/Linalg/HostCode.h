//===- HostCode.h - Tensors and linalg in host code -------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_HOSTCODE_H
#define VYRE_LIB_LINALG_HOSTCODE_H

#include "Launch.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace vyre::tensors {

/// Tells which code can run on the device as a whole.
class DeviceCode {
public:
  /// Whether `root` has no memref, and neither prints nor calls out.
  bool contains(mlir::Operation *root);

private:
  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Operation *, bool> callees;
};

/// A program, and the shapes of its results as it computes them.
struct BuiltProgram {
  mlir::OwningOpRef<ProgramOp> program;
  llvm::SmallVector<Extents> shapes;
};

/// Converts a function that is in no module, and that it may change.
using BuildProgram =
    llvm::function_ref<mlir::FailureOr<BuiltProgram>(mlir::func::FuncOp)>;

/// Replaces the function's work on tensors, and its `linalg` ops, with
/// invocations of new programs.
mlir::LogicalResult outlineFromHost(mlir::func::FuncOp function,
                                    mlir::SymbolTable &symbols,
                                    BuildProgram build);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_HOSTCODE_H
