//===- Evaluator.cpp - Constants, and computing with them -----------------===//

#include "Evaluator.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace vyre::wgsl {

using llvm::APFloat;
using llvm::APInt;

const llvm::fltSemantics &getSemantics(const Type *scalar) {
  return scalar->size == 2   ? APFloat::IEEEhalf()
         : scalar->size == 4 ? APFloat::IEEEsingle()
                             : APFloat::IEEEdouble();
}

static APFloat roundTo(const Type *scalar, double number) {
  APFloat rounded(number);
  bool isInexact = false;
  rounded.convert(getSemantics(scalar), APFloat::rmNearestTiesToEven,
                  &isInexact);
  return rounded;
}

APInt Constant::getBits() const {
  return type->isFloat() ? roundTo(type, real).bitcastToAPInt()
                         : APInt(64, integer).trunc(type->getWidth());
}

//===----------------------------------------------------------------------===//
// Making constants
//===----------------------------------------------------------------------===//

Term Evaluator::complain(const Type *type, const Twine &text) {
  if (problem.empty())
    problem = text.str();
  return toTerm(getZero(type));
}

const Constant *Evaluator::getZero(const Type *type) {
  if (const Constant *known = zeros.lookup(type))
    return known;
  SmallVector<const Constant *> parts;
  for (const Member &member : type->members)
    parts.push_back(getZero(member.type));
  if (type->element)
    parts.push_back(getZero(type->element));
  return zeros[type] = toConstant(
             save({.type = type, .parts = ArrayRef(parts).copy(arena)}));
}

Term Evaluator::getInteger(const Type *scalar, uint64_t bits) {
  unsigned width = scalar->isBool() ? 1 : scalar->getWidth();
  int64_t integer = scalar->isSignedInteger() ? llvm::SignExtend64(bits, width)
                                              : bits & llvm::maxUIntN(width);
  return save({.type = scalar, .integer = integer, .isZero = !integer});
}

Term Evaluator::getFloat(const Type *scalar, double number) {
  APFloat rounded = roundTo(scalar, number);
  if (std::isnan(number))
    return complain(scalar, "the result is not a number");
  if (std::isinf(number))
    return complain(scalar, "the result is infinite");
  if (!rounded.isFinite())
    return complain(scalar, llvm::formatv("{0:e} does not fit in {1}", number,
                                          scalar->quote()));
  return save({.type = scalar,
               .real = rounded.convertToDouble(),
               .isZero = rounded.isPosZero()});
}

Term Evaluator::getPart(Term whole, unsigned position) {
  return toTerm(toConstant(whole)->getPart(position));
}

Term Evaluator::compose(const Type *type, Terms parts) {
  auto constants = llvm::map_to_vector(parts, toConstant);
  return save({.type = type,
               .parts = ArrayRef(constants).copy(arena),
               .isZero = llvm::all_of(constants, [](const Constant *part) {
                 return part->isZero;
               })});
}

const Constant *Evaluator::evaluate(Formula formula, const Type *result,
                                    ArrayRef<const Constant *> arguments) {
  return toConstant(formula(
      llvm::map_to_vector(arguments,
                          [&](const Constant *value) { return toTerm(value); }),
      result));
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

const Constant *Evaluator::convert(const Constant *value, const Type *type) {
  if (value->type == type)
    return value;
  if (type->isScalar())
    return toConstant(convertScalar(*value, type));
  if (const Constant *known = conversions.lookup({value, type}))
    return known;
  const Constant *converted = toConstant(build(type, [&](unsigned i) {
    return toTerm(convert(value->getPart(i), type->getPart(i)));
  }));
  if (problem.empty())
    conversions[{value, type}] = converted;
  return converted;
}

Term Evaluator::convertScalar(const Constant &value, const Type *type) {
  const Type *from = value.type;
  if (type->isBool())
    return getInteger(type, value.integer || value.real != 0);
  if (type->isFloat() && from->isFloat())
    return getFloat(type, value.real);
  if (type->isFloat()) {
    APFloat rounded(getSemantics(type));
    rounded.convertFromAPInt(APInt(64, value.integer), !from->isUnsigned(),
                             APFloat::rmNearestTiesToEven);
    return getFloat(type, rounded.isFinite() ? rounded.convertToDouble()
                                             : double(value.integer));
  }
  if (from->isFloat()) {
    llvm::APSInt limit =
        llvm::APSInt::getMaxValue(type->getWidth(), type->isUnsigned());
    APFloat most(getSemantics(from));
    most.convertFromAPInt(limit, /*IsSigned=*/false, APFloat::rmTowardZero);
    // It saturates.
    bool isExact = false;
    APFloat(std::min(value.real, most.convertToDouble()))
        .convertToInteger(limit, APFloat::rmTowardZero, &isExact);
    return getInteger(type, limit.getZExtValue());
  }
  Term result = getInteger(type, value.integer);
  if (from->isAbstract && (toConstant(result)->integer != value.integer ||
                           (type->isUnsigned() && value.integer < 0)))
    return complain(type,
                    Twine(value.integer) + " does not fit in " + type->quote());
  return result;
}

Term Evaluator::reinterpret(Term value, const Type *type) {
  APInt bits(8 * type->size, 0);
  for (unsigned i = 0; i < std::max(value.type->count, 1u); ++i)
    bits.insertBits(toConstant(value.type->count ? value[i] : value)->getBits(),
                    i * value.type->getWidth());
  const Type *scalar = type->getScalar();
  auto getLane = [&](unsigned i) {
    APInt lane = bits.extractBits(type->getWidth(), i * type->getWidth());
    return type->isFloat()
               ? getFloat(scalar,
                          APFloat(getSemantics(scalar), lane).convertToDouble())
               : getInteger(scalar, lane.getZExtValue());
  };
  return type->count ? build(type, getLane) : getLane(0);
}

//===----------------------------------------------------------------------===//
// Primitives
//===----------------------------------------------------------------------===//

static double computeOnFloats(Primitive primitive, double x, double y,
                              double z) {
  switch (primitive) {
    using enum Primitive;
    // clang-format off
  case Add:         return x + y;
  case Subtract:    return x - y;
  case Multiply:    return x * y;
  case Divide:      return x / y;
  case Remainder:   return std::fmod(x, y);
  case Negate:      return -x;
  case Abs:         return std::abs(x);
  case Min:         return std::min(x, y);
  case Max:         return std::max(x, y);
  case Floor:       return std::floor(x);
  case Ceil:        return std::ceil(x);
  case Round:       return std::nearbyint(x);
  case Trunc:       return std::trunc(x);
  case Fma:         return std::fma(x, y, z);
  case Sqrt:        return std::sqrt(x);
  case InverseSqrt: return 1 / std::sqrt(x);
  case Pow:         return std::pow(x, y);
  case Exp:         return std::exp(x);
  case Exp2:        return std::exp2(x);
  case Log:         return std::log(x);
  case Log2:        return std::log2(x);
  case Sin:         return std::sin(x);
  case Cos:         return std::cos(x);
  case Tan:         return std::tan(x);
  case Asin:        return std::asin(x);
  case Acos:        return std::acos(x);
  case Atan:        return std::atan(x);
  case Sinh:        return std::sinh(x);
  case Cosh:        return std::cosh(x);
  case Tanh:        return std::tanh(x);
  case Asinh:       return std::asinh(x);
  case Acosh:       return std::acosh(x);
  case Atanh:       return std::atanh(x);
  // clang-format on
  default:
    llvm_unreachable("not a primitive of floats");
  }
}

static bool isLess(const Type *type, int64_t x, int64_t y) {
  return type->isUnsigned() ? uint64_t(x) < uint64_t(y) : x < y;
}

Term Evaluator::divide(bool givesRemainder, const Type *type, int64_t x,
                       int64_t y) {
  if (y == 0)
    return complain(type, "this divides by zero");
  if (type->isUnsigned())
    return getInteger(type, givesRemainder ? uint64_t(x) % y : uint64_t(x) / y);
  if (y == -1 && x == llvm::minIntN(type->getWidth()))
    return complain(type, "the quotient does not fit in " + type->quote());
  return getInteger(type, givesRemainder ? x % y : x / y);
}

/// Concrete integers wrap, and abstract ones must not.
Term Evaluator::computeOnIntegers(Primitive primitive, const Type *type,
                                  int64_t x, int64_t y) {
  APInt bits = APInt(64, x).trunc(type->getWidth());
  int64_t result = 0;
  bool overflows = false;
  switch (primitive) {
    using enum Primitive;
  case Add:
    overflows = llvm::AddOverflow(x, y, result);
    break;
  case Subtract:
    overflows = llvm::SubOverflow(x, y, result);
    break;
  case Multiply:
    overflows = llvm::MulOverflow(x, y, result);
    break;
  case Negate:
    overflows = llvm::SubOverflow<int64_t>(0, x, result);
    break;
  case ShiftLeft:
    result = bits.sshl_ov(std::min<int64_t>(y, 64), overflows).getSExtValue();
    overflows &= x != 0;
    break;
  case ShiftRight:
    result = type->isUnsigned() ? uint64_t(x) >> std::min<int64_t>(y, 63)
                                : x >> std::min<int64_t>(y, 63);
    break;
  case Divide:
  case Remainder:
    return divide(primitive == Remainder, type, x, y);
    // clang-format off
  case Abs:           result = isLess(type, x, 0) ? -uint64_t(x) : x; break;
  case Min:           result = isLess(type, x, y) ? x : y; break;
  case Max:           result = isLess(type, x, y) ? y : x; break;
  case And:           result = x & y; break;
  case Or:            result = x | y; break;
  case Xor:           result = x ^ y; break;
  case Not:           result = ~x; break;
  case LeadingZeros:  result = bits.countl_zero(); break;
  case TrailingZeros: result = bits.countr_zero(); break;
  case OneBits:       result = bits.popcount(); break;
  // clang-format on
  default:
    llvm_unreachable("not a primitive of integers");
  }
  if (overflows && type->isAbstract)
    return complain(type, "the result does not fit in 64 bits");
  return getInteger(type, result);
}

Term Evaluator::compute(Primitive primitive, const Type *result,
                        Terms operands) {
  using enum Primitive;
  if (primitive == Bitcast)
    return reinterpret(operands[0], result);
  if (result->kind == Type::Vector)
    return build(result, [&](unsigned lane) {
      return compute(
          primitive, result->element,
          llvm::map_to_vector(operands, [&](Term term) { return term[lane]; }));
    });

  const Constant &x = *toConstant(operands.front()),
                 &y = *toConstant(operands[operands.size() > 1]);
  // A scalar uses one of its two fields, and the other is 0.
  bool isSame = x.integer == y.integer && x.real == y.real;
  bool isBelow = isLess(x.type, x.integer, y.integer) || x.real < y.real;
  switch (primitive) {
  case Equal:
    return getInteger(result, isSame);
  case NotEqual:
    return getInteger(result, !isSame);
  case Less:
    return getInteger(result, isBelow);
  case LessEqual:
    return getInteger(result, isBelow || isSame);
  case Select:
    return operands[x.integer ? 1 : 2];
  case Convert:
    return convertScalar(x, result);
  default:
    if (!result->isFloat())
      return computeOnIntegers(primitive, result, x.integer, y.integer);
    return getFloat(result, computeOnFloats(primitive, x.real, y.real,
                                            toConstant(operands.back())->real));
  }
}

} // namespace vyre::wgsl
