//===- FloatOps.cpp - Float ops from what Vulkan defines ------------------===//

#include "FloatOps.h"
#include "Functions.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"

#include "Quirks.h"
#include "Scalars.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::floats;

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

/// Truncates a float, given the bits of its magnitude, that fits the result.
static Expr truncateMagnitude(Emitter &e, Expr bits, unsigned width) {
  if (width <= 32)
    return e.emit<arith::FPToUIOp>(e.getI32Type(), Real::fromBits(bits))
        .resize(width);
  // From 2^24 on, a float is its mantissa shifted left.
  Expr shift = (bits >> mantissaWidth) - (exponentBias + mantissaWidth);
  Expr isSmall = shift.isNegative();
  Expr mantissa = (bits & (implicitBit - 1)) | implicitBit;
  return isSmall.select(
      truncateMagnitude(e, isSmall.select(bits, 0), 32).resize(64),
      mantissa.resize(64) << (shift & 63).resize(64));
}

static Expr floatToInt(Emitter &e, Real x, unsigned width, bool isSigned) {
  Expr bits = x.getMagnitudeBits(), isNegative = x.isNegative();
  Expr saturates = bits >= (exponentBias + width - isSigned) << mantissaWidth;
  Expr result = truncateMagnitude(e, saturates.select(0, bits), width);
  if (!isSigned)
    return (isNegative | x.isNaN()).select(0, saturates.select(-1, result));
  Expr most = result.like(llvm::maxIntN(width));
  result = saturates.select(isNegative.select(~most, most),
                            result.negateIf(isNegative));
  return x.isNaN().select(0, result);
}

/// Drivers round twice on the way from 32 or 64 unsigned bits. Keeping 31 bits,
/// the last of them set if any dropped one is, rounds once.
static Real unsignedToFloat(Emitter &e, Expr x) {
  Expr length = e.i32(x.getWidth()) - x.countLeadingZeros();
  Expr dropped = length.apply<arith::MaxUIOp>(31) - 31;
  Expr shift = dropped.resize(x.getWidth()), kept = x >> shift;
  Expr sticky = ((kept << shift) != x).resize(32);
  return Real::fromBits(Real::fromInteger(kept.resize(32) | sticky).getBits() +
                        (dropped << mantissaWidth));
}

/// Without float controls, a driver may take either neighbour of an integer
/// that no float holds.
static Real intToFloat(Emitter &e, Expr x, bool isSigned,
                       const Target &target) {
  unsigned width = x.getWidth();
  if (width < 32 || (width == 32 && isSigned && target.floatControls))
    return Real::fromInteger(x.resize(32, isSigned));
  if (isSigned)
    return intToFloat(e, x.getMagnitude(), /*isSigned=*/false, target)
        .flipSign((x >> (width - 32)).low() & signBit);
  return target.floatControls ? unsignedToFloat(e, x)
                              : roundToFloat(x, e.i32(0));
}

/// Drivers lose the sign of a zero, and lavapipe's RoundEven takes ties away
/// from zero at some subgroup sizes.
static Real roundToInteger(Emitter &e, Real x, llvm::RoundingMode mode) {
  constexpr uint32_t halfBits = getBitsOf(0.5F);
  Expr isFractional = x.isWithin(0x1p23F);
  Expr bits = isFractional.select(x.getMagnitudeBits(), 0);
  Expr whole = truncateMagnitude(e, bits, 32);
  Real truncated = Real::fromInteger(whole);
  Expr fraction = (Real::fromBits(bits) - truncated).getMagnitudeBits();
  Expr isInexact = bits != truncated.getBits();
  Expr goesAway = e.i1(false);
  if (mode == llvm::RoundingMode::TowardNegative)
    goesAway = isInexact & x.isNegative();
  else if (mode == llvm::RoundingMode::TowardPositive)
    goesAway = isInexact & ~x.isNegative();
  else if (mode == llvm::RoundingMode::NearestTiesToAway)
    goesAway = fraction >= halfBits;
  else if (mode == llvm::RoundingMode::NearestTiesToEven)
    goesAway = fraction + (whole & 1) > halfBits;
  return choose(isFractional,
                Real::fromInteger(whole + goesAway.resize(32)).withSignOf(x),
                x);
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// Without float controls, drivers take `x + 0` for x, and `x * 0` and `x - x`
/// for 0, whatever x is. Null for any other operands.
static Value expandIdentity(Operation *op, Real x, Real y) {
  if (isa<arith::SubFOp>(op)) {
    if (Value(x) == Value(y))
      return choose(x.isFinite(), 0, x.like(notANumber));
    if (!matchPattern(x, m_AnyZeroFloat()) &&
        !matchPattern(y, m_AnyZeroFloat()))
      return nullptr;
    y = -y;
  }
  if (matchPattern(x, m_AnyZeroFloat()))
    std::swap(x, y);
  if (!matchPattern(y, m_AnyZeroFloat()))
    return nullptr;
  if (isa<arith::MulFOp>(op))
    return choose(x.isFinite(), y.flipSign(x.getSignBit()), x.like(notANumber));
  return choose(x.isZero(), Real::fromBits(x.getBits() & y.getBits()), x);
}

//===----------------------------------------------------------------------===//
// Comparisons
//===----------------------------------------------------------------------===//

/// -0 counts as less than +0.
static Real chooseExtreme(Real x, Real y, bool wantsLess, bool wantsNaN) {
  Expr a = x.getBits(), b = y.getBits();
  Expr isLess = a.compare(Expr::Predicate::slt, b) ^ (a & b).isNegative();
  Expr wins = (wantsNaN ? x : y).isNaN(), loses = (wantsNaN ? y : x).isNaN();
  return choose(wins | (~loses & (wantsLess ? isLess : ~isLess)), x, y);
}

/// An integer that is in the order of the floats, and the same for both zeros.
static Expr getRank(Real x) {
  return x.getMagnitudeBits().negateIf(x.isNegative());
}

static Expr compareFloats(Emitter &e, arith::CmpFPredicate predicate, Real x,
                          Real y) {
  auto holds = [&](float first, float second) {
    return arith::applyCmpPredicate(predicate, APFloat(first), APFloat(second));
  };
  bool ifLess = holds(0, 1), ifEqual = holds(0, 0), ifGreater = holds(1, 0);
  using Predicate = Expr::Predicate;
  Predicate ofRanks = ifEqual ? Predicate::eq : Predicate::ne;
  if (ifLess && !ifGreater)
    ofRanks = ifEqual ? Predicate::sle : Predicate::slt;
  if (ifGreater && !ifLess)
    ofRanks = ifEqual ? Predicate::sge : Predicate::sgt;
  Expr ordered = ifLess == ifEqual && ifEqual == ifGreater
                     ? e.i1(ifEqual)
                     : getRank(x).compare(ofRanks, getRank(y));
  Expr isUnordered = x.isNaN() | y.isNaN();
  return holds(notANumber, 0) ? ordered | isUnordered : ordered & ~isUnordered;
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

template <typename Op>
static Real askDriver(Real x) {
  return Real(x.getEmitter().emit<Op>(x, arith::FastMathFlags::afn));
}

/// Vulkan defines asinh and acosh by a square, which for a large `x` overflows
/// and adds only a doubling.
template <typename Op>
static Real askDriverForArea(Real x) {
  return choose(x.getBits() > getBitsOf(65536),
                askDriver<math::LogOp>(x) + llvm::numbers::ln2f,
                askDriver<Op>(x));
}

/// A function with `afn`. Null if its instruction needs no help.
static Value expandApproximation(Operation *op, Real x) {
  return TypeSwitch<Operation *, Value>(op)
      // Vulkan defines it by exponentials, which overflow long after it is 1.
      .Case([&](math::TanhOp) {
        return askDriver<math::TanhOp>(choose(x.isNaN(), x, x.clamp(10)));
      })
      .Case([&](math::AsinhOp) {
        return askDriverForArea<math::AsinhOp>(x.abs()).withSignOf(x);
      })
      .Case([&](math::AcoshOp) { return askDriverForArea<math::AcoshOp>(x); })
      .Default(Value());
}

static Real expandDivision(Real x, Real y) {
  // The reciprocal of a power of two is exact.
  APFloat divisor(0.F), reciprocal(0.F);
  if (matchPattern(y, m_ConstantFloat(&divisor)) &&
      divisor.getExactInverse(&reciprocal))
    return x * reciprocal.convertToFloat();
  return quotient(x, y);
}

/// The functions for which Vulkan has an instruction, with a loose bound.
static Value expandFunction(Emitter &e, Operation *op, Real x, Real y,
                            const Target &target) {
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(op);
  if (flagged && flagged.getFastMathFlagsAttr() &&
      bitEnumContainsAll(flagged.getFastMathFlagsAttr().getValue(),
                         arith::FastMathFlags::afn))
    return expandApproximation(op, x);
  using namespace math;
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::DivFOp) { return expandDivision(x, y); })
      .Case([&](arith::RemFOp) { return floats::fmod(x, y); })
      .Case([&](FmaOp fused) -> Value {
        return target.fma ? Value() : floats::fma(x, Real(e(fused.getB())), y);
      })
      .Case([&](PowFOp) { return floats::pow(x, y); })
      .Case([&](SqrtOp) { return floats::sqrt(x); })
      .Case([&](RsqrtOp) { return floats::rsqrt(x); })
      .Case([&](ExpOp) { return floats::exp(x); })
      .Case([&](Exp2Op) { return floats::exp2(x); })
      .Case([&](LogOp) { return floats::log(x); })
      .Case([&](Log2Op) { return floats::log2(x); })
      .Case([&](SinOp) { return floats::sin(x); })
      .Case([&](CosOp) { return floats::cos(x); })
      .Case([&](TanOp) { return floats::tan(x); })
      .Case([&](AsinOp) { return floats::asin(x); })
      .Case([&](AcosOp) { return floats::acos(x); })
      .Case([&](AtanOp) { return floats::atan(x); })
      .Case([&](SinhOp) { return floats::sinh(x); })
      .Case([&](CoshOp) { return floats::cosh(x); })
      .Case([&](TanhOp) { return floats::tanh(x); })
      .Case([&](AsinhOp) { return floats::asinh(x); })
      .Case([&](AcoshOp) { return floats::acosh(x); })
      .Case([&](AtanhOp) { return floats::atanh(x); })
      .Default(Value());
}

/// `x` is the first operand, and `y` the last.
static Value expandOnFloats(Emitter &e, Operation *op, Real x, Real y,
                            const Target &target) {
  using namespace math;
  using enum llvm::RoundingMode;
  return TypeSwitch<Operation *, Value>(op)
      .Case<FPToUIOp, FPToSIOp>([&](auto cast) {
        return floatToInt(e, x, e(cast).getWidth(), isa<FPToSIOp>(op));
      })
      .Case<arith::MinNumFOp, arith::MaxNumFOp, arith::MinimumFOp,
            arith::MaximumFOp>([&](auto) {
        return chooseExtreme(x, y, isa<arith::MinNumFOp, arith::MinimumFOp>(op),
                             isa<arith::MinimumFOp, arith::MaximumFOp>(op));
      })
      .Case([&](arith::CmpFOp compare) {
        return compareFloats(e, compare.getPredicate(), x, y);
      })
      .Case<arith::AddFOp, arith::SubFOp, arith::MulFOp>([&](auto) {
        return !target.floatControls ||
                       target.heeds(format::Quirk::IgnoresFloatControls)
                   ? expandIdentity(op, x, y)
                   : Value();
      })
      .Case([&](arith::NegFOp) { return -x; })
      // Lavapipe folds that of a constant -0 or -inf wrongly.
      .Case([&](AbsFOp) { return x.abs(); })
      .Case([&](CopySignOp) { return x.withSignOf(y); })
      .Case([&](FloorOp) { return roundToInteger(e, x, TowardNegative); })
      .Case([&](CeilOp) { return roundToInteger(e, x, TowardPositive); })
      .Case([&](TruncOp) { return roundToInteger(e, x, TowardZero); })
      .Case([&](RoundOp) { return roundToInteger(e, x, NearestTiesToAway); })
      .Case(
          [&](RoundEvenOp) { return roundToInteger(e, x, NearestTiesToEven); })
      .Case([&](IsNaNOp) { return x.isNaN(); })
      .Case([&](IsInfOp) { return x.isInfinite(); })
      .Case([&](IsFiniteOp) { return x.isFinite(); })
      .Case([&](IsNormalOp) {
        return x.getMagnitudeBits() - implicitBit < infinityBits - implicitBit;
      })
      // Vulkan has no instruction for these four.
      .Case([&](ExpM1Op) { return floats::expm1(x); })
      .Case([&](Log1pOp) { return floats::log1p(x); })
      .Case([&](ErfOp) { return floats::erf(x); })
      .Case([&](ErfcOp) { return floats::erfc(x); })
      .Default(
          [&](Operation *) { return expandFunction(e, op, x, y, target); });
}

Emitter::Values vyre::expandFloatOp(Emitter &e, Operation *op,
                                    const Target &target) {
  Expr x = e(op->getOperand(0)), y = e(op->getOperands().back());
  bool givesFloat = isa<arith::UIToFPOp, arith::SIToFPOp>(op);
  Type type = givesFloat ? op->getResult(0).getType() : x.getType();
  if (!isScalar(type))
    return {};
  Value result;
  switch (getScalarType(type).kind) {
    using enum format::ScalarKind;
  case Bool:
  case Int8:
  case Int16:
  case Int32:
  case Int64:
    break;
  case Float32:
    result = givesFloat ? intToFloat(e, x, isa<arith::SIToFPOp>(op), target)
                        : expandOnFloats(e, op, Real(x), Real(y), target);
    break;
  }
  return result ? Emitter::Values{result} : Emitter::Values();
}
