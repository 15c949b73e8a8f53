//===- EmitPrimitives.cpp - WGSL's arithmetic as ops ----------------------===//

#include "Emit.h"
#include "vyre/Emitter/Words.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace vyre::wgsl {

namespace arith = mlir::arith;
namespace math = mlir::math;

//===----------------------------------------------------------------------===//
// Composites and constants
//===----------------------------------------------------------------------===//

Term FunctionEmitter::getPart(Term whole, unsigned position) {
  Value value = toValue(whole);
  auto fields = llvm::dyn_cast<StructType>(value.getType());
  return toTerm(whole.type->getPart(position),
                fields ? e.emit<ExtractOp>(value, fields.getNames()[position])
                       : e.emit<mlir::vector::ExtractOp>(value, position));
}

Term FunctionEmitter::compose(const Type *type, Terms parts) {
  mlir::Type result = storage.getValueType(type);
  Values fields = llvm::map_to_vector(parts, toValue);
  return toTerm(type, type->kind == Type::Vector
                          ? e.emit<mlir::vector::FromElementsOp>(result, fields)
                          : e.emit<PackOp>(result, fields));
}

Term FunctionEmitter::getInteger(const Type *scalar, uint64_t bits) {
  return toTerm(scalar, e.constant(storage.getValueType(scalar), bits));
}

Term FunctionEmitter::getFloat(const Type *scalar, double number) {
  return toTerm(scalar,
                arith::ConstantOp::create(
                    e, e.getFloatAttr(storage.getValueType(scalar), number)));
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

template <typename Op>
static Value createFrom(Emitter &e, mlir::ValueRange operands) {
  return Op::create(e, operands, ArrayRef<mlir::NamedAttribute>());
}

Value FunctionEmitter::computeOnIntegers(Primitive primitive, const Type *type,
                                         const Values &operands) {
  Expr x = e(operands.front()), y = e(operands.back());
  bool isSigned = type->isSignedInteger();
  auto getCount = [&] {
    return y.getType() == x.getType() ? y
                                      : e.emit<arith::ExtUIOp>(x.getType(), y);
  };
  switch (primitive) {
    using enum Primitive;
  case Divide: {
    // WGSL's `x / 0` is `x`, where vyre's is 0.
    Expr divisor = (y == 0).select(1, y);
    return isSigned ? x.apply<DivSOp>(divisor) : x.apply<DivUOp>(divisor);
  }
    // clang-format off
  case Add:           return x + y;
  case Subtract:      return x - y;
  case Multiply:      return x * y;
  case Remainder:     return isSigned ? x.apply<RemSOp>(y) : x.apply<RemUOp>(y);
  case Negate:        return -x;
  case Abs:           return isSigned ? x.getMagnitude() : x;
  case Min:           return isSigned ? x.apply<arith::MinSIOp>(y) : x.apply<arith::MinUIOp>(y);
  case Max:           return isSigned ? x.apply<arith::MaxSIOp>(y) : x.apply<arith::MaxUIOp>(y);
  case And:           return x & y;
  case Or:            return x | y;
  case Xor:           return x ^ y;
  case Not:           return ~x;
  case ShiftLeft:     return x.apply<ShlOp>(getCount());
  case ShiftRight:    return isSigned ? x.apply<ShrSOp>(getCount()) : x.apply<ShrUOp>(getCount());
  case LeadingZeros:  return createFrom<math::CountLeadingZerosOp>(e, operands);
  case TrailingZeros: return createFrom<math::CountTrailingZerosOp>(e, operands);
  case OneBits:       return createFrom<math::CtPopOp>(e, operands);
  case Equal:         return x == y;
  case NotEqual:      return x != y;
  case Less:          return isSigned ? x.compare(Expr::Predicate::slt, y) : x < y;
  case LessEqual:     return isSigned ? x.compare(Expr::Predicate::sle, y) : x <= y;
  // clang-format on
  default:
    llvm_unreachable("not a primitive of integers");
  }
}

static Value createFloatOp(Emitter &e, Primitive primitive, const Values &x) {
  using Predicate = arith::CmpFPredicate;
  auto compare = [&](Predicate predicate) {
    return arith::CmpFOp::create(e, predicate, x[0], x[1]);
  };
  switch (primitive) {
    using enum Primitive;
    // clang-format off
  case Add:         return createFrom<arith::AddFOp>(e, x);
  case Subtract:    return createFrom<arith::SubFOp>(e, x);
  case Multiply:    return createFrom<arith::MulFOp>(e, x);
  case Divide:      return createFrom<arith::DivFOp>(e, x);
  case Remainder:   return createFrom<arith::RemFOp>(e, x);
  case Negate:      return createFrom<arith::NegFOp>(e, x);
  case Abs:         return createFrom<math::AbsFOp>(e, x);
  case Min:         return createFrom<arith::MinNumFOp>(e, x);
  case Max:         return createFrom<arith::MaxNumFOp>(e, x);
  case Floor:       return createFrom<math::FloorOp>(e, x);
  case Ceil:        return createFrom<math::CeilOp>(e, x);
  case Round:       return createFrom<math::RoundEvenOp>(e, x);
  case Trunc:       return createFrom<math::TruncOp>(e, x);
  case Fma:         return createFrom<math::FmaOp>(e, x);
  case Sqrt:        return createFrom<math::SqrtOp>(e, x);
  case InverseSqrt: return createFrom<math::RsqrtOp>(e, x);
  case Pow:         return createFrom<math::PowFOp>(e, x);
  case Exp:         return createFrom<math::ExpOp>(e, x);
  case Exp2:        return createFrom<math::Exp2Op>(e, x);
  case Log:         return createFrom<math::LogOp>(e, x);
  case Log2:        return createFrom<math::Log2Op>(e, x);
  case Sin:         return createFrom<math::SinOp>(e, x);
  case Cos:         return createFrom<math::CosOp>(e, x);
  case Tan:         return createFrom<math::TanOp>(e, x);
  case Asin:        return createFrom<math::AsinOp>(e, x);
  case Acos:        return createFrom<math::AcosOp>(e, x);
  case Atan:        return createFrom<math::AtanOp>(e, x);
  case Sinh:        return createFrom<math::SinhOp>(e, x);
  case Cosh:        return createFrom<math::CoshOp>(e, x);
  case Tanh:        return createFrom<math::TanhOp>(e, x);
  case Asinh:       return createFrom<math::AsinhOp>(e, x);
  case Acosh:       return createFrom<math::AcoshOp>(e, x);
  case Atanh:       return createFrom<math::AtanhOp>(e, x);
  case Equal:       return compare(Predicate::OEQ);
  case NotEqual:    return compare(Predicate::UNE);
  case Less:        return compare(Predicate::OLT);
  case LessEqual:   return compare(Predicate::OLE);
  // clang-format on
  default:
    llvm_unreachable("not a primitive of floats");
  }
}

Value FunctionEmitter::computeOnFloats(Primitive primitive, const Values &x) {
  Value result = createFloatOp(e, primitive, x);
  auto maker = result.getDefiningOp<arith::ArithFastMathInterface>();
  if (!module.options.exactFloats)
    maker->setAttr(
        maker.getFastMathAttrName(),
        e.getAttr<arith::FastMathFlagsAttr>(arith::FastMathFlags::afn |
                                            arith::FastMathFlags::contract));
  return result;
}

Value FunctionEmitter::convertNumbers(Term value, const Type *result) {
  const Type *from = value.type;
  Value x = toValue(value);
  mlir::Type type = storage.getValueType(result);
  bool isNarrowed = result->getWidth() < from->getWidth();
  if (result->isBool())
    return toValue(apply(Primitive::NotEqual, value, 0));
  if (from->isFloat() && result->isFloat())
    return isNarrowed ? e.emit<arith::TruncFOp>(type, x)
                      : e.emit<arith::ExtFOp>(type, x);
  if (from->isFloat()) {
    // WGSL saturates at the last integer that the float can hold.
    Evaluator &evaluator = module.shader.evaluator;
    const Type *real = from->getScalar();
    double largest =
        llvm::APFloat::getLargest(getSemantics(real)).convertToDouble();
    int64_t most =
        Evaluator::toConstant(
            evaluator.getFloat(real, largest).convert(result->getScalar()))
            ->integer;
    return result->isUnsigned()
               ? e.emit<FPToUIOp>(type, x).apply<arith::MinUIOp>(most)
               : e.emit<FPToSIOp>(type, x).apply<arith::MinSIOp>(most);
  }
  bool isSigned = from->isSignedInteger();
  if (result->isFloat())
    return isSigned ? e.emit<arith::SIToFPOp>(type, x)
                    : e.emit<arith::UIToFPOp>(type, x);
  if (type == x.getType())
    return x;
  return isNarrowed ? e.emit<arith::TruncIOp>(type, x)
         : isSigned ? e.emit<arith::ExtSIOp>(type, x)
                    : e.emit<arith::ExtUIOp>(type, x);
}

Term FunctionEmitter::compute(Primitive primitive, const Type *result,
                              Terms operands) {
  Values x = llvm::map_to_vector(operands, toValue);
  const Type *type = operands.front().type;
  if (primitive == Primitive::Select)
    return toTerm(result, e(x[0]).select(x[1], x[2]));
  if (primitive == Primitive::Convert)
    return toTerm(result, convertNumbers(operands[0], result));
  if (primitive != Primitive::Bitcast)
    return toTerm(result, type->isFloat()
                              ? computeOnFloats(primitive, x)
                              : computeOnIntegers(primitive, type, x));
  if (type->count == result->count)
    return toTerm(result, e(x[0]).bitcast(storage.getValueType(result)));
  Words words(e, type->size);
  words.set(0, x[0]);
  return toTerm(result, words.get(0, storage.getValueType(result)));
}

} // namespace vyre::wgsl
