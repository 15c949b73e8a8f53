//===- Scalars.cpp - Scalars, constants and assertions --------------------===//

#include "Converter.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace vyre::tensors {

/// A plan has only unsigned division.
static Expr divideSigned(Operation *op, Expr x, Expr y) {
  Expr quotient = x.getMagnitude().apply<arith::DivUIOp>(y.getMagnitude());
  Expr isNegative = (x ^ y).isNegative();
  quotient = (y == 0).select(0, quotient.negateIf(isNegative));
  Expr rest = (y == 0).select(0, x - quotient * y);
  if (isa<arith::FloorDivSIOp>(op))
    return ((rest != 0) & isNegative).select(quotient - 1, quotient);
  if (isa<arith::CeilDivSIOp>(op))
    return ((rest != 0) & ~isNegative).select(quotient + 1, quotient);
  return isa<arith::RemSIOp>(op) ? rest : quotient;
}

/// Null if a plan cannot compute the op.
Value Converter::computeOnHost(Operation *op) {
  using namespace arith;
  auto isPlain = [](Type type) {
    return type.isIndex() || (type.isInteger() && isScalar(type));
  };
  if (op->getNumResults() != 1 || !isPlain(op->getResult(0).getType()) ||
      !llvm::all_of(op->getOperandTypes(), isPlain) ||
      op->getNumOperands() == 0)
    return nullptr;
  Values operands;
  for (Value operand : op->getOperands())
    if (!operands.emplace_back(get(operand)->onHost))
      return nullptr;
  if (op->getOperand(0).getType().isIndex())
    for (Value &operand : operands)
      operand = host.resolve(operand);

  Expr x = host(operands.front()), y = host(operands.back());
  unsigned width =
      getStoredType(op->getResult(0).getType()).getIntOrFloatBitWidth();
  return TypeSwitch<Operation *, Value>(op)
      .Case<AddIOp, SubIOp, MulIOp, DivUIOp, CeilDivUIOp, RemUIOp, AndIOp,
            OrIOp, XOrIOp, ShLIOp, ShRUIOp, MinUIOp, MaxUIOp, MinSIOp, MaxSIOp>(
          [&]<typename Op>(Op) { return x.apply<Op>(y); })
      .Case<DivSIOp, RemSIOp, FloorDivSIOp, CeilDivSIOp>(
          [&](auto) { return divideSigned(op, x, y); })
      .Case(
          [&](CmpIOp compare) { return x.compare(compare.getPredicate(), y); })
      .Case([&](SelectOp) { return x.select(operands[1], y); })
      .Case<ExtUIOp, TruncIOp, IndexCastUIOp>(
          [&](auto) { return x.resize(width); })
      .Case<ExtSIOp, IndexCastOp>(
          [&](auto) { return x.resize(width, /*isSigned=*/true); })
      .Default(Value());
}

Converter::Converted Converter::convertScalarOp(Operation *op) {
  if (Value known = computeOnHost(op))
    return Tensors{graph.addOnHost(op->getResult(0).getType(), known)};

  Snippet snippet(op);
  if (failed(bind(snippet)))
    return failure();
  Tensors operands;
  SmallVector<std::pair<Tensor *, Reading>> readings;
  for (auto [value, tensor] : snippet.captured) {
    operands.push_back(tensor);
    readings.emplace_back(tensor, isa<TensorType>(value.getType())
                                      ? Reading::Often
                                      : Reading::InPlace);
  }
  graph.prepare(readings);
  Tensors results;
  for (OpResult result : op->getResults())
    results.push_back(graph.add(Tensor{getSignless(result.getType()),
                                       {},
                                       op->getLoc(),
                                       [=](Launch &e, const Position &) {
                                         return snippet.emit(
                                             e)[result.getResultNumber()];
                                       },
                                       operands,
                                       std::max(snippet.cost, 1u)}));
  return results;
}

/// The same elements, as a dense list of a type that `vyre.embed` takes. A
/// complex number is two.
static DenseElementsAttr getEmbeddable(ElementsAttr values) {
  Type element = values.getElementType(), stored = getStoredType(element);
  int64_t count = values.getNumElements();
  auto getList = [&](Type type) { return RankedTensorType::get(count, type); };
  auto dense = dyn_cast<DenseElementsAttr>(values);
  if (dense && element.isInteger() && !isScalar(getSignless(element)))
    return dense
        .mapValues(stored,
                   [&](const APInt &x) {
                     return x.zext(stored.getIntOrFloatBitWidth());
                   })
        .reshape(getList(stored));
  if (element.isInteger(1)) {
    stored = IntegerType::get(values.getContext(), 8);
    if (dense)
      return dense.mapValues(stored, [](const APInt &x) { return x.zext(8); })
          .reshape(getList(stored));
  }
  if (auto complex = dyn_cast<ComplexType>(stored)) {
    stored = complex.getElementType();
    count *= 2;
  }
  auto resource = dyn_cast<DenseResourceElementsAttr>(values);
  ArrayRef<char> bytes = dense      ? dense.getRawData()
                         : resource ? resource.getData()
                                    : ArrayRef<char>();
  if (!isScalar(stored) ||
      int64_t(bytes.size()) != count * stored.getIntOrFloatBitWidth() / 8)
    return nullptr;
  return DenseElementsAttr::getFromRawBuffer(getList(stored), bytes);
}

/// A constant of the type that stands for `attribute`'s.
static Value emitConstant(Emitter &e, Attribute attribute, Type type) {
  if (auto parts = dyn_cast<ArrayAttr>(attribute))
    return e.assemble(type, llvm::map_to_vector(parts, [&](Attribute part) {
                        return emitConstant(
                            e, part, cast<ComplexType>(type).getElementType());
                      }));
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return arith::ConstantOp::create(
        e, e.getIntegerAttr(type, integer.getValue()));
  return arith::ConstantOp::create(e, cast<TypedAttr>(attribute));
}

Converter::Converted Converter::convertConstant(arith::ConstantOp op) {
  auto addScalar = [&](Attribute value, Type type) {
    if (type.isIndex() || isScalar(type))
      return graph.addOnHost(type,
                             emitConstant(host, value, getStoredType(type)));
    return graph.add(
        Tensor{type, {}, op.getLoc(), [=](Launch &e, const Position &) {
                 return emitConstant(e, value, type);
               }});
  };
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (!type)
    return Tensors{addScalar(op.getValue(), op.getType())};

  Type element = getSignless(type.getElementType());
  Extents shape;
  for (int64_t size : type.getShape())
    shape.push_back(host.constant(size));
  auto dense = dyn_cast<DenseElementsAttr>(op.getValue());
  if (type.getNumElements() == 0)
    return Tensors{addList({}, element, shape)};
  // A short list may be a shape, which the program needs.
  constexpr int64_t maxListed = 8;
  if (dense && dense.isSplat()) {
    Tensor *scalar = addScalar(dense.getSplatValue<Attribute>(), element),
           *splat = graph.addSplat(scalar, shape);
    if (type.getNumElements() <= maxListed)
      splat->elements.assign(type.getNumElements(), scalar);
    return Tensors{splat};
  }
  if (dense && type.getNumElements() <= maxListed && element.isIntOrIndex())
    return Tensors{addList(llvm::map_to_vector(dense.getValues<Attribute>(),
                                               [&](Attribute value) {
                                                 return addScalar(value,
                                                                  element);
                                               }),
                           element, shape)};

  DenseElementsAttr values = getEmbeddable(cast<ElementsAttr>(op.getValue()));
  if (!values)
    return op.emitOpError(
        "needs dense values, or a resource that has all their bytes");
  Type stored = values.getElementType();
  Value buffer = EmbedOp::create(host, BufferType::get(stored), values);
  if (failed(buffer.getDefiningOp<EmbedOp>().verify()))
    return failure();
  if (stored == getStoredType(element))
    return Tensors{graph.addStored(element, shape, buffer)};
  Extents withParts = shape;
  withParts.push_back(host.constant(values.size() / type.getNumElements()));
  Tensor *parts = graph.addStored(stored, withParts, buffer);
  auto assemble = [=](Launch &e, Position position) -> Value {
    position.push_back(e.i32(0));
    Value first = e.read(*parts, position);
    if (element.isInteger(1))
      return e(first) != 0;
    position.back() = e.i32(1);
    return e.assemble(element, {first, e.read(*parts, position)});
  };
  return Tensors{
      graph.add(Tensor{element, shape, op.getLoc(), assemble, {parts}, 1})};
}

void Converter::failUnless(Tensor *condition, const Twine &message) {
  if (condition->onHost && !graph.isGuardedOnDevice()) {
    // Front ends state in this way which of their sizes are equal.
    auto test = condition->onHost.getDefiningOp<arith::CmpIOp>();
    if (test && test.getPredicate() == arith::CmpIPredicate::eq &&
        test.getLhs().getType().isInteger(64))
      return host.requireEqual(test.getLhs(), test.getRhs(), message);
    return host.require(condition->onHost, message);
  }
  Tensor *fails = graph.add(Tensor{host.getI32Type(),
                                   {},
                                   host.getLoc(),
                                   [=](Launch &e, const Position &) -> Value {
                                     return (~e(e.read(*condition))).resize(32);
                                   },
                                   {condition},
                                   1});
  // Where the code does not apply, no kernel writes to this.
  Value flag = AllocOp::create(host, BufferType::get(host.getI32Type()),
                               host.constant(1), /*uninit=*/false);
  flag = graph.scatter(fails, flag, [](Launch &e, const Position &) -> Value {
    return e.i32(0);
  });
  FailIfOp::create(host, flag, host.locate(message));
}

Converter::Converted Converter::convertAssertion(Operation *op) {
  auto assertion = cast<cf::AssertOp>(op);
  failUnless(get(assertion.getArg()), assertion.getMsg());
  return Tensors();
}

} // namespace vyre::tensors
