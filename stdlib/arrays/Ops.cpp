//===- Ops.cpp - Ops on arrays of any type --------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "arrays/Ops.h.inc"

using namespace mlir;

namespace vyre {
/// True also of an op that has left its comparison out.
static bool hasValidComparison(Operation *op) {
  Type element = getMemoryElementType(op->getOperand(0).getType());
  auto compares = [&](Region &region) {
    if (region.empty() || region.front().empty())
      return false;
    Operation &yield = region.front().back();
    return llvm::equal(region.getArgumentTypes(), ArrayRef{element, element}) &&
           isa<YieldOp>(yield) && yield.getNumOperands() == 1 &&
           yield.getOperand(0).getType().isInteger(1);
  };
  return op->getNumRegions() <= 1 && llvm::all_of(op->getRegions(), compares);
}

static Type getWordsType(MLIRContext *context) {
  return BufferType::get(IntegerType::get(context, 32));
}

/// A sort's values are of i32 unless their type is stated.
static ParseResult parseValuesType(OpAsmParser &parser, Type &type) {
  type = getWordsType(parser.getContext());
  return succeeded(parser.parseOptionalColon()) ? parser.parseType(type)
                                                : success();
}

static void printValuesType(OpAsmPrinter &printer, Operation *op, Type type) {
  if (type != getWordsType(op->getContext()))
    printer << " : " << type;
}

/// `values` is the position of that operand, if the sort has it.
static LogicalResult inferSorted(MLIRContext *context, ValueRange operands,
                                 unsigned values,
                                 SmallVectorImpl<Type> &types) {
  if (operands.empty())
    return failure();
  types.push_back(operands.front().getType());
  types.push_back(values < operands.size() ? operands[values].getType()
                                           : getWordsType(context));
  return success();
}
} // namespace vyre

#define GET_OP_CLASSES
#include "arrays/Ops.cpp.inc"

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

LogicalResult vyre::SumByKeyOp::inferReturnTypes(
    MLIRContext *, std::optional<Location> location, ValueRange operands,
    DictionaryAttr attributes, OpaqueProperties properties, RegionRange,
    SmallVectorImpl<Type> &types) {
  if (operands.empty())
    return failure();
  types.push_back(operands.front().getType());
  return inferWidened<SumByKeyOp>(getSumType, location, operands.drop_front(),
                                  attributes, properties, types);
}

LogicalResult vyre::RadixSortOp::inferReturnTypes(
    MLIRContext *context, std::optional<Location>, ValueRange operands,
    DictionaryAttr, OpaqueProperties, RegionRange,
    SmallVectorImpl<Type> &types) {
  return inferSorted(context, operands, /*values=*/1, types);
}

LogicalResult vyre::SegmentedSortOp::inferReturnTypes(
    MLIRContext *context, std::optional<Location>, ValueRange operands,
    DictionaryAttr, OpaqueProperties, RegionRange,
    SmallVectorImpl<Type> &types) {
  return inferSorted(context, operands, /*values=*/2, types);
}

LogicalResult
vyre::UniqueOp::inferReturnTypes(MLIRContext *context, std::optional<Location>,
                                 ValueRange operands, DictionaryAttr attributes,
                                 OpaqueProperties properties, RegionRange,
                                 SmallVectorImpl<Type> &types) {
  if (operands.empty())
    return failure();
  types.push_back(operands.front().getType());
  // While the op is parsed its flags are attributes, and afterwards properties.
  Properties flags = properties ? *properties.as<Properties *>() : Properties();
  for (auto [name, flag] : {std::pair("with_counts", flags.with_counts),
                            std::pair("with_inverse", flags.with_inverse)})
    if (flag || (attributes && attributes.contains(name)))
      types.push_back(getWordsType(context));
  return success();
}

LogicalResult vyre::UniqueOp::readProperties(DialectBytecodeReader &reader,
                                             OperationState &state) {
  auto &flags = state.getOrAddProperties<Properties>();
  if (failed(reader.readOptionalAttribute(flags.is_signed)))
    return failure();
  return success(getBytecodeVersion(reader) < 2 ||
                 (succeeded(reader.readOptionalAttribute(flags.with_counts)) &&
                  succeeded(reader.readOptionalAttribute(flags.with_inverse))));
}

void vyre::UniqueOp::writeProperties(DialectBytecodeWriter &writer) {
  const Properties &flags = getProperties();
  for (UnitAttr flag : {flags.is_signed, flags.with_counts, flags.with_inverse})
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
