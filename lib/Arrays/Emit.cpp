//===- Emit.cpp - From a graph to a function on tensors -------------------===//
//
// Every node is a tensor of one dynamic axis, and is reshaped only for an
// operation that needs more. The compiler fuses through those reshapes.
//
//===----------------------------------------------------------------------===//

#include "Node.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

namespace vyre::arrays::core {

using namespace mlir;

//===----------------------------------------------------------------------===//
// Element-wise functions
//===----------------------------------------------------------------------===//

namespace {
/// The ops of a function for each kind of number, where it has one.
struct Operator {
  StringRef get(char kind) const {
    return kind == 'f'   ? onFloats
           : kind == 'i' ? onSigned
           : kind == 'u' ? onUnsigned
                         : onBooleans;
  }

  StringRef name;
  size_t numOperands;
  StringRef onFloats, onSigned = "", onUnsigned = onSigned, onBooleans = "";
};

struct Comparison {
  StringRef name;
  arith::CmpFPredicate onFloats;
  arith::CmpIPredicate onSigned, onUnsigned;
};
} // namespace

static constexpr Operator operators[] = {
    {"add", 2, "arith.addf", "arith.addi", "arith.addi", "arith.ori"},
    {"subtract", 2, "arith.subf", "arith.subi"},
    {"multiply", 2, "arith.mulf", "arith.muli", "arith.muli", "arith.andi"},
    {"divide", 2, "arith.divf", "arith.divsi", "arith.divui"},
    {"remainder", 2, "arith.remf", "arith.remsi", "arith.remui"},
    {"maximum", 2, "arith.maximumf", "arith.maxsi", "arith.maxui", "arith.ori"},
    {"minimum", 2, "arith.minimumf", "arith.minsi", "arith.minui",
     "arith.andi"},
    {"and", 2, "", "arith.andi", "arith.andi", "arith.andi"},
    {"or", 2, "", "arith.ori", "arith.ori", "arith.ori"},
    {"xor", 2, "", "arith.xori", "arith.xori", "arith.xori"},
    {"shift_left", 2, "", "arith.shli"},
    {"shift_right", 2, "", "arith.shrsi", "arith.shrui"},
    {"pow", 2, "math.powf", "math.ipowi", ""},
    {"atan2", 2, "math.atan2"},
    {"copysign", 2, "math.copysign"},
    {"negate", 1, "arith.negf"},
    {"abs", 1, "math.absf", "math.absi", ""},
};

static constexpr StringRef floatFunctions[] = {
    "acos",      "acosh", "asin",  "asinh", "atan", "atanh", "ceil",  "cos",
    "cosh",      "exp",   "expm1", "floor", "log",  "log10", "log1p", "log2",
    "roundeven", "sin",   "sinh",  "sqrt",  "tan",  "tanh",  "trunc"};

static constexpr Comparison comparisons[] = {
    {"equal", arith::CmpFPredicate::OEQ, arith::CmpIPredicate::eq,
     arith::CmpIPredicate::eq},
    {"not_equal", arith::CmpFPredicate::UNE, arith::CmpIPredicate::ne,
     arith::CmpIPredicate::ne},
    {"less", arith::CmpFPredicate::OLT, arith::CmpIPredicate::slt,
     arith::CmpIPredicate::ult},
    {"less_equal", arith::CmpFPredicate::OLE, arith::CmpIPredicate::sle,
     arith::CmpIPredicate::ule},
};

template <typename Row, size_t count>
static const Row *findRow(const Row (&table)[count], StringRef name) {
  const Row *row = std::ranges::find(table, name, &Row::name);
  return row == std::end(table) ? nullptr : row;
}

DType checkFunction(std::string_view function,
                    std::span<const DType> operands) {
  bool selects =
      function == "select" && operands.size() == 3 && operands[0].kind == 'b';
  if (!operands.empty() && llvm::all_equal(operands.subspan(selects))) {
    DType type = operands.back();
    const Operator *op = findRow(operators, function);
    if (findRow(comparisons, function) && operands.size() == 2)
      return DType::of<bool>();
    if (selects ||
        (op && op->numOperands == operands.size() &&
         !op->get(type.kind).empty()) ||
        (llvm::is_contained(floatFunctions, StringRef(function)) &&
         operands.size() == 1 && type.kind == 'f'))
      return type;
  }
  throw Error("there is no function '" + std::string(function) +
              "' of such operands");
}

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

namespace {
class FunctionBuilder : public ImplicitLocOpBuilder {
public:
  explicit FunctionBuilder(MLIRContext &context)
      : ImplicitLocOpBuilder(UnknownLoc::get(&context), &context) {}

  OwningOpRef<func::FuncOp> build(const Steps &steps);

private:
  using Sizes = SmallVector<OpFoldResult>;

  Type getElement(DType type);
  static Type getList(Type element) {
    return RankedTensorType::get(ShapedType::kDynamic, element);
  }
  Value addParameter(Type type) { return body->addArgument(type, getLoc()); }
  Value toValue(OpFoldResult size) {
    return getValueOrCreateConstantIndexOp(*this, getLoc(), size);
  }
  Value reshape(Value list, const Sizes &sizes);
  Value flatten(Value tensor);
  Value makeEmpty(const Sizes &sizes, Type element) {
    return tensor::EmptyOp::create(*this, sizes, element);
  }
  Value makeFilled(const Sizes &sizes, Value scalar) {
    return linalg::FillOp::create(*this, scalar,
                                  makeEmpty(sizes, scalar.getType()))
        .getResult(0);
  }
  Value makeZero(Type element) {
    return arith::ConstantOp::create(*this, getZeroAttr(element));
  }

  Value emit(const Node &node, ValueRange operands, const Sizes &extents);
  Value apply(StringRef function, char kind, ValueRange operands);
  Value convert(Value x, DType from, DType to);
  Value getIdentity(StringRef function, DType type);

  Block *body = nullptr;
};
} // namespace

Type FunctionBuilder::getElement(DType type) {
  if (type.kind != 'f')
    return getIntegerType(type.kind == 'b' ? 1 : 8 * type.size);
  return type.size == 2   ? Type(getF16Type())
         : type.size == 4 ? Type(getF32Type())
                          : getF64Type();
}

Value FunctionBuilder::reshape(Value list, const Sizes &sizes) {
  Value shape = tensor::FromElementsOp::create(
      *this, llvm::map_to_vector(
                 sizes, [&](OpFoldResult size) { return toValue(size); }));
  return tensor::ReshapeOp::create(
      *this,
      RankedTensorType::get(decomposeMixedValues(sizes).first,
                            getElementTypeOrSelf(list)),
      list, shape);
}

Value FunctionBuilder::flatten(Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  if (type.getRank() > 1)
    tensor = tensor::CollapseShapeOp::create(
        *this, tensor,
        SmallVector<ReassociationIndices>{
            llvm::to_vector<2>(llvm::seq(type.getRank()))});
  return createOrFold<tensor::CastOp>(getList(type.getElementType()), tensor);
}

Value FunctionBuilder::apply(StringRef function, char kind,
                             ValueRange operands) {
  if (function == "select")
    return arith::SelectOp::create(*this, operands[0], operands[1],
                                   operands[2]);
  if (const Comparison *comparison = findRow(comparisons, function)) {
    if (kind == 'f')
      return arith::CmpFOp::create(*this, comparison->onFloats, operands[0],
                                   operands[1]);
    return arith::CmpIOp::create(
        *this, kind == 'i' ? comparison->onSigned : comparison->onUnsigned,
        operands[0], operands[1]);
  }
  const Operator *op = findRow(operators, function);
  StringAttr name =
      getStringAttr(op ? op->get(kind).str() : "math." + function.str());
  return OpBuilder::create(getLoc(), name, operands, operands.front().getType())
      ->getResult(0);
}

Value FunctionBuilder::convert(Value x, DType from, DType to) {
  Type list = getList(getElement(to));
  if (to.kind == 'b') {
    Value zeros = makeFilled({tensor::DimOp::create(*this, x, 0).getResult()},
                             makeZero(getElement(from)));
    return apply("not_equal", from.kind, {x, zeros});
  }
  if (list == x.getType())
    return x;
  bool widens = to.size > from.size || from.kind == 'b';
  StringRef name = from.kind == 'f' && to.kind == 'f'
                       ? (widens ? "extf" : "truncf")
                   : from.kind == 'f' ? (to.kind == 'i' ? "fptosi" : "fptoui")
                   : to.kind == 'f'   ? (from.kind == 'i' ? "sitofp" : "uitofp")
                   : widens           ? (from.kind == 'i' ? "extsi" : "extui")
                                      : "trunci";
  return OpBuilder::create(getLoc(), getStringAttr("arith." + name), x, list)
      ->getResult(0);
}

Value FunctionBuilder::getIdentity(StringRef function, DType type) {
  using enum arith::AtomicRMWKind;
  bool isFloat = type.kind == 'f', isSigned = type.kind == 'i';
  arith::AtomicRMWKind kind = function == "add"        ? (isFloat ? addf : addi)
                              : function == "multiply" ? (isFloat ? mulf : muli)
                              : function == "maximum"  ? (isFloat    ? maximumf
                                                          : isSigned ? maxs
                                                                     : maxu)
                                                       : (isFloat    ? minimumf
                                                          : isSigned ? mins
                                                                     : minu);
  return arith::getIdentityValue(kind, getElement(type), *this, getLoc());
}

Value FunctionBuilder::emit(const Node &node, ValueRange operands,
                            const Sizes &extents) {
  Type element = getElement(node.type);
  switch (node.kind) {
  case Node::Kind::Stored:
    return operands.front();
  case Node::Kind::Fill:
    return makeFilled(extents, operands.front());
  case Node::Kind::Iota:
    return tensor::GenerateOp::create(
        *this, getList(element), toValue(extents[0]),
        [&](OpBuilder &inner, Location loc, ValueRange index) {
          tensor::YieldOp::create(
              inner, loc,
              arith::IndexCastUIOp::create(inner, loc, element, index[0]));
        });
  case Node::Kind::Apply:
    return apply(node.function, node.operands.back()->type.kind, operands);
  case Node::Kind::Convert:
    return convert(operands[0], node.operands[0]->type, node.type);
  case Node::Kind::Bitcast:
    return createOrFold<arith::BitcastOp>(getList(element), operands[0]);
  case Node::Kind::Repeat:
    return linalg::BroadcastOp::create(
               *this, reshape(operands[0], {extents[0], extents[2]}),
               makeEmpty(extents, element), ArrayRef<int64_t>{1})
        ->getResult(0);
  case Node::Kind::Reduce:
    return linalg::ReduceOp::create(
               *this, reshape(operands[0], extents),
               makeFilled({extents[0], extents[2]},
                          getIdentity(node.function, node.type)),
               ArrayRef<int64_t>{1},
               [&](OpBuilder &inner, Location, ValueRange pair) {
                 InsertionGuard outer(*this);
                 restoreInsertionPoint(inner.saveInsertionPoint());
                 linalg::YieldOp::create(
                     *this, apply(node.function, node.type.kind, pair));
               })
        .getResult(0);
  case Node::Kind::Gather:
    return linalg::MapOp::create(
               *this, operands[1],
               makeEmpty(
                   {tensor::DimOp::create(*this, operands[1], 0).getResult()},
                   element),
               [&](OpBuilder &inner, Location loc, ValueRange index) {
                 Value place = arith::IndexCastUIOp::create(
                     inner, loc, getIndexType(), index[0]);
                 linalg::YieldOp::create(
                     inner, loc,
                     tensor::ExtractOp::create(inner, loc, operands[0], place)
                         .getResult());
               })
        ->getResult(0);
  case Node::Kind::Concatenate: {
    SmallVector<Value> parts;
    for (auto [part, width] :
         llvm::zip_equal(operands, llvm::drop_begin(extents)))
      parts.push_back(reshape(part, {extents[0], width}));
    return tensor::ConcatOp::create(*this, /*dim=*/1, parts);
  }
  case Node::Kind::Product:
    return linalg::BatchMatmulOp::create(
               *this,
               ValueRange{
                   reshape(operands[0], {extents[0], extents[1], extents[2]}),
                   reshape(operands[1], {extents[0], extents[2], extents[3]})},
               makeFilled({extents[0], extents[1], extents[3]},
                          makeZero(element)))
        .getResult(0);
  }
  llvm_unreachable("every kind returns");
}

OwningOpRef<func::FuncOp> FunctionBuilder::build(const Steps &steps) {
  OwningOpRef<func::FuncOp> function =
      func::FuncOp::create(*this, "array", getFunctionType({}, {}));
  setInsertionPointToStart(body = function->addEntryBlock());
  DenseMap<const Node *, Value> values;
  DenseMap<uint64_t, OpFoldResult> sizes = {{1, getIndexAttr(1)}};
  for (const Node *node : steps) {
    SmallVector<Value> operands;
    for (const std::shared_ptr<Node> &operand : node->operands)
      operands.push_back(values.at(operand.get()));
    if (node->kind == Node::Kind::Stored)
      operands.push_back(addParameter(getList(getElement(node->type))));
    if (node->kind == Node::Kind::Fill)
      operands.push_back(addParameter(getElement(node->type)));
    Sizes extents;
    for (uint64_t extent : node->extents) {
      OpFoldResult &size = sizes[extent];
      if (!size)
        size = addParameter(getIndexType());
      extents.push_back(size);
    }
    values[node] = flatten(emit(*node, operands, extents));
  }
  Value result = values.at(steps.back());
  func::ReturnOp::create(*this, result);
  function->setType(
      getFunctionType(body->getArgumentTypes(), result.getType()));
  return function;
}

std::string emitFunction(const Steps &steps) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<func::FuncDialect, linalg::LinalgDialect,
                      math::MathDialect, tensor::TensorDialect>();
  std::string text;
  llvm::raw_string_ostream os(text);
  FunctionBuilder(context).build(steps)->print(os);
  return text;
}

} // namespace vyre::arrays::core
