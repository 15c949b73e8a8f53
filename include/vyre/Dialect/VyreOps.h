//===- VyreOps.h - The core ops ---------------------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_VYREOPS_H
#define VYRE_DIALECT_VYREOPS_H

#include "vyre/Dialect/Laws.h"
#include "vyre/Dialect/VyreDialect.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir {
class PatternRewriter;
} // namespace mlir

namespace vyre {

/// Marks an op whose meaning depends on the invocation that runs it.
template <typename ConcreteOp>
class InvocationOp : public mlir::OpTrait::TraitBase<ConcreteOp, InvocationOp> {
};

} // namespace vyre

#define GET_OP_CLASSES
#include "vyre/Dialect/VyreOps.h.inc"

namespace vyre {

/// The parameters of a `vyre.kernel`, or of the module that one was lowered to.
/// Null for any other op.
mlir::FunctionType getKernelSignature(mlir::Operation *op);

/// Whether some kernel of the module has been lowered, which fixes its target.
bool isLowered(mlir::ModuleOp module);

/// The type that a program passes for a kernel's parameter.
mlir::Type getHostType(mlir::Type parameterType);

/// Reports at `op` if host code may not give a value of the type `given` for
/// the parameter or result `name`, whose type is `wanted`.
mlir::LogicalResult verifyHostType(mlir::Operation *op, llvm::StringRef name,
                                   mlir::Type given, mlir::Type wanted);

} // namespace vyre

#endif // VYRE_DIALECT_VYREOPS_H
