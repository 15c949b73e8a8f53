//===- ExpandArithmetic.cpp - Arithmetic that Vulkan defines --------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include <limits>

namespace vyre {
#define GEN_PASS_DEF_EXPANDARITHMETICPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

static Expr negateIf(Expr condition, Expr x) { return condition.select(-x, x); }

static Expr magnitude(Expr x) { return negateIf(x.isNegative(), x); }

/// Gives the quotient and the remainder of i64s, a bit at a time unless both
/// fit 32 bits.
static Values divideLong(Emitter &e, Expr x, Expr y) {
  auto divideShort = [&]() -> Values {
    return {(x.low() / y.low()).resize(64), (x.low() % y.low()).resize(64)};
  };
  // The dividend leaves `bits` at the top as the quotient enters at the bottom.
  auto step = [&](Expr /*trip*/, ValueRange state) -> Values {
    Expr bits = e(state[0]), rest = e(state[1]) << 1 | bits >> 63;
    Expr fits = rest >= y;
    return {bits << 1 | fits.resize(64), fits.select(rest - y, rest)};
  };
  return e.ifElse((x.high() | y.high()) == 0, divideShort, [&] {
    return e.forLoop(e.i32(0), 64, 1, Values{x, x.like(0)}, step);
  });
}

static Expr divideUnsigned(Emitter &e, Expr x, Expr y, bool wantsRemainder,
                           const Target &target) {
  // Dividing by 1 instead of 0 leaves the remainder that is wanted.
  Expr isZero = y == 0, divisor = isZero.select(1, y);
  Expr result = x.getWidth() == 64 && !target.int64
                    ? e(divideLong(e, x, divisor)[wantsRemainder])
                : wantsRemainder ? x % divisor
                                 : x / divisor;
  return wantsRemainder ? result : isZero.select(0, result);
}

/// Vulkan leaves OpSRem undefined on negative operands, and OpSDiv on overflow.
static Expr divideSigned(Emitter &e, Expr x, Expr y, bool wantsRemainder,
                         const Target &target) {
  return negateIf(
      (wantsRemainder ? x : x ^ y).isNegative(),
      divideUnsigned(e, magnitude(x), magnitude(y), wantsRemainder, target));
}

static Expr wrapCount(Expr count) { return count & (count.getWidth() - 1); }

static Expr rotate(Emitter &e, Expr x, Expr count, bool isLeft) {
  APInt known;
  if (x.getWidth() != 64 || !matchPattern(count, m_ConstantInt(&known)))
    return x << wrapCount(isLeft ? count : -count) |
           x >> wrapCount(isLeft ? -count : count);
  // Two funnel shifts, which drivers do not find in the form above.
  uint64_t right = (isLeft ? -known : known).urem(64);
  Expr swapped = e.i64(x.high(), x.low());
  if (right >= 32)
    std::swap(x, swapped);
  return e.i64((x >> right % 32).low(), (swapped >> right % 32).low());
}

/// Vulkan counts bits in 32-bit integers only. The counts here are i32.
static Expr countOnes(Emitter &e, Expr x) {
  if (x.getWidth() == 64)
    return countOnes(e, x.low()) + countOnes(e, x.high());
  return e.emit<math::CtPopOp>(x.resize(32));
}

static Expr countLeadingZeros(Emitter &e, Expr x) {
  if (x.getWidth() == 64) {
    Expr isShort = x.high() == 0;
    return countLeadingZeros(e, isShort.select(x.low(), x.high())) +
           isShort.select(e.i32(32), 0);
  }
  return e.emit<math::CountLeadingZerosOp>(x.resize(32)) - (32 - x.getWidth());
}

/// The upper half of an unsigned product.
static Expr multiplyHigh(Emitter &e, Expr x, Expr y) {
  unsigned width = x.getWidth();
  if (width < 32)
    return (x.resize(32) * y.resize(32) >> width).resize(width);
  if (width == 32)
    return e(arith::MulUIExtendedOp::create(e, x, y).getHigh());
  auto product = [&](Expr a, Expr b) {
    return e.i64(a * b, multiplyHigh(e, a, b));
  };
  Expr middle = product(x.high(), y.low()) + (product(x.low(), y.low()) >> 32);
  Expr carry = product(x.low(), y.high()) + middle.low().resize(64);
  return product(x.high(), y.high()) + (middle >> 32) + (carry >> 32);
}

static Values expandIntegerOp(Emitter &e, Operation *op, const Target &target) {
  Expr x = e(op->getOperand(0)), y = e(op->getOperands().back());
  auto count = [&](Expr bits) { return Values{bits.resize(x.getWidth())}; };
  return TypeSwitch<Operation *, Values>(op)
      .Case<DivUOp, RemUOp>([&](auto) -> Values {
        return {divideUnsigned(e, x, y, isa<RemUOp>(op), target)};
      })
      .Case<DivSOp, RemSOp>([&](auto) -> Values {
        return {divideSigned(e, x, y, isa<RemSOp>(op), target)};
      })
      .Case([&](ShlOp) { return Values{x << wrapCount(y)}; })
      .Case([&](ShrUOp) { return Values{x >> wrapCount(y)}; })
      .Case(
          [&](ShrSOp) { return Values{x.apply<arith::ShRSIOp>(wrapCount(y))}; })
      .Case<RotlOp, RotrOp>(
          [&](auto) { return Values{rotate(e, x, y, isa<RotlOp>(op))}; })
      .Case([&](arith::ExtSIOp extend) -> Values {
        // The drivers that cut loops also get a signed comparison of a
        // sign-extended i64 wrong.
        if (!extend.getType().isInteger(64) || !target.checkLoops)
          return {};
        Expr low = x.resize(32, /*isSigned=*/true);
        return {e.i64(low, low.apply<arith::ShRSIOp>(31))};
      })
      // The emulations of other widths have no pattern for one.
      .Case([&](arith::BitcastOp cast) {
        return cast.getType() == cast.getIn().getType() ? Values{x} : Values();
      })
      .Case([&](math::AbsIOp) { return Values{magnitude(x)}; })
      .Case([&](math::CtPopOp) { return count(countOnes(e, x)); })
      .Case([&](math::CountLeadingZerosOp) {
        return count(countLeadingZeros(e, x));
      })
      .Case([&](math::CountTrailingZerosOp) {
        return count(countOnes(e, (x - 1) & ~x));
      })
      .Case([&](arith::AddUIExtendedOp) { return Values{x + y, x + y < x}; })
      .Case([&](arith::MulUIExtendedOp) {
        return Values{x * y, multiplyHigh(e, x, y)};
      })
      .Case([&](arith::MulSIExtendedOp) {
        return Values{x * y, multiplyHigh(e, x, y) -
                                 x.isNegative().select(y, 0) -
                                 y.isNegative().select(x, 0)};
      })
      .Default(Values());
}

//===----------------------------------------------------------------------===//
// Floats
//
// A driver may assume that no float is a NaN or infinite, and may flush
// subnormals, so whatever must be exact is done on the bits.
//===----------------------------------------------------------------------===//

static constexpr uint32_t signBit = 0x80000000;
static constexpr uint32_t infinityBits = 0x7f800000;
static constexpr uint32_t mantissaWidth = 23;
static constexpr uint32_t implicitBit = 1 << mantissaWidth;
static constexpr uint32_t exponentBias = 127;

static Expr getBits(Emitter &e, Expr x) { return x.bitcast(e.getI32Type()); }

static Expr getFloat(Emitter &e, Expr bits) {
  return bits.bitcast(e.getF32Type());
}

static Expr getMagnitudeBits(Emitter &e, Expr x) {
  return getBits(e, x) & ~signBit;
}

static Expr isNaN(Emitter &e, Expr x) {
  return getMagnitudeBits(e, x) > infinityBits;
}

/// Truncates a float, given the bits of its magnitude, that fits the result.
static Expr truncateMagnitude(Emitter &e, Expr bits, unsigned width) {
  if (width <= 32)
    return e.emit<arith::FPToUIOp>(e.getI32Type(), getFloat(e, bits))
        .resize(width);
  // From 2^24 on, a float is its mantissa shifted left.
  Expr shift = (bits >> mantissaWidth) - (exponentBias + mantissaWidth);
  Expr isSmall = shift.isNegative();
  Expr mantissa = (bits & (implicitBit - 1)) | implicitBit;
  return isSmall.select(
      truncateMagnitude(e, isSmall.select(bits, 0), 32).resize(64),
      mantissa.resize(64) << (shift & 63).resize(64));
}

static Expr floatToInt(Emitter &e, Expr x, unsigned width, bool isSigned) {
  Expr bits = getMagnitudeBits(e, x), isNegative = getBits(e, x).isNegative();
  Expr saturates = bits >= (exponentBias + width - isSigned) << mantissaWidth;
  Expr result = truncateMagnitude(e, saturates.select(0, bits), width);
  if (!isSigned)
    return (isNegative | isNaN(e, x)).select(0, saturates.select(-1, result));
  Expr most = result.like(llvm::maxIntN(width));
  result = saturates.select(isNegative.select(~most, most),
                            negateIf(isNegative, result));
  return isNaN(e, x).select(0, result);
}

/// Drivers round twice on the way from 32 or 64 unsigned bits. Keeping 31 bits,
/// the last of them set if any dropped one is, rounds once.
static Expr unsignedToFloat(Emitter &e, Expr x) {
  Expr length = e.i32(x.getWidth()) - countLeadingZeros(e, x);
  Expr dropped = length.apply<arith::MaxUIOp>(31) - 31;
  Expr shift = dropped.resize(x.getWidth()), kept = x >> shift;
  Expr sticky = ((kept << shift) != x).resize(32);
  Expr rounded =
      e.emit<arith::SIToFPOp>(e.getF32Type(), kept.resize(32) | sticky);
  return getFloat(e, getBits(e, rounded) + (dropped << mantissaWidth));
}

static Expr intToFloat(Emitter &e, Expr x, bool isSigned) {
  if (x.getWidth() < (isSigned ? 64 : 32))
    return e.emit<arith::SIToFPOp>(e.getF32Type(), x.resize(32, isSigned));
  if (!isSigned)
    return unsignedToFloat(e, x);
  return getFloat(e, getBits(e, unsignedToFloat(e, magnitude(x))) |
                         (x.high() & signBit));
}

/// Rounds the magnitude of a float. Lavapipe's RoundEven takes ties away from
/// zero at some subgroup sizes.
static Expr roundToEven(Emitter &e, Expr x) {
  constexpr uint32_t halfBits = (exponentBias - 1) << mantissaWidth;
  Expr bits = getMagnitudeBits(e, x);
  Expr isWhole = bits >= (exponentBias + mantissaWidth) << mantissaWidth;
  Expr small = isWhole.select(0, bits), whole = truncateMagnitude(e, small, 32);
  Expr fraction = getFloat(e, small).apply<arith::SubFOp>(
      intToFloat(e, whole, /*isSigned=*/true));
  // An odd number goes up from a half, and an even one from just above it.
  Expr goesUp = getMagnitudeBits(e, fraction) + (whole & 1) > halfBits;
  return isWhole.select(
      x, intToFloat(e, whole + goesUp.resize(32), /*isSigned=*/true));
}

/// Vulkan defines tanh by exponentials, which overflow long after it is 1.
static Expr saturatingTanh(Emitter &e, Expr x) {
  Expr bits = getMagnitudeBits(e, x),
       limit = e.i32(llvm::bit_cast<uint32_t>(10.0f));
  Expr clamped = ((bits > limit) & ~isNaN(e, x)).select(limit, bits);
  return e.emit<math::TanhOp>(getFloat(e, clamped));
}

/// And it defines asinh and acosh by a square, which for a large `x` overflows
/// and adds only a doubling.
template <typename Op>
static Expr invertHyperbolic(Emitter &e, Expr x) {
  auto constant = [&](float value) {
    return e.i32(llvm::bit_cast<uint32_t>(value));
  };
  Expr large = e.emit<math::LogOp>(x).apply<arith::AddFOp>(
      getFloat(e, constant(llvm::numbers::ln2f)));
  return (getBits(e, x) > constant(65536)).select(large, e.emit<Op>(x));
}

/// -0 counts as less than +0.
static Expr chooseFloat(Emitter &e, Expr x, Expr y, bool wantsLess,
                        bool wantsNaN) {
  Expr a = getBits(e, x), b = getBits(e, y);
  Expr isLess = a.compare(Expr::Predicate::slt, b) ^ (a & b).isNegative();
  Expr wins = isNaN(e, wantsNaN ? x : y), loses = isNaN(e, wantsNaN ? y : x);
  return (wins | (~loses & (wantsLess ? isLess : ~isLess))).select(x, y);
}

/// An integer that is in the order of the floats, and the same for both zeros.
static Expr getRank(Emitter &e, Expr x) {
  return negateIf(getBits(e, x).isNegative(), getMagnitudeBits(e, x));
}

static Expr compareFloats(Emitter &e, arith::CmpFPredicate predicate, Expr x,
                          Expr y) {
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
                     : getRank(e, x).compare(ofRanks, getRank(e, y));
  Expr isUnordered = isNaN(e, x) | isNaN(e, y);
  return holds(std::numeric_limits<float>::quiet_NaN(), 0)
             ? ordered | isUnordered
             : ordered & ~isUnordered;
}

static Values expandFloatOp(Emitter &e, Operation *op) {
  Expr x = e(op->getOperand(0)), y = e(op->getOperands().back());
  auto withSignOf = [&](Expr value, Expr sign) {
    return Values{
        getFloat(e, getMagnitudeBits(e, value) | (getBits(e, sign) & signBit))};
  };
  return TypeSwitch<Operation *, Values>(op)
      .Case<FPToUIOp, FPToSIOp>([&](auto cast) -> Values {
        return {floatToInt(e, x, e(cast).getWidth(), isa<FPToSIOp>(op))};
      })
      .Case<arith::UIToFPOp, arith::SIToFPOp>([&](auto) -> Values {
        return {intToFloat(e, x, isa<arith::SIToFPOp>(op))};
      })
      .Case<arith::MinNumFOp, arith::MaxNumFOp, arith::MinimumFOp,
            arith::MaximumFOp>([&](auto) -> Values {
        return {chooseFloat(e, x, y,
                            isa<arith::MinNumFOp, arith::MinimumFOp>(op),
                            isa<arith::MinimumFOp, arith::MaximumFOp>(op))};
      })
      .Case([&](arith::CmpFOp compare) {
        return Values{compareFloats(e, compare.getPredicate(), x, y)};
      })
      .Case([&](arith::NegFOp) {
        return Values{getFloat(e, getBits(e, x) ^ signBit)};
      })
      // Lavapipe folds that of a constant -0 or -inf wrongly.
      .Case([&](math::AbsFOp) {
        return Values{getFloat(e, getMagnitudeBits(e, x))};
      })
      .Case([&](math::CopySignOp) { return withSignOf(x, y); })
      .Case([&](math::RoundEvenOp) { return withSignOf(roundToEven(e, x), x); })
      .Case([&](math::TanhOp) { return withSignOf(saturatingTanh(e, x), x); })
      .Case([&](math::AsinhOp) {
        return withSignOf(invertHyperbolic<math::AsinhOp>(
                              e, getFloat(e, getMagnitudeBits(e, x))),
                          x);
      })
      .Case([&](math::AcoshOp) {
        return Values{invertHyperbolic<math::AcoshOp>(e, x)};
      })
      // Lavapipe loses the sign of a zero.
      .Case<math::FloorOp, math::CeilOp>(
          [&](auto) { return withSignOf(e(e.clone(*op)->getResult(0)), x); })
      .Case([&](math::TruncOp) {
        return withSignOf(
            e.emit<math::FloorOp>(getFloat(e, getMagnitudeBits(e, x))), x);
      })
      .Case([&](math::IsNaNOp) { return Values{isNaN(e, x)}; })
      .Case([&](math::IsInfOp) {
        return Values{getMagnitudeBits(e, x) == infinityBits};
      })
      .Case([&](math::IsFiniteOp) {
        return Values{getMagnitudeBits(e, x) < infinityBits};
      })
      .Case([&](math::IsNormalOp) {
        return Values{getMagnitudeBits(e, x) - implicitBit <
                      infinityBits - implicitBit};
      })
      .Default(Values());
}

namespace {
struct ExpandArithmetic
    : vyre::impl::ExpandArithmeticPassBase<ExpandArithmetic> {
  void runOnOperation() override {
    Target target = lookupTarget(getOperation());
    expandOps(getOperation(), [&](Emitter &e, Operation *op) {
      if (!op->hasTrait<OpTrait::Elementwise>() ||
          !isScalar(op->getResult(0).getType()))
        return Values();
      Values results = expandIntegerOp(e, op, target);
      return results.empty() ? expandFloatOp(e, op) : results;
    });
  }
};
} // namespace
