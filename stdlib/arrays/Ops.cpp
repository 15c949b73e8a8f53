//===- Ops.cpp - Ops on arrays of any type --------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "arrays/Ops.h.inc"

#define GET_OP_CLASSES
#include "arrays/Ops.cpp.inc"

using namespace mlir;

LogicalResult vyre::MapOp::verifyRegions() {
  if (getInputs().empty() || getResults().empty())
    return emitOpError("needs at least one input and one result");
  auto holds = [](Type buffer, Type element) {
    return getMemoryElementType(buffer) == element;
  };
  if (!llvm::equal(getOperandTypes(), getBody().getArgumentTypes(), holds))
    return emitOpError("needs a region that takes an element of each input");
  Operation &yield = getBody().front().back();
  if (!isa<YieldOp>(yield) ||
      !llvm::equal(getResultTypes(), yield.getOperandTypes(), holds))
    return emitOpError("needs a region that yields an element of each result");
  return success();
}

LogicalResult
vyre::SumOp::inferReturnTypes(MLIRContext *, std::optional<Location> location,
                              ValueRange operands, DictionaryAttr attributes,
                              OpaqueProperties properties, RegionRange,
                              SmallVectorImpl<Type> &types) {
  return inferWidened<SumOp>(getSumType, location, operands, attributes,
                             properties, types);
}

LogicalResult vyre::PrefixSumOp::inferReturnTypes(
    MLIRContext *, std::optional<Location> location, ValueRange operands,
    DictionaryAttr attributes, OpaqueProperties properties, RegionRange,
    SmallVectorImpl<Type> &types) {
  return inferWidened<PrefixSumOp>(getSumType, location, operands, attributes,
                                   properties, types);
}

LogicalResult vyre::PrefixSumOp::readProperties(DialectBytecodeReader &reader,
                                                OperationState &state) {
  auto &flags = state.getOrAddProperties<Properties>();
  if (failed(reader.readOptionalAttribute(flags.exclusive)))
    return failure();
  if (getBytecodeVersion(reader) < 2)
    return success();
  return success(succeeded(reader.readOptionalAttribute(flags.is_signed)) &&
                 succeeded(reader.readOptionalAttribute(flags.widen)) &&
                 succeeded(reader.readOptionalAttribute(flags.checked)));
}

void vyre::PrefixSumOp::writeProperties(DialectBytecodeWriter &writer) {
  const Properties &flags = getProperties();
  for (UnitAttr flag :
       {flags.exclusive, flags.is_signed, flags.widen, flags.checked})
    writer.writeOptionalAttribute(flag);
}

namespace vyre::arrays {
void registerOps(DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "arrays/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::arrays
