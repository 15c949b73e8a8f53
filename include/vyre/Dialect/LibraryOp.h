//===- LibraryOp.h - How a library adds an op -------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_LIBRARYOP_H
#define VYRE_DIALECT_LIBRARYOP_H

#include "vyre/Dialect/LibraryOpInfo.h"
#include "vyre/Dialect/VyreOps.h"

#include "llvm/ADT/StringMap.h"

namespace mlir {
class DialectBytecodeReader;
} // namespace mlir

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::detail {
mlir::LogicalResult verifyLibraryOp(mlir::Operation *op);
mlir::LogicalResult verifyMonoid(mlir::Operation *op);
} // namespace vyre::detail

namespace vyre {
template <typename Op>
struct InKernel : mlir::OpTrait::TraitBase<Op, InKernel> {};

template <typename Op>
struct IsMap : mlir::OpTrait::TraitBase<Op, IsMap> {};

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
/// `elementType` is `T` if no operand holds that; by default, i32.
mlir::Operation *
createLibraryOp(mlir::OpBuilder &builder, mlir::Location loc,
                const LibraryOpInfo &info,
                const llvm::StringMap<mlir::Value> &operands,
                const llvm::StringMap<bool> &flags,
                const llvm::StringMap<std::string> &choices = {},
                const llvm::StringMap<std::vector<std::string>> &texts = {},
                mlir::Type elementType = {});

/// The type of an input, a scalar or an output, if `T` is `elementType` and
/// `U` is `payloadType`, by default i32.
mlir::Type getPortType(mlir::MLIRContext *context, const Port &port,
                       mlir::Type elementType, mlir::Type payloadType = {});

/// The port of each of the op's results.
llvm::SmallVector<const Port *> getResultPorts(mlir::Operation *op,
                                               const LibraryOpInfo &info);

/// The type of a sum of `values`, which may be a buffer of any type.
mlir::Type getSumType(mlir::Type values, bool widens);
/// The same for a mean or a variance.
mlir::Type getMomentType(mlir::Type values, bool widens);

/// Infers the one result of an op with a flag `widen`, as `getType` gives it.
/// While the op is parsed its flags are attributes, and afterwards properties.
template <typename Op>
mlir::LogicalResult
inferWidened(mlir::Type (*getType)(mlir::Type, bool),
             std::optional<mlir::Location> location, mlir::ValueRange operands,
             mlir::DictionaryAttr attributes, mlir::OpaqueProperties properties,
             llvm::SmallVectorImpl<mlir::Type> &types) {
  if (operands.empty() || !isBufferValue(operands.front().getType()))
    return mlir::emitOptionalError(location, "'", Op::getOperationName(),
                                   "' needs a buffer with no access");
  bool widens =
      (attributes && attributes.contains("widen")) ||
      (properties && properties.as<typename Op::Properties *>()->widen);
  types.push_back(getType(operands.front().getType(), widens));
  return mlir::success();
}

/// Whether a library op's result holds signed integers. `isSigned` says that of
/// an operand, for an op that only moves its elements.
bool isSignedResult(mlir::OpResult result,
                    llvm::function_ref<bool(mlir::Value)> isSigned);

/// The version of the dialect that wrote the bytecode, for an op whose
/// properties have changed.
uint64_t getBytecodeVersion(mlir::DialectBytecodeReader &reader);

/// The type for one of an op's `elementTypes`.
mlir::Type parseElementType(mlir::MLIRContext *context, llvm::StringRef name);

/// The operand or result at the port `name`. Null if there is none.
mlir::Value getPortValue(LibraryOpInterface op, llvm::StringRef name);

/// A kernel that a map can run inside has at most this many buffers of its own,
/// and as many scalar words.
constexpr unsigned maxOwnArguments = 3;

/// Whether `buffer` is at a port of `op` that accepts fusion.
bool acceptsFusion(mlir::Operation *op, mlir::Value buffer);

/// The map that is marked to run inside the op at this operand or result, if it
/// still can.
ElementwiseOpInterface getFusedProducer(mlir::OpOperand &input);
ElementwiseOpInterface getFusedConsumer(mlir::OpResult output);

void nameResultsAfterPorts(mlir::Operation *op, const LibraryOpInfo &info,
                           mlir::OpAsmSetValueNameFn setName);

} // namespace vyre

#endif // VYRE_DIALECT_LIBRARYOP_H
