//===- MemoryOps.cpp - Variables, arrays and accesses ---------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Limits.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace vyre;

/// The most elements in one load or store. The lowering unrolls them.
LogicalResult ArrayOp::verify() {
  if (getType().getSpace() == Space::Constant)
    return emitOpError("cannot declare a constant array; use vyre.table");
  return success();
}

LogicalResult
TableOp::inferReturnTypes(MLIRContext *context, std::optional<Location> loc,
                          ValueRange operands, DictionaryAttr attributes,
                          OpaqueProperties properties, RegionRange regions,
                          SmallVectorImpl<Type> &types) {
  auto values = dyn_cast_if_present<DenseIntOrFPElementsAttr>(
      Adaptor(operands, attributes, properties, regions).getValuesAttr());
  if (!values || values.getType().getRank() != 1 || values.empty() ||
      !llvm::isUInt<32>(values.size()) || !isScalar(values.getElementType()))
    return emitOptionalError(
        loc, "a table needs a dense list of i1, i8, i16, "
             "i32, i64, f16, bf16, f32 or f64 that is not empty");
  types.push_back(ArrayType::get(context, values.size(),
                                 values.getElementType(), Space::Constant));
  return success();
}

OpFoldResult LengthOp::fold(FoldAdaptor) {
  if (auto array = dyn_cast<ArrayType>(getMemory().getType()))
    return IntegerAttr::get(getType(), APInt(32, array.getLength()));
  return {};
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// Parses what follows an access's memory operand, `[%index] : type`, and adds
/// the operands: any `values`, the memory, then the index.
static ParseResult parseAccess(OpAsmParser &parser, OperationState &state,
                               ArrayRef<OpAsmParser::UnresolvedOperand> values,
                               OpAsmParser::UnresolvedOperand memory,
                               Type &type) {
  OpAsmParser::UnresolvedOperand index;
  return failure(parser.parseLSquare() || parser.parseOperand(index) ||
                 parser.parseRSquare() ||
                 parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(type) ||
                 parser.resolveOperands(values, getMemoryElementType(type),
                                        state.operands) ||
                 parser.resolveOperand(memory, type, state.operands) ||
                 parser.resolveOperand(index, parser.getBuilder().getI32Type(),
                                       state.operands));
}

template <typename Op>
static void printAccess(OpAsmPrinter &printer, Op op) {
  printer << ' ' << op.getMemory() << '[' << op.getIndex() << ']';
  printer.printOptionalAttrDict(op->getAttrs());
  printer << " : " << op.getMemory().getType();
}

static LogicalResult
verifyRunLength(size_t length, function_ref<InFlightDiagnostic()> emitError) {
  if (length == 0 || length > maxRunLength)
    return emitError() << "accesses " << length
                       << " elements, but a run has 1 to " << maxRunLength;
  return success();
}

static LogicalResult verifyRun(Operation *op, Value memory, TypeRange values) {
  if (failed(verifyRunLength(values.size(), [&] { return op->emitOpError(); })))
    return failure();
  Type element = getMemoryElementType(memory.getType());
  if (llvm::any_of(values, [&](Type type) { return type != element; }))
    return op->emitOpError("needs values of the element type ") << element;
  return success();
}

static LogicalResult verifyWritable(Operation *op, Value memory) {
  if (isWritable(memory.getType()))
    return success();
  return op->emitOpError("cannot write to ")
         << memory.getType()
         << (isa<BufferType>(memory.getType()) ? "; declare it read_write"
                                               : "");
}

static LogicalResult verifyWords(Operation *op, Value memory, Type words) {
  uint32_t size = getLayout(words).size;
  uint32_t elementSize = getElementSize(memory.getType());
  if (size % elementSize != 0)
    return op->emitOpError("accesses ")
           << size << " bytes, which is not a whole number of " << elementSize
           << "-byte elements";
  return success();
}

void LoadOp::build(OpBuilder &builder, OperationState &state, Value memory,
                   Value index, unsigned count) {
  build(builder, state,
        SmallVector<Type>(count, getMemoryElementType(memory.getType())),
        memory, index);
}

ParseResult LoadOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand memory;
  Type type;
  if (parser.parseOperand(memory) ||
      parseAccess(parser, state, {}, memory, type))
    return failure();
  size_t length = std::max<size_t>(parser.getNumResults(), 1);
  if (failed(verifyRunLength(
          length, [&] { return parser.emitError(parser.getNameLoc()); })))
    return failure();
  state.types.assign(length, getMemoryElementType(type));
  return success();
}

void LoadOp::print(OpAsmPrinter &printer) { printAccess(printer, *this); }

LogicalResult LoadOp::verify() {
  return verifyRun(*this, getMemory(), getResultTypes());
}

ParseResult StoreOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  Type type;
  return failure(parser.parseCommaSeparatedList([&] {
    return parser.parseOperand(operands.emplace_back());
  }) || parseAccess(parser, state, ArrayRef(operands).drop_back(),
                    operands.back(), type));
}

void StoreOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getValues() << ',';
  printAccess(printer, *this);
}

LogicalResult StoreOp::verify() {
  return success(
      succeeded(verifyWritable(*this, getMemory())) &&
      succeeded(verifyRun(*this, getMemory(), getValues().getTypes())));
}

LogicalResult LoadWordsOp::verify() {
  return verifyWords(*this, getMemory(), getType());
}

LogicalResult StoreWordsOp::verify() {
  return success(
      succeeded(verifyWritable(*this, getMemory())) &&
      succeeded(verifyWords(*this, getMemory(), getWords().getType())));
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

static LogicalResult verifyAtomic(Operation *op, Value memory) {
  auto array = dyn_cast<ArrayType>(memory.getType());
  if (array ? array.getSpace() == Space::Workgroup
            : isWritable(memory.getType()))
    return success();
  return op->emitOpError(
             "needs a read_write buffer or a workgroup array, but got ")
         << memory.getType();
}

LogicalResult AtomicOp::verify() {
  using enum AtomicKind;
  bool isForFloats = getKind() == MinF || getKind() == MaxF;
  if (getKind() != Add && getKind() != Exchange &&
      isForFloats != getType().isFloat())
    return emitOpError("cannot apply '")
           << stringifyEnum(getKind()) << "' to " << getType();
  return verifyAtomic(*this, getMemory());
}

LogicalResult AtomicLoadOp::verify() {
  return verifyAtomic(*this, getMemory());
}

LogicalResult LoadStaleOp::verify() { return verifyAtomic(*this, getMemory()); }

LogicalResult AtomicStoreOp::verify() {
  return verifyAtomic(*this, getMemory());
}

LogicalResult CompareExchangeOp::verify() {
  return verifyAtomic(*this, getMemory());
}

LogicalResult MemRefCompareExchangeOp::verify() {
  if (int64_t(getIndices().size()) != getMemref().getType().getRank())
    return emitOpError("needs an index for each dimension");
  return success();
}
