//===- LibraryOp.cpp - How a library adds an op ---------------------------===//

#include "vyre/Dialect/LibraryOp.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace vyre;

#include "vyre/Dialect/LibraryOp.cpp.inc"

/// The first operand or result that holds `T`, or null.
static Value findTypedValue(LibraryOpInterface op) {
  for (const Port &port : op.getInfo()->ports)
    if (Value value = port.type == "T" ? getPortValue(op, port.name) : nullptr)
      return value;
  return nullptr;
}

LogicalResult vyre::detail::verifyLibraryOp(Operation *op) {
  // MLIR would keep a misspelt flag as a discardable attribute, to no effect.
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (!attribute.getName().strref().contains('.'))
      return op->emitOpError("has no flag ") << attribute.getName();

  const LibraryOpInfo *info = cast<LibraryOpInterface>(op).getInfo();
  if (!info)
    return success();
  for (const Port &port : info->ports)
    if (auto choice = op->getAttrOfType<StringAttr>(port.name);
        choice && !port.isText() &&
        !llvm::is_contained(port.choices, std::string_view(choice.getValue())))
      return op->emitOpError("has no ")
             << StringRef(port.name) << " " << choice << "; it has "
             << llvm::to_vector_of<StringRef>(port.choices);
  // A region says what to do with elements of any type.
  if (info->elementTypes.empty() || op->getNumOperands() == 0 ||
      op->getNumRegions() != 0)
    return success();
  Type given = getMemoryElementType(
      findTypedValue(cast<LibraryOpInterface>(op)).getType());
  llvm::SetVector<Type> allowed;
  for (StringRef name : info->elementTypes)
    allowed.insert(parseElementType(op->getContext(), name));
  if (!allowed.contains(given))
    return op->emitOpError("takes elements of ")
           << allowed.getArrayRef() << ", but got " << given;
  return success();
}

LogicalResult vyre::detail::verifyMonoid(Operation *op) {
  Type element = getMemoryElementType(
      findTypedValue(cast<LibraryOpInterface>(op)).getType());
  auto maps = [&](Region &region, ArrayRef<Type> arguments) {
    Operation &yield = region.front().back();
    return llvm::equal(region.getArgumentTypes(), arguments) &&
           isa<YieldOp>(yield) &&
           llvm::equal(yield.getOperandTypes(), ArrayRef(element));
  };
  if (!maps(op->getRegion(0), {}))
    return op->emitOpError("needs an identity that takes nothing and yields ")
           << element;
  if (!maps(op->getRegion(1), {element, element}))
    return op->emitOpError("needs a combiner that takes two of ")
           << element << " and yields one";
  return success();
}

std::vector<const LibraryOpInfo *> vyre::getLibraryOps(MLIRContext &context) {
  context.loadDialect<VyreDialect>();
  std::vector<const LibraryOpInfo *> ops;
  for (RegisteredOperationName name : context.getRegisteredOperations())
    if (auto *interface = name.getInterface<LibraryOpInterface>())
      if (const LibraryOpInfo *info = interface->getInfo())
        ops.push_back(info);
  std::ranges::sort(ops, {}, &LibraryOpInfo::name);
  return ops;
}

Type vyre::parseElementType(MLIRContext *context, StringRef name) {
  return parseType(name.starts_with("u") ? ("i" + name.drop_front()).str()
                                         : name.str(),
                   context);
}

Type vyre::getPortType(MLIRContext *context, const Port &port, Type elementType,
                       Type payloadType) {
  if (port.type == "U")
    return BufferType::get(payloadType ? payloadType
                                       : IntegerType::get(context, 32));
  Type type = port.type == "T" ? elementType : parseType(port.type, context);
  return port.kind == Port::Kind::Scalar ? type : BufferType::get(type);
}

SmallVector<const Port *> vyre::getResultPorts(Operation *op,
                                               const LibraryOpInfo &info) {
  SmallVector<const Port *> ports;
  for (const Port &port : info.ports)
    if (port.kind == Port::Kind::Output &&
        (port.enabledBy.empty() || op->hasAttr(port.enabledBy)))
      ports.push_back(&port);
  return ports;
}

Type vyre::getSumType(Type values, bool widens) {
  Type element = getMemoryElementType(values);
  return BufferType::get(widens && element.isInteger()
                             ? IntegerType::get(values.getContext(), 64)
                             : element);
}

Type vyre::getMomentType(Type values, bool widens) {
  Type element = getMemoryElementType(values);
  Builder builder(values.getContext());
  return BufferType::get(element.isF64() || (widens && element.isInteger())
                             ? builder.getF64Type()
                             : builder.getF32Type());
}

bool vyre::isSignedResult(OpResult result, function_ref<bool(Value)> isSigned) {
  auto op = dyn_cast<LibraryOpInterface>(result.getOwner());
  const LibraryOpInfo *info = op ? op.getInfo() : nullptr;
  if (!info || !getMemoryElementType(result.getType()).isInteger())
    return false;
  const Port &port = *getResultPorts(op, *info)[result.getResultNumber()];
  if (port.role == Port::Role::Payload) {
    Value moved = getPortValue(op, info->findPort(port.role)->name);
    return moved && isSigned(moved);
  }
  if (port.type != "T")
    return port.role == Port::Role::Signed;
  const Port *flag = info->findPort(Port::Role::Sign);
  if (flag && op->hasAttr(flag->name))
    return true;
  // A sum that wraps has the same bits for either sign.
  Value typed = findTypedValue(op);
  bool ignoresSign = !flag || (port.role == Port::Role::Sum &&
                               result.getType() == typed.getType());
  return ignoresSign && typed != result && isSigned(typed);
}

Operation *vyre::createLibraryOp(
    OpBuilder &builder, Location loc, const LibraryOpInfo &info,
    const llvm::StringMap<Value> &operands, const llvm::StringMap<bool> &flags,
    const llvm::StringMap<std::string> &choices,
    const llvm::StringMap<std::vector<std::string>> &texts, Type elementType) {
  OperationState state(loc, ("vyre." + StringRef(info.name)).str());
  auto findType = [&](std::string_view name, Type byDefault) {
    for (const Port &port : info.ports)
      if (Value given = operands.lookup(port.name); given && port.type == name)
        return getMemoryElementType(given.getType());
    return byDefault ? byDefault : builder.getI32Type();
  };
  elementType = findType("T", elementType);
  Type payloadType = findType("U", nullptr);
  SmallVector<int32_t> segments;
  for (const Port &port : info.ports) {
    if (port.isWidened()) {
      auto getType = port.role == Port::Role::Sum ? getSumType : getMomentType;
      const Port *widen = info.findPort(Port::Role::Widen);
      state.addTypes(getType(elementType, flags.lookup(widen->name)));
    } else if (port.kind == Port::Kind::Output) {
      if (port.enabledBy.empty() || flags.lookup(port.enabledBy))
        state.addTypes(
            getPortType(builder.getContext(), port, elementType, payloadType));
    } else if (port.isText()) {
      if (!texts.contains(port.name))
        continue;
      // The verifier refuses a list for a single string.
      ArrayAttr list = builder.getStrArrayAttr(
          llvm::to_vector_of<StringRef>(texts.at(port.name)));
      state.addAttribute(
          port.name, port.isTextList() || list.size() != 1 ? list : list[0]);
    } else if (port.kind == Port::Kind::Flag) {
      if (choices.contains(port.name))
        state.addAttribute(port.name,
                           builder.getStringAttr(choices.at(port.name)));
      else if (flags.lookup(port.name))
        state.addAttribute(port.name, builder.getUnitAttr());
    } else {
      Value operand = operands.lookup(port.name);
      if (operand)
        state.addOperands(operand);
      segments.push_back(operand ? 1 : 0);
    }
  }
  using Segmented = OpTrait::AttrSizedOperandSegments<void>;
  if (state.name.hasTrait<OpTrait::AttrSizedOperandSegments>())
    state.addAttribute(Segmented::getOperandSegmentSizeAttr(),
                       builder.getDenseI32ArrayAttr(segments));
  return builder.create(state);
}

Value vyre::getPortValue(LibraryOpInterface op, StringRef name) {
  const LibraryOpInfo *info = op.getInfo();
  if (!info)
    return nullptr;
  unsigned operand = 0;
  for (const Port &port : info->ports) {
    if (port.kind != Port::Kind::Input && port.kind != Port::Kind::Scalar)
      continue;
    OperandRange given = op.getPortOperands(operand++);
    if (StringRef(port.name) == name)
      return given.empty() ? nullptr : given.front();
  }
  for (auto [port, result] :
       llvm::zip(getResultPorts(op, *info), op->getResults()))
    if (StringRef(port->name) == name)
      return result;
  return nullptr;
}

bool vyre::acceptsFusion(Operation *op, Value buffer) {
  auto ported = dyn_cast<LibraryOpInterface>(op);
  const LibraryOpInfo *info = ported ? ported.getInfo() : nullptr;
  if (!info)
    return false;
  // The flag of an overflow may be one more than `maxOwnArguments`.
  if (const Port *checked = info->findPort(Port::Role::Checked);
      checked && op->hasAttr(checked->name))
    return false;
  return llvm::any_of(info->ports, [&](const Port &port) {
    return port.acceptsFusion && getPortValue(ported, port.name) == buffer;
  });
}

ElementwiseOpInterface vyre::getFusedProducer(OpOperand &input) {
  auto map = input.get().getDefiningOp<ElementwiseOpInterface>();
  if (map && map.getIntoConsumer() && map->hasOneUse() &&
      acceptsFusion(input.getOwner(), input.get()))
    return map;
  return nullptr;
}

ElementwiseOpInterface vyre::getFusedConsumer(OpResult output) {
  if (!output.hasOneUse() || !acceptsFusion(output.getOwner(), output))
    return nullptr;
  auto map = dyn_cast<ElementwiseOpInterface>(*output.user_begin());
  if (map && map.getIntoProducer() && !map.getIntoConsumer() &&
      map->getBlock() == output.getParentBlock())
    return map;
  return nullptr;
}

void vyre::nameResultsAfterPorts(Operation *op, const LibraryOpInfo &info,
                                 OpAsmSetValueNameFn setName) {
  for (auto [port, result] :
       llvm::zip(getResultPorts(op, info), op->getResults()))
    setName(result, port->name);
}
