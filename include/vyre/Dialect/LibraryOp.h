//===- LibraryOp.h - How a library adds an op -------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_LIBRARYOP_H
#define VYRE_DIALECT_LIBRARYOP_H

#include "vyre/Dialect/LibraryOpInfo.h"
#include "vyre/Dialect/VyreOps.h"

#include "llvm/ADT/StringMap.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::detail {
mlir::LogicalResult verifyLibraryOp(mlir::Operation *op);
mlir::LogicalResult verifyMonoid(mlir::Operation *op);
} // namespace vyre::detail

namespace vyre {
template <typename Op>
struct HasMonoid : mlir::OpTrait::TraitBase<Op, HasMonoid> {
  static mlir::LogicalResult verifyRegionTrait(mlir::Operation *op) {
    return detail::verifyMonoid(op);
  }
};
} // namespace vyre

#include "vyre/Dialect/LibraryOp.h.inc"

namespace vyre {

/// Adds `Ops` to the dialect whenever a context loads it from `registry`.
template <typename... Ops>
void registerLibraryOps(mlir::DialectRegistry &registry) {
  registry.addExtension(+[](mlir::MLIRContext *, VyreDialect *dialect) {
    dialect->addLibraryOps<Ops...>();
  });
}

/// The library ops that have named ports, sorted by name.
std::vector<const LibraryOpInfo *> getLibraryOps(mlir::MLIRContext &context);

/// Builds a library op from operands and flags that are named after its ports.
/// The verifier reports an operand that is missing or has the wrong type.
mlir::Operation *createLibraryOp(mlir::OpBuilder &builder, mlir::Location loc,
                                 const LibraryOpInfo &info,
                                 const llvm::StringMap<mlir::Value> &operands,
                                 const llvm::StringMap<bool> &flags);

/// The type of an input, a scalar or an output, if `T` is `elementType`.
mlir::Type getPortType(mlir::MLIRContext *context, const Port &port,
                       mlir::Type elementType);

/// The type for one of an op's `elementTypes`.
mlir::Type parseElementType(mlir::MLIRContext *context, llvm::StringRef name);

/// The operand or result at the port `name`. Null if there is none.
mlir::Value getPortValue(LibraryOpInterface op, llvm::StringRef name);

void nameResultsAfterPorts(mlir::Operation *op, const LibraryOpInfo &info,
                           mlir::OpAsmSetValueNameFn setName);

} // namespace vyre

#endif // VYRE_DIALECT_LIBRARYOP_H
