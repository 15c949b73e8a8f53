//===- HostOps.cpp - Library ops in host code -----------------------------===//

#include "vyre/Host/HostOps.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace vyre;

/// Parses `(name = %value : type, ...)`.
static ParseResult
parsePorts(OpAsmParser &parser, ArrayAttr &names,
           SmallVectorImpl<OpAsmParser::UnresolvedOperand> &values,
           SmallVectorImpl<Type> &types) {
  SmallVector<StringRef> parsed;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
        return failure(parser.parseKeyword(&parsed.emplace_back()) ||
                       parser.parseEqual() ||
                       parser.parseOperand(values.emplace_back()) ||
                       parser.parseColonType(types.emplace_back()));
      }))
    return failure();
  names = parser.getBuilder().getStrArrayAttr(parsed);
  return success();
}

static void printPorts(OpAsmPrinter &printer, Operation *, ArrayAttr names,
                       ValueRange values, TypeRange) {
  printer << '(';
  llvm::interleaveComma(llvm::zip(names.getAsValueRange<StringAttr>(), values),
                        printer, [&](auto port) {
                          auto [name, value] = port;
                          printer << name << " = " << value << " : "
                                  << value.getType();
                        });
  printer << ')';
}

#define GET_OP_CLASSES
#include "vyre/Host/HostOps.cpp.inc"

void vyre::registerHostOps(DialectRegistry &registry) {
  registerLibraryOps<InvokeLibraryOp>(registry);
}

void InvokeLibraryOp::build(OpBuilder &builder, OperationState &state,
                            StringRef name, ArrayRef<NamedValue> arguments,
                            ArrayRef<NamedValue> outs,
                            ArrayRef<NamedAttribute> flags) {
  auto getValues = [](ArrayRef<NamedValue> ports) {
    return llvm::map_to_vector(ports, std::mem_fn(&NamedValue::value));
  };
  auto getNames = [&](ArrayRef<NamedValue> ports) {
    return builder.getStrArrayAttr(
        llvm::map_to_vector(ports, std::mem_fn(&NamedValue::name)));
  };
  build(builder, state, name, getValues(arguments), getValues(outs),
        getNames(arguments), getNames(outs),
        flags.empty() ? nullptr : builder.getDictionaryAttr(flags));
}

LogicalResult InvokeLibraryOp::inferReturnTypes(MLIRContext *context,
                                                std::optional<Location>,
                                                Adaptor adaptor,
                                                SmallVectorImpl<Type> &types) {
  types.append(adaptor.getOuts().size(), IndexType::get(context));
  return success();
}

static const LibraryOpInfo *findInfo(InvokeLibraryOp op) {
  std::optional<RegisteredOperationName> name = RegisteredOperationName::lookup(
      ("vyre." + op.getOpName()).str(), op.getContext());
  auto *interface = name ? name->getInterface<LibraryOpInterface>() : nullptr;
  return interface ? interface->getInfo() : nullptr;
}

static Value findOperand(ArrayAttr names, ValueRange values, StringRef name) {
  for (auto [given, value] :
       llvm::zip(names.getAsValueRange<StringAttr>(), values))
    if (given == name)
      return value;
  return nullptr;
}

/// What the first given port of the type `name`, `T` or `U`, holds; or null.
static Type findElementType(InvokeLibraryOp op, const LibraryOpInfo &info,
                            std::string_view name) {
  for (const Port &port : info.ports) {
    // Without its input, an output of `U` is an empty buffer of i32.
    Value given =
        port.kind == Port::Kind::Output && name == "T"
            ? findOperand(op.getOutNames(), op.getOuts(), port.name)
            : findOperand(op.getArgumentNames(), op.getArguments(), port.name);
    if (!given || port.type != name)
      continue;
    Type type = given.getType();
    if (auto memref = dyn_cast<MemRefType>(type))
      type = memref.getElementType();
    return type.isIndex() ? IntegerType::get(op.getContext(), 64) : type;
  }
  return nullptr;
}

static bool hasFlag(InvokeLibraryOp op, StringRef name) {
  return op.getFlags() && op.getFlags()->contains(name);
}

static LogicalResult verifyPorts(InvokeLibraryOp op, const LibraryOpInfo &info,
                                 bool areOutputs) {
  ArrayAttr names = areOutputs ? op.getOutNames() : op.getArgumentNames();
  ValueRange values = areOutputs ? op.getOuts() : op.getArguments();
  auto isOurs = [&](const Port &port) {
    return port.kind != Port::Kind::Flag &&
           (port.kind == Port::Kind::Output) == areOutputs;
  };
  if (names.size() != values.size())
    return op.emitOpError("needs a name for each operand");
  llvm::SmallDenseSet<StringRef> seen;
  for (StringRef name : names.getAsValueRange<StringAttr>()) {
    if (!seen.insert(name).second)
      return op.emitOpError("gives '") << name << "' twice";
    if (const Port *port = info.findPort(name); port && isOurs(*port)) {
      if (!port->enabledBy.empty() && !hasFlag(op, port->enabledBy))
        return op.emitOpError("gives '")
               << name << "' only with the flag " << StringRef(port->enabledBy);
      continue;
    }
    SmallVector<StringRef> known;
    for (const Port &port : llvm::make_filter_range(info.ports, isOurs))
      known.push_back(port.name);
    return op.emitOpError("has no ") << (areOutputs ? "output '" : "input '")
                                     << name << "'; it has " << known;
  }
  for (const Port &port : llvm::make_filter_range(info.ports, isOurs))
    if ((areOutputs ? port.role == Port::Role::Status : !port.isOptional) &&
        !seen.contains(port.name))
      return op.emitOpError("needs '") << StringRef(port.name) << "'";

  Type element = findElementType(op, info, "T");
  Type payload = findElementType(op, info, "U");
  if (payload && !isData(payload))
    return op.emitOpError("cannot take elements of ") << payload;
  auto isElement = [&](std::string_view name) {
    return parseElementType(op.getContext(), name) == element;
  };
  if (element &&
      !(info.elementTypes.empty() ? isData(element)
                                  : llvm::any_of(info.elementTypes, isElement)))
    return op.emitOpError("cannot take elements of ") << element;
  for (auto [name, given] :
       llvm::zip(names.getAsValueRange<StringAttr>(), values.getTypes()))
    if (Type wanted = getPortType(op.getContext(), *info.findPort(name),
                                  element, payload);
        failed(verifyHostType(op, name, given, wanted)))
      return failure();
  return success();
}

LogicalResult InvokeLibraryOp::verify() {
  const LibraryOpInfo *info = findInfo(*this);
  if (!info)
    return emitOpError("names no library op with ports: ") << getOpNameAttr();
  if (info->takesRegions)
    return emitOpError("cannot give ")
           << getOpNameAttr()
           << " its regions; invoke a vyre.program that holds it";
  if (getOuts().empty())
    return emitOpError("needs at least one output");
  // A flag outside `flags {...}` would otherwise be silently ignored.
  for (NamedAttribute attribute : (*this)->getDiscardableAttrs())
    if (!attribute.getName().strref().contains('.'))
      return emitOpError("takes ")
             << attribute.getName() << " only after `flags`";
  if (failed(verifyPorts(*this, *info, /*areOutputs=*/false)) ||
      failed(verifyPorts(*this, *info, /*areOutputs=*/true)))
    return failure();

  // The op's own verifier knows what its flags may be.
  OpBuilder detached(getContext());
  OwningOpRef<ProgramOp> program = buildProgram(detached);
  Operation &op = program->front().front();
  for (NamedAttribute flag :
       getFlags().value_or(DictionaryAttr::get(getContext()))) {
    if (const Port *port = info->findPort(flag.getName().strref());
        !port || port->kind != Port::Kind::Flag)
      return emitOpError("has no flag ") << flag.getName();
    if (op.getAttr(flag.getName()) != flag.getValue())
      return emitOpError("cannot give the flag ")
             << flag.getName() << " the value " << flag.getValue();
  }
  return mlir::verify(&op);
}

ProgramOp InvokeLibraryOp::buildProgram(OpBuilder &builder) {
  const LibraryOpInfo &info = *findInfo(*this);
  Type element = findElementType(*this, info, "T");
  Type payload = findElementType(*this, info, "U");
  auto program = ProgramOp::create(builder, getLoc(), getOpName());
  llvm::StringMap<Value> operands;
  for (StringRef name : getArgumentNames().getAsValueRange<StringAttr>())
    operands[name] = program.appendParameter(
        getPortType(getContext(), *info.findPort(name), element, payload),
        name);

  auto body = OpBuilder::atBlockEnd(&program.front());
  llvm::StringMap<bool> enabling;
  for (const Port &port : info.ports)
    if (!port.enabledBy.empty())
      enabling[port.enabledBy] = hasFlag(*this, port.enabledBy);
  Operation *op = createLibraryOp(body, getLoc(), info, operands, enabling, {},
                                  {}, element);
  for (NamedAttribute flag :
       getFlags().value_or(DictionaryAttr::get(getContext())))
    op->setAttr(flag.getName(), flag.getValue());
  SmallVector<Value> results;
  for (StringRef name : getOutNames().getAsValueRange<StringAttr>()) {
    results.push_back(getPortValue(cast<LibraryOpInterface>(op), name));
    program.appendResult(results.back().getType(), name);
  }
  ReturnOp::create(body, getLoc(), results);
  return program;
}
