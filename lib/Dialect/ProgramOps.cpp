//===- ProgramOps.cpp - The host side -------------------------------------===//

#include "Syntax.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace vyre;

LogicalResult EmbedOp::verify() {
  constexpr uint64_t maxBytes = 1 << 30;
  ElementsAttr values = getValues();
  if (!isa<DenseIntOrFPElementsAttr>(values) ||
      !isScalar(values.getElementType()) ||
      values.getElementType().isInteger(1))
    return emitOpError(
        "needs dense values of i8, i16, i32, i64, f16, bf16, f32 or f64");
  uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(
      values.getNumElements(), getElementSize(getType()));
  if (bytes > maxBytes)
    return emitOpError("has ") << bytes << " bytes; the limit is " << maxBytes;
  return success();
}

std::string EmbedOp::getBytes() {
  auto values = cast<DenseElementsAttr>(getValues());
  std::string bytes;
  // A splat keeps one element.
  for (int64_t copies = values.isSplat() ? values.size() : 1; copies; --copies)
    bytes.append(values.getRawData().begin(), values.getRawData().end());
  return bytes;
}

LogicalResult AllocLikeOp::verify() {
  if (getModels().empty())
    return emitOpError("needs at least one buffer");
  return success();
}

//===----------------------------------------------------------------------===//
// DispatchOp
//===----------------------------------------------------------------------===//

void DispatchOp::build(OpBuilder &builder, OperationState &state,
                       KernelOp kernel, ValueRange grid, ValueRange arguments) {
  SmallVector<int32_t> written;
  SmallVector<Type> resultTypes;
  for (auto [position, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    if (isWritable(type)) {
      written.push_back(position);
      resultTypes.push_back(getHostType(type));
    }
  }
  build(builder, state, resultTypes, kernel.getSymName(), grid,
        /*count=*/nullptr, /*indirect=*/nullptr, arguments, written);
}

void DispatchOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if ((*this)->hasAttr(VyreDialect::logsAttrName))
    effects.emplace_back(MemoryEffects::Write::get());
}

OpResult DispatchOp::getTiedResult(OpOperand &operand) {
  for (auto [position, result] : llvm::zip_equal(getWritten(), getResults()))
    if (&getArgumentsMutable()[position] == &operand)
      return result;
  return nullptr;
}

LogicalResult DispatchOp::verify() {
  if (getGrid().empty() || getGrid().size() > 3)
    return emitOpError("needs a grid of one to three extents");
  if (getCount() && getIndirect())
    return emitOpError("cannot have both 'count' and 'indirect'");
  if (getWritten().size() != getNumResults())
    return emitOpError("needs a result for each inout argument");
  int32_t previous = -1;
  for (auto [position, result] : llvm::zip_equal(getWritten(), getResults())) {
    if (position <= previous || size_t(position) >= getArguments().size() ||
        getArguments()[position].getType() != result.getType())
      return emitOpError("has a result that matches no inout argument");
    previous = position;
  }
  return success();
}

LogicalResult DispatchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Operation *kernel = symbols.lookupNearestSymbolFrom(*this, getKernelAttr());
  FunctionType signature = kernel ? getKernelSignature(kernel) : nullptr;
  if (!signature)
    return emitOpError() << getKernelAttr() << " is not a kernel";
  auto refuse = [&] {
    InFlightDiagnostic error = emitOpError();
    error.attachNote(kernel->getLoc()) << "the kernel is here";
    return error;
  };
  if (signature.getNumInputs() != getArguments().size())
    return refuse() << "passes " << getArguments().size()
                    << " arguments, but the kernel takes "
                    << signature.getNumInputs();
  for (auto [position, wanted] : llvm::enumerate(signature.getInputs())) {
    Type given = getArguments()[position].getType();
    if (given != getHostType(wanted))
      return refuse() << "passes " << given << " as argument " << position
                      << ", but the kernel takes " << wanted;
    if (isWritable(wanted) !=
        llvm::is_contained(getWritten(), int32_t(position)))
      return refuse() << "argument " << position
                      << (isWritable(wanted) ? " must" : " must not")
                      << " be marked inout: the kernel takes " << wanted;
  }
  return success();
}

//===----------------------------------------------------------------------===//
// RepeatOp
//===----------------------------------------------------------------------===//

void RepeatOp::build(OpBuilder & /*builder*/, OperationState &state,
                     Value count, ValueRange initial) {
  state.addOperands(count);
  state.addOperands(initial);
  state.addTypes(initial.getTypes());
  Block &body = state.addRegion()->emplaceBlock();
  for (Value operand : state.operands)
    body.addArgument(operand.getType(), state.location);
}

/// Parses `while %carried`, if it is there.
static ParseResult parseFlag(OpAsmParser &parser, OperationState &state,
                             ArrayRef<OpAsmParser::Argument> carried) {
  if (parser.parseOptionalKeyword("while"))
    return success();
  OpAsmParser::UnresolvedOperand flag;
  if (parser.parseOperand(flag, /*allowResultNumber=*/false))
    return failure();
  for (auto [position, argument] : llvm::enumerate(carried)) {
    if (argument.ssaName.name == flag.name) {
      state.addAttribute(RepeatOp::getFlagAttrName(state.name),
                         parser.getBuilder().getI32IntegerAttr(position));
      return success();
    }
  }
  return parser.emitError(flag.location, "expected a carried buffer");
}

ParseResult RepeatOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  OpAsmParser::Argument trip;
  trip.type = builder.getI64Type();
  OpAsmParser::UnresolvedOperand count;
  if (parser.parseArgument(trip) || parser.parseKeyword("to") ||
      parser.parseOperand(count) ||
      parser.resolveOperand(count, trip.type, state.operands))
    return failure();

  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<OpAsmParser::UnresolvedOperand> initial;
  IntegerAttr batch;
  if (parser.parseKeyword("carry") ||
      parser.parseAssignmentList(arguments, initial) ||
      parseFlag(parser, state, arguments) ||
      (succeeded(parser.parseOptionalKeyword("batch")) &&
       parser.parseAttribute(batch, builder.getI32Type(),
                             getBatchAttrName(state.name), state.attributes)))
    return failure();

  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseOptionalColonTypeList(state.types) ||
      parser.resolveOperands(initial, state.types, loc, state.operands))
    return failure();
  for (auto [argument, type] : llvm::zip_equal(arguments, state.types))
    argument.type = type;
  arguments.insert(arguments.begin(), trip);
  return failure(parseBody(parser, *state.addRegion(), arguments) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void RepeatOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getTrip() << " to " << getCount() << " carry(";
  llvm::interleaveComma(
      llvm::zip_equal(getCarried(), getInitial()), printer, [&](auto pair) {
        printer << std::get<0>(pair) << " = " << std::get<1>(pair);
      });
  printer << ')';
  if (getFlag())
    printer << " while " << getCarried()[*getFlag()];
  if (getBatch())
    printer << " batch " << *getBatch();
  if (getNumResults() != 0)
    printer << " : " << getResultTypes();
  printer << ' ';
  printBody(printer, *this, getBody());
  printer.printOptionalAttrDict((*this)->getAttrs(), getAttributeNames());
}

LogicalResult RepeatOp::verifyRegions() {
  if (!llvm::equal(getBody().getArgumentTypes(), getOperandTypes()))
    return emitOpError(
        "needs a body that takes the trip number and the carried buffers");
  if (!isa<YieldOp>(getYield()) ||
      !llvm::equal(getYield()->getOperandTypes(), getResultTypes()))
    return emitOpError("must yield the next value of each carried buffer");
  if (std::optional<uint32_t> flag = getFlag())
    if (*flag >= getNumResults() ||
        !getMemoryElementType(getType(*flag)).isInteger(32))
      return emitOpError("needs a carried buffer of i32 after 'while'");
  return success();
}
