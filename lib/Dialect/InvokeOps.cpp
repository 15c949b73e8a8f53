//===- InvokeOps.cpp - Calls from host code -------------------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"

#include "Format.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace vyre;

/// Whether host code may give a value of the type `given` for `wanted`.
static bool canPass(Type given, Type wanted) {
  auto buffer = dyn_cast<BufferType>(wanted);
  auto memref = dyn_cast<MemRefType>(given);
  if (!buffer || !memref)
    return given == wanted;
  Type element = memref.getElementType(), stored = buffer.getElementType();
  if (isPackedOnHost(element))
    return false;
  // A buffer of scalars takes the lanes of vectors.
  if (!isa<StructType, VectorType>(stored))
    element = roundUpInteger(getElementTypeOrSelf(element));
  if (element.isIndex())
    return stored.isInteger(64);
  return isa<StructType>(stored)
             ? isData(element)
             : element == stored || element == getElementTypeOrSelf(stored);
}

LogicalResult vyre::verifyHostType(Operation *op, StringRef name, Type given,
                                   Type wanted) {
  if (canPass(given, wanted))
    return success();
  return op->emitOpError("cannot give ")
         << given << " for '" << name << "', which is " << wanted;
}

LogicalResult InvokeOp::inferReturnTypes(MLIRContext *context,
                                         std::optional<Location>,
                                         Adaptor adaptor,
                                         SmallVectorImpl<Type> &types) {
  types.append(adaptor.getOuts().size(), IndexType::get(context));
  return success();
}

/// Whether a memref of floats may be passed for a buffer of integers, which
/// then holds their bits.
static bool canPassAsBits(Type given, Type wanted) {
  auto element = dyn_cast<FloatType>(getElementTypeOrSelf(given));
  return isa<MemRefType>(given) && element && isScalar(element) &&
         isWritable(wanted) &&
         getMemoryElementType(wanted).isInteger(element.getWidth());
}

template <typename Callee>
static LogicalResult verifyArguments(InvokeOp op, Callee callee) {
  SmallVector<unsigned> positions;
  for (auto [position, type] : llvm::enumerate(callee.getArgumentTypes()))
    if (!isScalar(type) ||
        !callee.getArgName(position).ends_with(format::baseSuffix))
      positions.push_back(position);
  if (op.getArguments().size() != positions.size() ||
      op.getOuts().size() != callee.getNumResults())
    return op.emitOpError("has ")
           << op.getArguments().size() << " arguments and "
           << op.getOuts().size() << " outs, but " << op.getCalleeAttr()
           << " needs " << positions.size() << " and "
           << callee.getNumResults();
  for (auto [given, position] :
       llvm::zip(op.getArguments().getTypes(), positions))
    if (Type wanted = callee.getArgumentTypes()[position];
        !canPassAsBits(given, wanted) &&
        failed(verifyHostType(op, callee.getArgName(position), given, wanted)))
      return failure();
  return success();
}

LogicalResult InvokeOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Operation *callee = symbols.lookupNearestSymbolFrom(*this, getCalleeAttr());
  if (auto kernel = dyn_cast_if_present<KernelOp>(callee)) {
    if (getGrid().empty() || getGrid().size() > 3)
      return emitOpError("needs a grid of one to three extents for a kernel");
    return verifyArguments(*this, kernel);
  }
  auto program = dyn_cast_if_present<ProgramOp>(callee);
  if (!program)
    return emitOpError() << getCalleeAttr()
                         << " is not a vyre.program or a vyre.kernel";
  if (!getGrid().empty())
    return emitOpError("takes no grid for a program");
  if (failed(verifyArguments(*this, program)))
    return failure();
  for (auto [position, given, wanted] :
       llvm::enumerate(getOuts().getTypes(), program.getResultTypes()))
    if (failed(verifyHostType(*this, program.getResultName(position), given,
                              wanted)))
      return failure();
  return success();
}
