//===- Converter.cpp - From a function to a program -----------------------===//

#include "Converter.h"
#include "vyre/Analysis/Contains.h"

#include "Format.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace vyre::tensors {

static bool isWhole(Type type) { return isa<TensorType, BaseMemRefType>(type); }

static Type getElement(Type type) {
  return isWhole(type) ? cast<ShapedType>(type).getElementType() : type;
}

static LogicalResult checkType(Value value) {
  Type type = value.getType();
  if (isWhole(type) && !cast<ShapedType>(type).hasRank())
    return emitError(value.getLoc(), "a device needs to know the rank of ")
           << type;
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && tensor.getEncoding())
    return emitError(value.getLoc(), "a device has only dense tensors, not ")
           << type;
  if (!getStoredType(getElement(type)))
    return emitError(value.getLoc(), "a device cannot hold ") << type;
  return success();
}

//===----------------------------------------------------------------------===//
// Sizes
//===----------------------------------------------------------------------===//

FailureOr<Extents> Converter::getExtents(ArrayRef<OpFoldResult> sizes,
                                         Operation *op) {
  Extents extents;
  for (OpFoldResult size : sizes) {
    Value extent = getScalar(size)->onHost;
    if (!extent)
      return op->emitOpError(
          "has a size that depends on a tensor's elements; sizes must follow "
          "from the function's shapes and scalars");
    extents.push_back(host(extent).resize(64, /*isSigned=*/true));
  }
  return extents;
}

Tensor *Converter::getScalar(OpFoldResult index) {
  if (auto value = dyn_cast<Value>(index))
    return get(value);
  return graph.addOnHost(host.getIndexType(),
                         host.constant(*getConstantIntValue(index)));
}

void Converter::requireShape(const Extents &shape, const Extents &wanted,
                             const Twine &what) {
  for (auto [axis, size, other] : llvm::enumerate(shape, wanted))
    host.requireEqual(size, other,
                      what + " differ in size along axis " + Twine(axis));
}

Tensor *Converter::addList(const Tensors &scalars, Type element,
                           const Extents &shape) {
  SmallVector<std::pair<Tensor *, Reading>> operands;
  for (Tensor *scalar : scalars)
    operands.emplace_back(scalar, Reading::Often);
  graph.prepare(operands);
  auto pick = [=](Launch &e, const Position &position) {
    Expr place = e.join(position, shape);
    Value picked = e.zero(element);
    for (auto [index, scalar] : llvm::enumerate(scalars))
      picked = (place == index).select(e.read(*scalar), picked);
    return picked;
  };
  Tensor *list = graph.add(Tensor{element, shape, host.getLoc(), pick, scalars,
                                  unsigned(scalars.size())});
  list->elements = scalars;
  return list;
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

void Converter::define(Value value, Tensor *tensor) {
  tensors[value] = tensor;
  // What a type says of the shape is checked here, and known from here on.
  if (auto type = dyn_cast<ShapedType>(value.getType()); type && isWhole(type))
    for (auto [axis, size] : llvm::enumerate(type.getShape()))
      if (ShapedType::isStatic(size))
        host.requireEqual(tensor->shape[axis], host.constant(size),
                          "the size along axis " + Twine(axis) + " must be " +
                              Twine(size));
  auto readsElements = [](OpOperand &use) {
    auto structured = dyn_cast<linalg::LinalgOp>(use.getOwner());
    return structured ? structured.payloadUsesValueFromOperand(&use)
                      : !isa<tensor::DimOp>(use.getOwner());
  };
  if (llvm::count_if(value.getUses(), readsElements) > 1)
    graph.share(tensor);
}

static bool touchesWhole(Operation *op) {
  return hasType<TensorType, BaseMemRefType>(op);
}

/// Whether a kernel can run the op, regions and all, for one element.
static bool isScalarCode(Operation *root) {
  return !containsAny(root, [](Operation *op) {
    return isa<cf::AssertOp>(op) ||
           (touchesWhole(op) && !isa<tensor::DimOp, tensor::ExtractOp>(op));
  });
}

Converter::Converted Converter::convert(Operation *op) {
  if (isa<scf::ForOp, scf::WhileOp>(op) && isScalarCode(op))
    return convertScalarOp(op);
  return TypeSwitch<Operation *, Converted>(op)
      .Case([&](linalg::LinalgOp structured) {
        return convertStructuredOp(*this, structured);
      })
      .Case(
          [&](arith::ConstantOp constant) { return convertConstant(constant); })
      .Case([&](linalg::PackOp pack) { return convertPack(pack); })
      .Case([&](linalg::UnPackOp unpack) { return convertUnPack(unpack); })
      .Case([&](linalg::SoftmaxOp) -> Converted {
        return op->emitOpError("needs a tensor of floats");
      })
      .Case([&](cf::AssertOp) { return convertAssertion(op); })
      .Case([&](scf::IfOp branch) { return convertIf(branch); })
      .Case([&](scf::ForOp loop) { return convertFor(loop); })
      .Case([&](scf::WhileOp loop) { return convertWhile(loop); })
      .Default([&](Operation *) -> Converted {
        if (touchesWhole(op))
          return convertTensorOp(op);
        if (op->getNumRegions() != 0 || !isMemoryEffectFree(op))
          return op->emitOpError("is not supported in a function on tensors");
        return convertScalarOp(op);
      });
}

LogicalResult Converter::convert(Block &block) {
  for (Operation &op : block.without_terminator()) {
    if (!llvm::all_of(op.getResults(), [](Value result) {
          return succeeded(checkType(result));
        }))
      return failure();
    host.setLoc(op.getLoc());
    Converted results = convert(&op);
    if (failed(results))
      return failure();
    // An op on memrefs gives each output new contents.
    auto structured = dyn_cast<DestinationStyleOpInterface>(op);
    bool updates = structured && op.getNumResults() == 0;
    for (auto [value, tensor] : llvm::zip_equal(
             updates ? ValueRange(structured.getDpsInits()) : op.getResults(),
             *results))
      if (tensor && updates)
        tensors[value] = tensor;
      else if (tensor)
        define(value, tensor);
  }
  return success();
}

//===----------------------------------------------------------------------===//
// The signature
//===----------------------------------------------------------------------===//

/// Frameworks mark only their unsigned integers.
static bool isSigned(Type element) {
  return element.isIntOrIndex() && !element.isUnsignedInteger() &&
         !element.isInteger(1);
}

static ArrayRef<int64_t> getStatedShape(Type type) {
  return isWhole(type) ? cast<ShapedType>(type).getShape()
                       : ArrayRef<int64_t>();
}

static DenseI64ArrayAttr describeShape(Builder &builder, Type type) {
  return builder.getDenseI64ArrayAttr(
      llvm::map_to_vector(getStatedShape(type), [](int64_t size) {
        return ShapedType::isDynamic(size) ? format::dynamicSize : size;
      }));
}

Tensor *Converter::addParameter(BlockArgument argument) {
  std::string name = "arg" + std::to_string(argument.getArgNumber());
  Type type = argument.getType(), element = getSignless(getElement(type)),
       stored = getStoredType(element);
  if (!isWhole(type) && isScalar(stored))
    return graph.addOnHost(element, program.appendParameter(stored, name));

  BlockArgument buffer = program.appendParameter(BufferType::get(stored), name);
  program.setArgAttr(buffer.getArgNumber(), VyreDialect::shapeAttrName,
                     describeShape(host, type));
  Extents shape;
  for (auto [axis, size] : llvm::enumerate(getStatedShape(type)))
    shape.push_back(ShapedType::isStatic(size)
                        ? Value(host.constant(size))
                        : program.appendParameter(host.getI64Type(),
                                                  name + format::sizeSuffix +
                                                      std::to_string(axis)));
  host.require(host(CapacityOp::create(host, buffer)) == host.count(shape),
               "'" + name + "' does not have as many elements as its shape");
  return graph.addStored(element, shape, buffer);
}

void Converter::addResult(Tensor *tensor, Type type, Values &buffers) {
  unsigned position = program.getNumResults();
  buffers.push_back(graph.store(tensor));
  program.appendResult(buffers.back().getType(),
                       "result" + std::to_string(position));
  program.setResultAttr(position, VyreDialect::shapeAttrName,
                        describeShape(host, type));
  if (isSigned(getElement(type)))
    program.setResultAttr(position, VyreDialect::signedAttrName,
                          host.getUnitAttr());
}

LogicalResult Converter::convert(func::FuncOp function,
                                 SmallVectorImpl<Extents> &shapes) {
  for (BlockArgument argument : function.getArguments()) {
    if (failed(checkType(argument)))
      return failure();
    host.setLoc(argument.getLoc());
    tensors[argument] = addParameter(argument);
  }
  if (failed(convert(function.front())))
    return failure();

  Operation *end = function.front().getTerminator();
  host.setLoc(end->getLoc());
  Values buffers;
  for (Value result : end->getOperands()) {
    addResult(get(result), result.getType(), buffers);
    shapes.push_back(
        llvm::map_to_vector<6>(get(result)->shape, [&](Value size) -> Value {
          return host.resolve(size);
        }));
  }
  // A caller learns each result's dynamic sizes from another.
  for (auto [position, type] : llvm::enumerate(end->getOperandTypes())) {
    Tensors sizes;
    for (auto [size, extent] :
         llvm::zip_equal(getStatedShape(type), shapes[position]))
      if (ShapedType::isDynamic(size) && function.isPublic())
        sizes.push_back(graph.addOnHost(host.getI64Type(), extent));
    // One follows from the length.
    if (sizes.empty() ||
        (sizes.size() == 1 && !llvm::is_contained(getStatedShape(type), 0)))
      continue;
    buffers.push_back(graph.store(
        addList(sizes, host.getI64Type(), {host.constant(sizes.size())})));
    program.appendResult(
        buffers.back().getType(),
        (program.getResultName(position) + format::sizesSuffix).str());
  }
  ReturnOp::create(host, buffers);
  return success();
}

} // namespace vyre::tensors
