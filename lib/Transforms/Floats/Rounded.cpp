//===- Rounded.cpp - Functions that round once ----------------------------===//
//
// Each works on integer mantissas. A driver's own division or root is only a
// first guess, whose error the integers then remove.
//
// A number is sticky if its last bit is set whenever any bit after that was. It
// then rounds as the exact number does.
//
//===----------------------------------------------------------------------===//

#include "Functions.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace vyre::floats {

/// The bits of a mantissa that is about to be rounded.
static constexpr uint32_t unroundedWidth = 30;

/// `mantissa * 2^exponent`, for a sticky mantissa of exactly that width.
static Real roundMantissa(Expr mantissa, Expr exponent) {
  constexpr uint32_t extraBits = unroundedWidth - mantissaWidth - 1;
  // One less than the exponent's field, since the implicit bit is added to it.
  Expr field = exponent + (exponentBias + unroundedWidth - 2);
  Expr normal = field.apply<arith::MaxSIOp>(0);
  Expr dropped = (normal - field + extraBits).apply<arith::MinUIOp>(31);
  Expr belowHalf = mantissa.like(UINT32_MAX >> 1) >> (-dropped & 31);
  Expr kept = (mantissa + belowHalf + (mantissa >> dropped & 1)) >> dropped;
  Expr bits = (normal.apply<arith::MinUIOp>(0xff) << mantissaWidth) + kept;
  return Real::fromBits(bits.apply<arith::MinUIOp>(infinityBits));
}

/// `count` is an i32 below the width.
static Expr shiftRightSticky(Expr x, Expr count) {
  Expr shift = count.resize(x.getWidth()), kept = x >> shift;
  return kept | ((kept << shift) != x).resize(x.getWidth());
}

Real roundToFloat(Expr integer, Expr exponent) {
  unsigned width = integer.getWidth();
  Expr zeros = integer.countLeadingZeros() & (width - 1);
  Expr mantissa = shiftRightSticky(integer << zeros.resize(width),
                                   zeros.like(width - unroundedWidth));
  return choose(integer == 0, 0,
                roundMantissa(mantissa.low(),
                              exponent - zeros + (width - unroundedWidth)));
}

static Real guessReciprocal(Real x) {
  return Real(x.getEmitter().emit<arith::DivFOp>(x.like(1), x,
                                                 arith::FastMathFlags::afn));
}

static Expr truncateToWord(Real x) {
  Emitter &e = x.getEmitter();
  return e.emit<arith::FPToUIOp>(e.getI32Type(), x);
}

/// The solution of an equation, which lies from 1 up to 2, as a sticky
/// mantissa. `getResidual` takes a guess in units of 2^-24, and gives what is
/// then left of the equation; only its low 32 bits are needed, since it is
/// small. One unit takes about 1 / `reciprocalSlope` from that.
static Expr solve(Real guess, Real reciprocalSlope,
                  function_ref<Expr(Expr)> getResidual) {
  Expr first = truncateToWord(guess * 0x1p24F);
  Real error = Real::fromInteger(getResidual(first)) * reciprocalSlope;
  Expr nearest = first + roundToWhole(error).integer;
  Expr side =
      getResidual(nearest).apply<arith::MinSIOp>(1).apply<arith::MaxSIOp>(-1);
  return (nearest << (unroundedWidth - 25)) + side;
}

Real quotient(Real x, Real y) {
  Parts a = split(x), b = split(y);
  Expr doubles = (a.mantissa < b.mantissa).resize(32);
  Expr dividend = a.mantissa << doubles;
  Real reciprocal = guessReciprocal(Real::fromInteger(b.mantissa));
  Expr mantissa =
      solve(Real::fromInteger(dividend) * reciprocal, reciprocal,
            [&](Expr guess) { return (dividend << 24) - guess * b.mantissa; });
  Real result = roundMantissa(mantissa, a.exponent - b.exponent - doubles -
                                            (unroundedWidth - 1));

  Expr isZero = x.isZero() | y.isInfinite();
  Expr isInfinite = x.isInfinite() | y.isZero();
  result = choose(isZero, 0, choose(isInfinite, infinity, result));
  return choose(x.isNaN() | y.isNaN() | (isZero & isInfinite), notANumber,
                result.flipSign(x.getSignBit() ^ y.getSignBit()));
}

Real sqrt(Real x) {
  // An even exponent, and a fraction from 1 up to 4.
  Parts parts = split(x);
  Expr exponent = parts.exponent + mantissaWidth, doubles = exponent & 1;
  Expr square = parts.mantissa << doubles;
  Real fraction = Real::fromInteger(square) * 0x1p-23F;
  Real reciprocal(
      x.getEmitter().emit<math::RsqrtOp>(fraction, arith::FastMathFlags::afn));
  Expr mantissa =
      solve(fraction * reciprocal, reciprocal * 0x1p-25F,
            [&](Expr guess) { return (square << 25) - guess * guess; });
  Real result = roundMantissa(mantissa, exponent.apply<arith::ShRSIOp>(1) -
                                            (unroundedWidth - 1));
  return choose(x.isZero() | (x.getBits() == infinityBits), x,
                choose(x.getBits() > infinityBits, notANumber, result));
}

/// The remainder is that of x's mantissa times a power of two, by y's. The
/// power comes from repeated squaring, so there is no loop.
Real fmod(Real x, Real y) {
  Parts a = split(x), b = split(y);
  Real reciprocal = guessReciprocal(Real::fromInteger(b.mantissa));
  // `first * second` modulo y's mantissa. One factor is below that modulus, and
  // the other below twice it.
  auto multiplyModulo = [&](Expr first, Expr second) {
    // The margin exceeds the guess's error, so the remainder is never negative.
    constexpr uint32_t margin = 32;
    Expr guess = truncateToWord(Real::fromInteger(first) *
                                Real::fromInteger(second) * reciprocal);
    return (first * second - (guess - margin) * b.mantissa) % b.mantissa;
  };
  // The distance is at most 276, so the first power of two is below the
  // modulus.
  Expr distance = (a.exponent - b.exponent).apply<arith::MaxSIOp>(0);
  constexpr int squarings = 4;
  Expr power = distance.like(1) << (distance >> squarings);
  for (int bit = squarings - 1; bit >= 0; --bit)
    power = multiplyModulo(power, power << (distance >> bit & 1));
  Real rest = roundToFloat(multiplyModulo(power, a.mantissa), b.exponent);

  return choose(~x.isFinite() | y.isZero() | y.isNaN(), notANumber,
                choose(x.getMagnitudeBits() < y.getMagnitudeBits(), x,
                       rest.flipSign(x.getSignBit())));
}

Real fma(Real x, Real y, Real z) {
  Emitter &e = x.getEmitter();
  Parts a = split(x), b = split(y), c = split(z);
  // Both terms go to the top of 61 bits. One then loses bits only if it is so
  // much the smaller that the sum keeps nearly all of the other's.
  constexpr uint32_t productShift = 61 - 48, addendShift = 61 - 24;
  Expr product =
      e.i64(a.mantissa * b.mantissa, a.mantissa.multiplyHigh(b.mantissa))
      << productShift;
  Expr addend = z.isZero().select(0, c.mantissa).resize(64) << addendShift;
  Expr productExponent = a.exponent + b.exponent - productShift;
  Expr lead = z.isZero().select(0, productExponent - c.exponent + addendShift);
  Expr productSign = x.getSignBit() ^ y.getSignBit();

  Expr isAddendLarger = lead.isNegative();
  Expr larger = isAddendLarger.select(addend, product);
  Expr smaller =
      shiftRightSticky(isAddendLarger.select(product, addend),
                       lead.getMagnitude().apply<arith::MinUIOp>(63));
  Expr signsDiffer = productSign != z.getSignBit();
  Expr sum = larger + smaller.negateIf(signsDiffer);
  Expr sign = isAddendLarger.select(z.getSignBit(), productSign) ^
              (sum.high() & signBit);
  Real result = roundToFloat(sum.getMagnitude(),
                             productExponent - lead.apply<arith::MinSIOp>(0))
                    .flipSign((sum == 0).select(0, sign));

  Expr isZero = x.isZero() | y.isZero();
  Expr isInfinite = x.isInfinite() | y.isInfinite();
  result = choose(isZero | ~z.isFinite(), z, result);
  result = choose(isZero & z.isZero() & signsDiffer, 0, result);
  result =
      choose(isInfinite, Real::fromBits(productSign | infinityBits), result);
  return choose(x.isNaN() | y.isNaN() | z.isNaN() |
                    (isInfinite & (isZero | (z.isInfinite() & signsDiffer))),
                notANumber, result);
}

} // namespace vyre::floats
