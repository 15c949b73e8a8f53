//===- VyreOps.cpp - Generated definitions and their syntax ---------------===//

#include "vyre/Dialect/VyreOps.h"
#include "Syntax.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace vyre;

ParseResult vyre::parseBody(OpAsmParser &parser, Region &region,
                            ArrayRef<OpAsmParser::Argument> arguments,
                            StringRef terminator) {
  Location loc = parser.getEncodedSourceLoc(parser.getCurrentLocation());
  if (parser.parseRegion(region, arguments))
    return failure();
  Block &block = region.empty() ? region.emplaceBlock() : region.back();
  if (!block.mightHaveTerminator()) {
    OperationState state(loc, terminator);
    block.push_back(Operation::create(state));
  }
  return success();
}

void vyre::printBody(OpAsmPrinter &printer, Operation * /*op*/, Region &region,
                     StringRef terminator) {
  Operation *last = region.front().getTerminator();
  bool isImplied = last->getName().getStringRef() == terminator &&
                   last->getNumOperands() == 0 && last->getAttrs().empty();
  printer.printRegion(region, /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/!isImplied);
}

ParseResult vyre::parseDispatchArguments(
    OpAsmParser &parser,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &arguments,
    SmallVectorImpl<Type> &types, DenseI32ArrayAttr &written,
    SmallVectorImpl<Type> &resultTypes) {
  SmallVector<int32_t> positions;
  auto parseArgument = [&] {
    if (succeeded(parser.parseOptionalKeyword("inout")))
      positions.push_back(arguments.size());
    return parser.parseOperand(arguments.emplace_back());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren,
                                     parseArgument))
    return failure();
  SMLoc loc = parser.getCurrentLocation();
  if (!arguments.empty() && parser.parseColonTypeList(types))
    return failure();
  if (types.size() != arguments.size())
    return parser.emitError(loc, "expected a type for each argument");
  for (int32_t position : positions)
    resultTypes.push_back(types[position]);
  written = parser.getBuilder().getDenseI32ArrayAttr(positions);
  return success();
}

void vyre::printDispatchArguments(OpAsmPrinter &printer, Operation * /*op*/,
                                  OperandRange arguments, TypeRange types,
                                  ArrayRef<int32_t> written,
                                  TypeRange /*resultTypes*/) {
  printer << '(';
  llvm::interleaveComma(
      llvm::enumerate(arguments), printer, [&](auto argument) {
        if (llvm::is_contained(written, int32_t(argument.index())))
          printer << "inout ";
        printer << argument.value();
      });
  printer << ')';
  if (!types.empty())
    printer << " : " << types;
}

#define GET_OP_CLASSES
#include "vyre/Dialect/VyreOps.cpp.inc"
