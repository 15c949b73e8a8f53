//===- ExpandArithmetic.cpp - Arithmetic that Vulkan defines --------------===//

#include "Floats/FloatOps.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "Quirks.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDARITHMETICPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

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
  // A divisor of 0 becomes 1, whose remainder is the 0 that `x % 0` must give.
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
  return divideUnsigned(e, x.getMagnitude(), y.getMagnitude(), wantsRemainder,
                        target)
      .negateIf((wantsRemainder ? x : x ^ y).isNegative());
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

/// Squares and multiplies. A negative power is a fraction, which truncates to 0
/// unless `x` is 1 or -1.
static Expr raiseInteger(Emitter &e, Expr x, Expr power) {
  auto step = [&](ValueRange state) -> Values {
    Expr product = e(state[0]), square = e(state[1]), rest = e(state[2]);
    return {((rest & 1) != 0).select(product * square, product),
            square * square, rest >> 1};
  };
  Expr isFraction = power.isNegative();
  Values state = {x.like(1), x, isFraction.select(power & 1, power)};
  if (matchPattern(state[2], m_Constant())) {
    while (!matchPattern(state[2], m_Zero()))
      state = step(state);
  } else {
    state = e.whileLoop(
        state, [&](ValueRange now) -> Value { return e(now[2]) != 0; }, step);
  }
  return (isFraction & (x.getMagnitude() != 1)).select(0, state[0]);
}

static Values expandIntegerOp(Emitter &e, Operation *op, const Target &target) {
  Expr x = e(op->getOperand(0)), y = e(op->getOperands().back());
  auto resized = [&](Expr bits) { return Values{bits.resize(x.getWidth())}; };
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
        if (!extend.getType().isInteger(64) ||
            !target.heeds(format::Quirk::MiscomparesExtendedIntegers))
          return {};
        Expr low = x.resize(32, /*isSigned=*/true);
        return {e.i64(low, low.apply<arith::ShRSIOp>(31))};
      })
      // The passes that emulate other widths have no pattern for a bitcast to
      // the same type.
      .Case([&](arith::BitcastOp cast) {
        return cast.getType() == cast.getIn().getType() ? Values{x} : Values();
      })
      .Case([&](math::AbsIOp) { return Values{x.getMagnitude()}; })
      .Case([&](math::IPowIOp) {
        // An i1 cannot be shifted by 1.
        unsigned width = std::max(x.getWidth(), 32u);
        return resized(raiseInteger(e, x.resize(width, /*isSigned=*/true),
                                    y.resize(width, /*isSigned=*/true)));
      })
      .Case([&](math::CtPopOp) { return resized(countOnes(e, x)); })
      .Case([&](math::CountLeadingZerosOp) {
        return resized(x.countLeadingZeros());
      })
      .Case([&](math::CountTrailingZerosOp) {
        return resized(countOnes(e, (x - 1) & ~x));
      })
      .Case([&](arith::AddUIExtendedOp) { return Values{x + y, x + y < x}; })
      .Case([&](arith::MulUIExtendedOp) {
        return Values{x * y, x.multiplyHigh(y)};
      })
      .Case([&](arith::MulSIExtendedOp) {
        return Values{x * y, x.multiplyHigh(y) - x.isNegative().select(y, 0) -
                                 y.isNegative().select(x, 0)};
      })
      .Default(Values());
}

namespace {
struct ExpandArithmetic
    : vyre::impl::ExpandArithmeticPassBase<ExpandArithmetic> {
  void runOnOperation() override {
    Target target = lookupTarget(getOperation());
    if (target.fma)
      expandOps(getOperation(), [&](Emitter &e, Operation *op) {
        return contractSum(e, op, target);
      });
    expandOps(getOperation(), [&](Emitter &e, Operation *op) {
      if (!op->hasTrait<OpTrait::Elementwise>() ||
          !isScalar(op->getResult(0).getType()))
        return Values();
      Values results = expandIntegerOp(e, op, target);
      return results.empty() ? expandFloatOp(e, op, target) : results;
    });
  }
};
} // namespace
