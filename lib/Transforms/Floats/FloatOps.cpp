//===- FloatOps.cpp - Float ops from what Vulkan defines ------------------===//

#include "FloatOps.h"
#include "Functions.h"
#include "Rounding.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"

#include "Quirks.h"
#include "Scalars.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace vyre;
using namespace vyre::floats;

bool vyre::isEmulatedFloat(Type type, const Target &target) {
  if (!isScalar(type))
    return false;
  switch (getScalarType(type).kind) {
    using enum format::ScalarKind;
  case Bool:
  case Int8:
  case Int16:
  case Int32:
  case Int64:
  case Float32:
    return false;
  case Float16:
    return !target.float16;
  case BFloat16:
    return true;
  case Float64:
    return !target.float64;
  }
  llvm_unreachable("an unknown scalar kind");
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

static Expr floatToInt(Real x, unsigned width, bool isSigned) {
  Expr isNegative = x.isNegative();
  Expr saturates = ~x.isWithin(std::ldexp(1., width - isSigned));
  Expr result = truncateMagnitude(choose(saturates, 0, x.abs()), width);
  if (!isSigned)
    return (isNegative | x.isNaN()).select(0, saturates.select(-1, result));
  Expr most = result.like(llvm::maxIntN(width));
  result = saturates.select(isNegative.select(~most, most),
                            result.negateIf(isNegative));
  return x.isNaN().select(0, result);
}

/// Drivers round twice on the way from a whole unsigned word. Keeping one bit
/// less, the last of them set if any dropped one is, rounds once.
static Real unsignedToFloat(Emitter &e, Expr x, const Format &format) {
  uint32_t keptWidth = format.width - 1;
  Expr length = e.i32(x.getWidth()) - x.countLeadingZeros();
  Expr dropped = length.apply<arith::MaxUIOp>(keptWidth) - keptWidth;
  return Real::fromInteger(shiftRightSticky(x, dropped).resize(format.width),
                           format)
      .shiftExponent(dropped);
}

static Real narrowFrom(Real single, const Format &format) {
  return Real(single.getEmitter().emit<arith::TruncFOp>(format.type, single));
}

/// Without float controls, a driver may take either neighbour of an integer
/// that no float holds.
static Real intToFloat(Emitter &e, Expr x, bool isSigned, const Format &format,
                       const Target &target) {
  unsigned width = x.getWidth();
  // An f32 holds every integer that is short, or within the range of an f16.
  Format single = e.getF32Type();
  if (format.isNarrow() &&
      (width < 32 || format.exponentWidth < single.exponentWidth))
    return narrowFrom(intToFloat(e, x, isSigned, single, target), format);
  bool isDriverRight = !format.isNarrow() && target.floatControls &&
                       !isEmulatedFloat(format.type, target);
  if (width < 32 || (isSigned && width <= format.width && isDriverRight))
    return Real::fromInteger(x.resize(std::max(width, 32u), isSigned), format);
  if (isSigned) {
    Real magnitude =
        intToFloat(e, x.getMagnitude(), /*isSigned=*/false, format, target);
    return choose(x.isNegative(), -magnitude, magnitude);
  }
  if (!isDriverRight)
    return roundToFloat(x, e.i32(0), format);
  return width < format.width
             ? Real::fromInteger(x.resize(format.width), format)
             : unsignedToFloat(e, x, format);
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
  return choose(x.isZero(), x.likeBits(x.getBits() & y.getBits()), x);
}

//===----------------------------------------------------------------------===//
// Comparisons
//===----------------------------------------------------------------------===//

/// -0 counts as less than +0.
static Real chooseExtreme(Real x, Real y, bool wantsLess, bool wantsNaN) {
  uint32_t unused = x.getFormat().wordWidth - x.getFormat().width;
  Expr a = x.getBits() << unused, b = y.getBits() << unused;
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
  auto holds = [&](double first, double second) {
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
  return choose(x.getBits() > x.getFormat().getBitsOf(65536),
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
      .Case([&](math::Log10Op) {
        return askDriver<math::LogOp>(x) * std::numbers::log10e;
      })
      .Default(Value());
}

static Real expandDivision(Real x, Real y, const Target &target) {
  // The reciprocal of a power of two is exact.
  APFloat divisor(0.F), reciprocal(0.F);
  if (matchPattern(y, m_ConstantFloat(&divisor)) &&
      divisor.getExactInverse(&reciprocal))
    return x * reciprocal.convertToDouble();
  return target.fma && x.getFormat().width == 32 ? fusedQuotient(x, y)
                                                 : quotient(x, y);
}

/// Up to the fourth, a product is within the bound.
static Real expandIntegerPower(Real x, Expr n) {
  APInt count;
  if (!matchPattern(n, m_ConstantInt(&count)) || count.isNegative() ||
      count.ugt(4))
    return powi(x, n);
  uint64_t exponent = count.getZExtValue();
  if (exponent < 2)
    return exponent ? x : x.like(1);
  Real square = x * x;
  return exponent == 2 ? square : square * (exponent == 3 ? x : square);
}

static bool hasFlag(Operation *op, arith::FastMathFlags flag) {
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(op);
  return flagged && flagged.getFastMathFlagsAttr() &&
         bitEnumContainsAll(flagged.getFastMathFlagsAttr().getValue(), flag);
}

/// Of the functions with an instruction for f32, few have one for f64.
static bool hasInstruction(Operation *op, Type type, const Target &target) {
  return type.isF32() ||
         (!isEmulatedFloat(type, target) &&
          isa<arith::DivFOp, math::SqrtOp, math::RsqrtOp, math::FmaOp>(op));
}

/// The functions for which Vulkan has an instruction, with a loose bound.
static Value expandFunction(Emitter &e, Operation *op, Real x, Real y,
                            const Target &target) {
  Format format = x.getFormat();
  bool canAskDriver = hasInstruction(op, format.type, target);
  if (canAskDriver && hasFlag(op, arith::FastMathFlags::afn))
    return expandApproximation(op, x);
  using namespace math;
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::DivFOp) { return expandDivision(x, y, target); })
      .Case([&](arith::RemFOp) { return floats::fmod(x, y); })
      .Case([&](FmaOp fused) -> Value {
        if (canAskDriver && target.fma)
          return nullptr;
        return floats::fma(x, Real(e(fused.getB())), y, format);
      })
      .Case([&](PowFOp) { return floats::pow(x, y); })
      .Case([&](SqrtOp) { return floats::sqrt(x); })
      .Case([&](RsqrtOp) { return floats::rsqrt(x); })
      .Case([&](ExpOp) { return floats::exp(x); })
      .Case([&](Exp2Op) { return floats::exp2(x); })
      .Case([&](LogOp) { return floats::log(x); })
      .Case([&](Log2Op) { return floats::log2(x); })
      .Case([&](Log10Op) { return floats::log10(x); })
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

/// The ops that compute in an f32 or an f64. `x` is the first operand, and `y`
/// the last.
static Value expandComputation(Emitter &e, Operation *op, Real x, Real y,
                               const Target &target) {
  using namespace math;
  return TypeSwitch<Operation *, Value>(op)
      .Case<FPToUIOp, FPToSIOp>([&](auto cast) {
        return floatToInt(x, e(cast).getWidth(), isa<FPToSIOp>(op));
      })
      .Case<arith::AddFOp, arith::SubFOp, arith::MulFOp>([&](auto) {
        return !target.floatControls ||
                       target.heeds(format::Quirk::IgnoresFloatControls)
                   ? expandIdentity(op, x, y)
                   : Value();
      })
      // Vulkan has no instruction for these, or none that takes every argument.
      .Case([&](ExpM1Op) { return floats::expm1(x); })
      .Case([&](Log1pOp) { return floats::log1p(x); })
      .Case([&](ErfOp) { return floats::erf(x); })
      .Case([&](ErfcOp) { return floats::erfc(x); })
      .Case([&](CbrtOp) { return floats::cbrt(x); })
      .Case([&](Atan2Op) { return floats::atan2(x, y); })
      .Case([&](FPowIOp power) {
        return expandIntegerPower(x, e(power.getRhs()));
      })
      .Default(
          [&](Operation *) { return expandFunction(e, op, x, y, target); });
}

/// Computes an op on f16 or bf16 in f32. That has more than twice their bits,
/// so a sum, a product, a quotient or a root is the same for rounding twice.
static Value computeInSingle(Emitter &e, Operation *op, const Format &format,
                             const Target &target) {
  // An operand that is given twice stays one value, for `expandIdentity`.
  IRMapping widened;
  for (Value operand : op->getOperands())
    if (operand.getType() == format.type)
      widened.map(operand,
                  Value(e.emit<arith::ExtFOp>(e.getF32Type(), operand)));
  Emitter::Values operands;
  for (Value operand : op->getOperands())
    operands.push_back(widened.lookupOrDefault(operand));
  Real x(e(operands.front())), y(e(operands.back()));
  if (isa<math::FmaOp>(op) && !hasFlag(op, arith::FastMathFlags::afn))
    return floats::fma(x, Real(e(operands[1])), y, format);

  Operation *wide = e.clone(*op);
  wide->setOperands(operands);
  bool givesFloat = op->getResult(0).getType() == format.type;
  if (givesFloat)
    wide->getResult(0).setType(e.getF32Type());
  Value result = expandComputation(e, wide, x, y, target);
  if (result)
    wide->erase();
  else
    result = wide->getResult(0);
  return givesFloat ? narrowFrom(Real(e(result)), format) : result;
}

/// The ops that need only the bits, in any format.
static Value expandOnBits(Emitter &e, Operation *op, Real x, Real y) {
  using namespace math;
  using enum llvm::RoundingMode;
  return TypeSwitch<Operation *, Value>(op)
      .Case<arith::MinNumFOp, arith::MaxNumFOp, arith::MinimumFOp,
            arith::MaximumFOp>([&](auto) {
        return chooseExtreme(x, y, isa<arith::MinNumFOp, arith::MinimumFOp>(op),
                             isa<arith::MinimumFOp, arith::MaximumFOp>(op));
      })
      .Case([&](arith::CmpFOp compare) {
        return compareFloats(e, compare.getPredicate(), x, y);
      })
      .Case([&](arith::NegFOp) { return -x; })
      // Lavapipe folds that of a constant -0 or -inf wrongly.
      .Case([&](AbsFOp) { return x.abs(); })
      .Case([&](CopySignOp) { return x.withSignOf(y); })
      // Drivers lose the sign of a zero, and lavapipe's RoundEven takes ties
      // away from zero at some subgroup sizes.
      .Case([&](FloorOp) { return roundToInteger(x, TowardNegative); })
      .Case([&](CeilOp) { return roundToInteger(x, TowardPositive); })
      .Case([&](TruncOp) { return roundToInteger(x, TowardZero); })
      .Case([&](RoundOp) { return roundToInteger(x, NearestTiesToAway); })
      .Case([&](RoundEvenOp) { return roundToInteger(x, NearestTiesToEven); })
      .Case([&](IsNaNOp) { return x.isNaN(); })
      .Case([&](IsInfOp) { return x.isInfinite(); })
      .Case([&](IsFiniteOp) { return x.isFinite(); })
      .Case([&](IsNormalOp) {
        Format format = x.getFormat();
        return x.getMagnitudeBits() - format.implicitBit <
               format.infinityBits - format.implicitBit;
      })
      .Default(Value());
}

static Value expandOnFloats(Emitter &e, Operation *op, Real x, Real y,
                            const Target &target) {
  auto compare = dyn_cast<arith::CmpFOp>(op);
  using enum arith::CmpFPredicate;
  if (x.getFormat().width == 32 && hasFlag(op, arith::FastMathFlags::afn) &&
      (compare ? !llvm::is_contained({AlwaysFalse, AlwaysTrue},
                                     compare.getPredicate())
               : isa<arith::MinNumFOp, arith::MaxNumFOp>(op)))
    return nullptr;
  if (Value result = expandOnBits(e, op, x, y))
    return result;
  Format format = x.getFormat();
  bool isInstruction = isa<arith::AddFOp, arith::SubFOp, arith::MulFOp>(op) &&
                       !isEmulatedFloat(format.type, target);
  return format.isNarrow() && !isInstruction
             ? computeInSingle(e, op, format, target)
             : expandComputation(e, op, x, y, target);
}

Emitter::Values vyre::contractSum(Emitter &e, Operation *op,
                                  const Target &target) {
  using enum arith::FastMathFlags;
  if (!isa<arith::AddFOp, arith::SubFOp>(op) || !hasFlag(op, contract) ||
      isEmulatedFloat(op->getResult(0).getType(), target) ||
      op->getResult(0).getType().getIntOrFloatBitWidth() < 32)
    return {};
  for (unsigned position : {1, 0}) {
    auto product = op->getOperand(position).getDefiningOp<arith::MulFOp>();
    if (!product || !hasFlag(product, contract))
      continue;
    Real factor(e(product.getLhs())), term(e(op->getOperand(!position)));
    if (isa<arith::SubFOp>(op))
      (position ? factor : term) = -(position ? factor : term);
    return {e.emit<math::FmaOp>(factor, product.getRhs(), term, afn)};
  }
  return {};
}

Emitter::Values vyre::expandFloatOp(Emitter &e, Operation *op,
                                    const Target &target) {
  Expr x = e(op->getOperand(0)), y = e(op->getOperands().back());
  Value result;
  if (isa<arith::UIToFPOp, arith::SIToFPOp>(op))
    result = intToFloat(e, x, isa<arith::SIToFPOp>(op),
                        op->getResult(0).getType(), target);
  else if (x.getType().isFloat() &&
           !isa<arith::BitcastOp, arith::ExtFOp, arith::TruncFOp>(op))
    result = expandOnFloats(e, op, Real(x), Real(y), target);
  return result ? Emitter::Values{result} : Emitter::Values();
}
