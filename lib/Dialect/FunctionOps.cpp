//===- FunctionOps.cpp - Kernels, helpers and programs --------------------===//

#include "Syntax.h"
#include "vyre/Dialect/Parameters.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;

//===----------------------------------------------------------------------===//
// What the three ops share
//===----------------------------------------------------------------------===//

namespace {
/// A function's header, as parsed.
struct Signature {
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<Type> resultTypes;
  SmallVector<DictionaryAttr> resultAttrs;
};
} // namespace

/// Parameters are named after their SSA values, except for numbered ones.
static std::string getParameterName(StringRef name, unsigned position) {
  if (name.empty() || llvm::isDigit(name.front()))
    return "arg" + std::to_string(position);
  return name.str();
}

template <typename Op>
static void addHeader(Builder &builder, OperationState &state,
                      FunctionType type, ArrayRef<StringRef> names) {
  SmallVector<Attribute> nameAttrs;
  for (unsigned position : llvm::seq(type.getNumInputs()))
    nameAttrs.push_back(builder.getStringAttr(getParameterName(
        position < names.size() ? names[position] : "", position)));
  state.addAttribute(Op::getArgNamesAttrName(state.name),
                     builder.getArrayAttr(nameAttrs));
  state.addAttribute(Op::getFunctionTypeAttrName(state.name),
                     TypeAttr::get(type));
}

/// Builds a function whose body is an empty block.
template <typename Op>
static void buildFunction(OpBuilder &builder, OperationState &state,
                          StringRef name, FunctionType type,
                          ArrayRef<StringRef> names = {}) {
  state.addAttribute(SymbolTable::getSymbolAttrName(),
                     builder.getStringAttr(name));
  addHeader<Op>(builder, state, type, names);
  Block &body = state.addRegion()->emplaceBlock();
  for (Type parameter : type.getInputs())
    body.addArgument(parameter, state.location);
}

static ParseResult parseArguments(OpAsmParser &parser, Signature &signature) {
  SmallVector<OpAsmParser::Argument> arguments;
  if (parser.parseArgumentList(arguments, AsmParser::Delimiter::Paren,
                               /*allowType=*/true, /*allowAttrs=*/true))
    return failure();
  signature.arguments.append(arguments);
  return success();
}

/// Parses `private? @name(arguments) <clauses> attributes? { body }`.
template <typename Op>
static ParseResult
parseFunction(OpAsmParser &parser, OperationState &state,
              function_ref<ParseResult(Signature &)> parseClauses) {
  (void)impl::parseOptionalVisibilityKeyword(parser, state.attributes);
  StringAttr name;
  Signature signature;
  if (parser.parseSymbolName(name, SymbolTable::getSymbolAttrName(),
                             state.attributes) ||
      parseArguments(parser, signature) || parseClauses(signature))
    return failure();

  SmallVector<Type> types;
  SmallVector<StringRef> names;
  for (OpAsmParser::Argument &argument : signature.arguments) {
    types.push_back(argument.type);
    names.push_back(argument.ssaName.name.drop_front());
  }
  Builder &builder = parser.getBuilder();
  addHeader<Op>(builder, state,
                builder.getFunctionType(types, signature.resultTypes), names);
  call_interface_impl::addArgAndResultAttrs(
      builder, state, signature.arguments, signature.resultAttrs,
      Op::getArgAttrsAttrName(state.name), Op::getResAttrsAttrName(state.name));
  return failure(parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parseBody(parser, *state.addRegion(), signature.arguments,
                           ReturnOp::getOperationName()));
}

static void printArguments(OpAsmPrinter &printer, FunctionOpInterface op,
                           Block::BlockArgListType arguments) {
  printer << '(';
  llvm::interleaveComma(arguments, printer, [&](BlockArgument argument) {
    printer.printRegionArgument(argument,
                                op.getArgAttrs(argument.getArgNumber()));
  });
  printer << ')';
}

template <typename Op>
static void printFunction(OpAsmPrinter &printer, Op op, unsigned numStates,
                          function_ref<void()> printClauses) {
  printer << ' ';
  if (std::optional<StringRef> visibility = op.getSymVisibility())
    printer << *visibility << ' ';
  printer.printSymbolName(op.getSymName());
  printArguments(printer, op, op.getArguments().drop_back(numStates));
  printClauses();
  printer.printOptionalAttrDictWithKeyword(op->getAttrs(),
                                           Op::getAttributeNames());
  printer << ' ';
  printBody(printer, op, op.getBody(), ReturnOp::getOperationName());
}

static void nameArguments(Region &body, ArrayAttr names,
                          OpAsmSetValueNameFn setName) {
  for (auto [argument, name] : llvm::zip(body.getArguments(), names))
    if (auto text = dyn_cast<StringAttr>(name))
      setName(argument, text);
}

/// Names must survive being printed as SSA names.
static LogicalResult verifyNames(Operation *op, ArrayRef<Attribute> names) {
  llvm::SmallDenseSet<Attribute> seen;
  for (Attribute attribute : names) {
    StringRef name = cast<StringAttr>(attribute);
    if (name.empty() || llvm::isDigit(name.front()) ||
        !llvm::all_of(name, [](char c) {
          return llvm::isAlnum(c) || StringRef("_.$-").contains(c);
        }))
      return op->emitOpError("has the name ")
             << attribute << ", which is not an identifier";
    if (!seen.insert(attribute).second)
      return op->emitOpError("uses the name ") << attribute << " twice";
  }
  return success();
}

template <typename Op>
static LogicalResult verifyFunction(Op op, function_ref<bool(Type)> isParameter,
                                    StringRef expected) {
  if (op.getArgNames().size() != op.getNumArguments())
    return op.emitOpError("needs a name for each parameter");
  for (auto [position, type] : llvm::enumerate(op.getArgumentTypes())) {
    if (!isParameter(type))
      return op.emitOpError("parameter '")
             << op.getArgName(position) << "' must be " << expected
             << ", but is " << type;
    if (!isa<FuncOp>(op) &&
        failed(verifyPresentation(op, op.getArgName(position), type,
                                  op.getArgAttrDict(position))))
      return failure();
  }
  Block &body = op.getBody().front();
  if (body.empty() || !isa<ReturnOp>(body.back()))
    return op.emitOpError("must end in vyre.return");
  return verifyNames(op, op.getArgNames().getValue());
}

template <typename Op>
static BlockArgument insertParameter(Op op, unsigned position, Type type,
                                     StringRef name) {
  SmallVector<Attribute> names(op.getArgNames().getValue());
  names.insert(names.begin() + position,
               StringAttr::get(op.getContext(), name));
  op.setArgNamesAttr(ArrayAttr::get(op.getContext(), names));
  // It fails only for a function type that cannot be cloned.
  (void)op.insertArgument(position, type, nullptr, op.getLoc());
  return op.getArgument(position);
}

//===----------------------------------------------------------------------===//
// KernelOp
//===----------------------------------------------------------------------===//

void KernelOp::build(OpBuilder &builder, OperationState &state, StringRef name,
                     TypeRange parameters, ArrayRef<StringRef> parameterNames,
                     ArrayRef<int32_t> workgroupSize) {
  buildFunction<KernelOp>(builder, state, name,
                          builder.getFunctionType(parameters, {}),
                          parameterNames);
  SmallVector<int32_t> extents(workgroupSize);
  extents.resize(3, 1);
  state.addAttribute(getWorkgroupSizeAttrName(state.name),
                     builder.getDenseI32ArrayAttr(extents));
}

ParseResult KernelOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction<KernelOp>(
      parser, state, [&](Signature &) -> ParseResult {
        SMLoc loc = parser.getCurrentLocation();
        SmallVector<int32_t> extents;
        if (parser.parseKeyword("workgroup_size") ||
            parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
              return parser.parseInteger(extents.emplace_back());
            }))
          return failure();
        if (extents.empty() || extents.size() > 3)
          return parser.emitError(loc, "expected one to three extents");
        extents.resize(3, 1);
        Builder &builder = parser.getBuilder();
        state.addAttribute(getWorkgroupSizeAttrName(state.name),
                           builder.getDenseI32ArrayAttr(extents));
        if (succeeded(parser.parseOptionalKeyword("full_subgroups")))
          state.addAttribute(getFullSubgroupsAttrName(state.name),
                             builder.getUnitAttr());
        if (failed(parser.parseOptionalKeyword("widened_by")))
          return success();
        IntegerAttr factor;
        return failure(parser.parseLParen() ||
                       parser.parseAttribute(factor, builder.getI32Type(),
                                             getWidenedByAttrName(state.name),
                                             state.attributes) ||
                       parser.parseRParen());
      });
}

void KernelOp::print(OpAsmPrinter &printer) {
  printFunction(printer, *this, /*numStates=*/0, [&] {
    ArrayRef<int32_t> extents = getWorkgroupSize();
    while (extents.size() > 1 && extents.back() == 1)
      extents = extents.drop_back();
    printer << " workgroup_size(";
    llvm::interleaveComma(extents, printer);
    printer << (getFullSubgroups() ? ") full_subgroups" : ")");
    if (std::optional<uint32_t> factor = getWidenedBy())
      printer << " widened_by(" << *factor << ')';
  });
}

void KernelOp::getAsmBlockArgumentNames(Region &region,
                                        OpAsmSetValueNameFn setName) {
  nameArguments(region, getArgNames(), setName);
}

LogicalResult KernelOp::verify() {
  if (getNumResults() != 0)
    return emitOpError("cannot have results");
  if (llvm::any_of(getWorkgroupSize(), [](int32_t n) { return n < 1; }))
    return emitOpError("needs a positive workgroup size");
  return verifyFunction(
      *this, [](Type type) { return isa<BufferType>(type) || isScalar(type); },
      "a buffer or a scalar");
}

uint64_t KernelOp::getNumInvocations() {
  uint64_t product = 1;
  for (uint64_t extent : getWorkgroupSize())
    product = llvm::SaturatingMultiply(product, extent);
  return product;
}

BlockArgument KernelOp::appendParameter(Type type, const Twine &name) {
  std::string unique = name.str();
  while (
      llvm::is_contained(getArgNames().getAsValueRange<StringAttr>(), unique))
    unique += '_';
  return insertParameter(*this, getNumArguments(), type, unique);
}

FunctionType vyre::getKernelSignature(Operation *op) {
  if (auto kernel = dyn_cast<KernelOp>(op))
    return kernel.getFunctionType();
  if (auto abi = op->getAttrOfType<KernelAbiAttr>(VyreDialect::abiAttrName))
    return abi.getSignature();
  return nullptr;
}

bool vyre::isLowered(ModuleOp module) {
  return llvm::any_of(module.getOps(), [](Operation &op) {
    return op.hasAttr(VyreDialect::abiAttrName);
  });
}

Type vyre::getHostType(Type parameterType) {
  if (auto buffer = dyn_cast<BufferType>(parameterType))
    return BufferType::get(buffer.getElementType());
  return parameterType;
}

//===----------------------------------------------------------------------===//
// FuncOp and CallOp
//===----------------------------------------------------------------------===//

void FuncOp::build(OpBuilder &builder, OperationState &state, StringRef name,
                   FunctionType type) {
  buildFunction<FuncOp>(builder, state, name, type);
}

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction<FuncOp>(parser, state, [&](Signature &signature) {
    return parser.parseOptionalArrowTypeList(signature.resultTypes);
  });
}

void FuncOp::print(OpAsmPrinter &printer) {
  printFunction(printer, *this, /*numStates=*/0,
                [&] { printer.printOptionalArrowTypeList(getResultTypes()); });
}

void FuncOp::getAsmBlockArgumentNames(Region &region,
                                      OpAsmSetValueNameFn setName) {
  nameArguments(region, getArgNames(), setName);
}

LogicalResult FuncOp::verify() {
  if (!llvm::all_of(getResultTypes(), isData))
    return emitOpError("can return only scalars, vectors and structs");
  return verifyFunction(
      *this,
      [](Type type) {
        return isa<BufferType, ArrayType>(type) || isData(type);
      },
      "a scalar, a vector, a struct, a buffer or an array");
}

LogicalResult CallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FuncOp>(*this, getCalleeAttr());
  if (!callee)
    return emitOpError() << getCalleeAttr() << " is not a vyre.func";
  auto canPass = [](Type given, Type wanted) {
    return given == wanted || getHostType(given) == wanted;
  };
  if (llvm::equal(getArguments().getTypes(), callee.getArgumentTypes(),
                  canPass) &&
      llvm::equal(getResultTypes(), callee.getResultTypes()))
    return success();
  InFlightDiagnostic error = emitOpError("does not match the helper's type ")
                             << callee.getFunctionType();
  error.attachNote(callee.getLoc()) << "the helper is here";
  return error;
}

//===----------------------------------------------------------------------===//
// ProgramOp
//===----------------------------------------------------------------------===//

void ProgramOp::build(OpBuilder &builder, OperationState &state,
                      StringRef name) {
  buildFunction<ProgramOp>(builder, state, name,
                           builder.getFunctionType({}, {}));
  state.addAttribute(getResultNamesAttrName(state.name),
                     builder.getArrayAttr({}));
  state.addAttribute(getNumStatesAttrName(state.name),
                     builder.getI32IntegerAttr(0));
}

/// Parses `(name: type {attributes}, ...)`, or one type alone.
static ParseResult parseNamedResults(OpAsmParser &parser, Signature &signature,
                                     SmallVectorImpl<Attribute> &names) {
  auto parseResult = [&](bool isListed) -> ParseResult {
    std::string name = "result" + std::to_string(names.size());
    NamedAttrList attributes;
    if (isListed && succeeded(parser.parseOptionalKeywordOrString(&name)) &&
        parser.parseColon())
      return failure();
    if (parser.parseType(signature.resultTypes.emplace_back()) ||
        (isListed && parser.parseOptionalAttrDict(attributes)))
      return failure();
    names.push_back(parser.getBuilder().getStringAttr(name));
    signature.resultAttrs.push_back(
        attributes.getDictionary(parser.getContext()));
    return success();
  };
  if (parser.parseOptionalLParen())
    return parseResult(/*isListed=*/false);
  if (succeeded(parser.parseOptionalRParen()))
    return success();
  return failure(parser.parseCommaSeparatedList([&] {
    return parseResult(/*isListed=*/true);
  }) || parser.parseRParen());
}

ParseResult ProgramOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction<ProgramOp>(parser, state, [&](Signature &signature) {
    size_t numPlain = signature.arguments.size();
    SmallVector<Attribute> names;
    if ((succeeded(parser.parseOptionalKeyword("state")) &&
         parseArguments(parser, signature)) ||
        (succeeded(parser.parseOptionalArrow()) &&
         parseNamedResults(parser, signature, names)))
      return failure();
    Builder &builder = parser.getBuilder();
    state.addAttribute(getResultNamesAttrName(state.name),
                       builder.getArrayAttr(names));
    state.addAttribute(
        getNumStatesAttrName(state.name),
        builder.getI32IntegerAttr(signature.arguments.size() - numPlain));
    return success();
  });
}

void ProgramOp::print(OpAsmPrinter &printer) {
  printFunction(printer, *this, getNumStates(), [&] {
    if (getNumStates() != 0) {
      printer << " state";
      printArguments(printer, *this, getStates());
    }
    if (getNumResults() == 0)
      return;
    printer << " -> (";
    llvm::interleaveComma(llvm::seq(getNumResults()), printer, [&](unsigned i) {
      printer.printKeywordOrString(getResultName(i));
      printer << ": " << getResultTypes()[i];
      printer.printOptionalAttrDict(getResultAttrs(i));
    });
    printer << ')';
  });
}

void ProgramOp::getAsmBlockArgumentNames(Region &region,
                                         OpAsmSetValueNameFn setName) {
  nameArguments(region, getArgNames(), setName);
}

SmallVector<bool> ProgramOp::getArgSigns(unsigned position) {
  return presentParameter(*this, position).signs;
}

SmallVector<bool> ProgramOp::getResultSigns(unsigned position) {
  return Presentation(getResultTypes()[position], getResultAttrDict(position))
      .signs;
}

LogicalResult ProgramOp::verify() {
  if (failed(verifyFunction(
          *this,
          [](Type type) { return isBufferValue(type) || isScalar(type); },
          "a scalar or a buffer with no access")))
    return failure();
  if (getNumStates() > getNumArguments() ||
      !llvm::all_of(getArgumentTypes().take_back(getNumStates()),
                    isBufferValue))
    return emitOpError("can keep only buffers as state");
  if (!llvm::all_of(getResultTypes(), isBufferValue))
    return emitOpError("can return only buffers with no access");
  if (getResultNames().size() != getNumResults())
    return emitOpError("needs a name for each result");
  for (auto [position, type] : llvm::enumerate(getResultTypes()))
    if (failed(verifyPresentation(*this, getResultName(position), type,
                                  getResultAttrDict(position))))
      return failure();
  // The caller reads results and states alike by name.
  SmallVector<Attribute> outputs(getResultNames().getValue());
  llvm::append_range(outputs,
                     getArgNames().getValue().take_back(getNumStates()));
  return verifyNames(*this, outputs);
}

BlockArgument ProgramOp::appendParameter(Type type, StringRef name) {
  return insertParameter(*this, getNumArguments() - getNumStates(), type, name);
}

BlockArgument ProgramOp::appendState(Type type, StringRef name) {
  setNumStates(getNumStates() + 1);
  return insertParameter(*this, getNumArguments(), type, name);
}

void ProgramOp::appendResult(Type type, StringRef name) {
  SmallVector<Attribute> names(getResultNames().getValue());
  names.push_back(StringAttr::get(getContext(), name));
  setResultNamesAttr(ArrayAttr::get(getContext(), names));
  (void)insertResult(getNumResults(), type, nullptr);
}
