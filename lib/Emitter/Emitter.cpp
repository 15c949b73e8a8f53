//===- Emitter.cpp - Writing expansions as formulas -----------------------===//

#include "vyre/Emitter/Emitter.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

unsigned Expr::getWidth() const {
  return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
}

Expr Expr::like(Operand operand) const {
  return operand.value ? (*emitter)(operand.value)
                       : emitter->constant(getType(), operand.constant);
}

Expr Expr::compare(Predicate predicate, Operand other) const {
  return emitter->emit<arith::CmpIOp>(predicate, value, like(other).value);
}

Expr Expr::multiplyHigh(Operand other) const {
  Emitter &e = *emitter;
  Expr x = *this, y = like(other);
  unsigned width = getWidth();
  if (width < 32)
    return (x.resize(32) * y.resize(32) >> width).resize(width);
  if (width == 32)
    return e(arith::MulUIExtendedOp::create(e, x, y).getHigh());
  auto product = [&](Expr a, Expr b) {
    return e.i64(a * b, a.multiplyHigh(b));
  };
  Expr middle = product(x.high(), y.low()) + (product(x.low(), y.low()) >> 32);
  Expr carry = product(x.low(), y.high()) + middle.low().resize(64);
  return product(x.high(), y.high()) + (middle >> 32) + (carry >> 32);
}

// Vulkan counts bits in 32-bit integers only.
Expr Expr::countLeadingZeros() const {
  if (getWidth() == 64) {
    Expr isShort = high() == 0;
    return isShort.select(low(), high()).countLeadingZeros() +
           isShort.select(emitter->i32(32), 0);
  }
  return emitter->emit<math::CountLeadingZerosOp>(resize(32)) -
         (32 - getWidth());
}

Expr Expr::select(Operand ifTrue, Operand ifFalse) const {
  Expr model = (*emitter)(ifTrue.value ? ifTrue.value : ifFalse.value);
  Value first = model.like(ifTrue), second = model.like(ifFalse);
  return emitter->emit<arith::SelectOp>(value, first, second);
}

Expr Expr::resize(unsigned width, bool isSigned) const {
  Type type = emitter->getIntegerType(width);
  if (width == getWidth())
    return *this;
  if (width < getWidth())
    return emitter->emit<arith::TruncIOp>(type, value);
  return isSigned ? emitter->emit<arith::ExtSIOp>(type, value)
                  : emitter->emit<arith::ExtUIOp>(type, value);
}

Expr Expr::bitcast(Type type) const {
  return type == getType() ? *this
                           : emitter->emit<arith::BitcastOp>(type, value);
}

Expr Emitter::constant(Type type, uint64_t value) {
  APInt bits = APInt(64, value).trunc(
      getElementTypeOrSelf(type).getIntOrFloatBitWidth());
  TypedAttr attribute;
  if (auto vector = dyn_cast<VectorType>(type))
    attribute = DenseElementsAttr::get(vector, bits);
  else
    attribute = getIntegerAttr(type, bits);
  return {*this, arith::ConstantOp::create(*this, attribute)};
}

Value Emitter::zero(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return assemble(type, Values(2, zero(complex.getElementType())));
  if (auto matrix = dyn_cast<MatrixType>(type))
    return MatrixSplatOp::create(*this, type, zero(matrix.getElementType()));
  auto structType = dyn_cast<StructType>(type);
  if (!structType)
    return arith::ConstantOp::create(*this, getZeroAttr(type));
  Values fields;
  for (Type field : structType.getTypes())
    fields.push_back(zero(field));
  return PackOp::create(*this, type, fields);
}

Values Emitter::disassemble(Value value) {
  Values scalars;
  if (auto type = dyn_cast<StructType>(value.getType()))
    for (StringAttr field : type.getNames())
      scalars.append(disassemble(emit<ExtractOp>(value, field)));
  else if (auto type = dyn_cast<VectorType>(value.getType()))
    for (int64_t lane : llvm::seq(type.getNumElements()))
      scalars.push_back(emit<vector::ExtractOp>(value, lane));
  else if (isa<ComplexType>(value.getType()))
    scalars = {emit<complex::ReOp>(value), emit<complex::ImOp>(value)};
  else
    scalars.push_back(value);
  return scalars;
}

Value Emitter::assemble(Type type, ValueRange scalars) {
  if (isa<VectorType>(type))
    return vector::FromElementsOp::create(*this, type, scalars);
  if (isa<ComplexType>(type))
    return complex::CreateOp::create(*this, type, scalars[0], scalars[1]);
  auto structType = dyn_cast<StructType>(type);
  if (!structType)
    return scalars.front();
  Values fields;
  for (Type field : structType.getTypes()) {
    size_t count = getLayout(field).leaves.size();
    fields.push_back(assemble(field, scalars.take_front(count)));
    scalars = scalars.drop_front(count);
  }
  return PackOp::create(*this, type, fields);
}

Values Emitter::ifElse(Value condition, function_ref<Values()> then,
                       function_ref<Values()> otherwise) {
  if (APInt known; matchPattern(condition, m_ConstantInt(&known)))
    return known.isOne() ? then() : otherwise();
  auto branch = [&](function_ref<Values()> emitBody) {
    return [this, emitBody](OpBuilder &, Location) {
      scf::YieldOp::create(*this, emitBody());
    };
  };
  return scf::IfOp::create(*this, condition, branch(then), branch(otherwise))
      .getResults();
}

void Emitter::ifThen(Value condition, function_ref<void()> then) {
  if (APInt known; matchPattern(condition, m_ConstantInt(&known))) {
    if (known.isOne())
      then();
    return;
  }
  scf::IfOp::create(*this, condition, [&](OpBuilder &, Location) {
    then();
    scf::YieldOp::create(*this);
  });
}

void Emitter::guardRest(Value condition) {
  Block *block = getInsertionBlock();
  Block::iterator first = getInsertionPoint();
  Block *guarded = scf::IfOp::create(*this, condition).thenBlock();
  guarded->getOperations().splice(guarded->begin(), block->getOperations(),
                                  first, std::prev(block->end()));
  setInsertionPoint(block->getTerminator());
}

Values Emitter::whileLoop(ValueRange initial,
                          function_ref<Value(ValueRange)> condition,
                          function_ref<Values(ValueRange)> step) {
  return scf::WhileOp::create(
             *this, initial.getTypes(), initial,
             [&](OpBuilder &, Location, ValueRange state) {
               scf::ConditionOp::create(*this, condition(state), state);
             },
             [&](OpBuilder &, Location, ValueRange state) {
               scf::YieldOp::create(*this, step(state));
             })
      .getResults();
}

Values Emitter::forLoop(Expr begin, Expr::Operand end, Expr::Operand step,
                        ValueRange initial,
                        function_ref<Values(Expr, ValueRange)> body) {
  Values state(initial);
  state.push_back(begin);
  state = whileLoop(
      state, [&](ValueRange now) -> Value { return (*this)(now.back()) < end; },
      [&](ValueRange now) {
        Expr counter = (*this)(now.back());
        Values next = body(counter, now.drop_back());
        next.push_back(counter + step);
        return next;
      });
  state.pop_back();
  return state;
}

void vyre::expandOps(Operation *root,
                     function_ref<Values(Emitter &, Operation *)> expand) {
  root->walk([&](Operation *op) {
    if (op == root)
      return;
    Emitter emitter(op);
    Values replacements = expand(emitter, op);
    if (replacements.empty())
      return;
    op->replaceAllUsesWith(replacements);
    op->erase();
  });
}
