//===- Rounded.cpp - Functions that round once ----------------------------===//
//
// Each works on integer mantissas. A division or a root in floats is only a
// first guess, whose error the integers then remove.
//
//===----------------------------------------------------------------------===//

#include "Functions.h"
#include "Rounding.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace vyre::floats {

//===----------------------------------------------------------------------===//
// Sums and products
//===----------------------------------------------------------------------===//

Real sum(Real x, Real y) {
  Format format = x.getFormat();
  Expr isOrdered = x.getMagnitudeBits() >= y.getMagnitudeBits();
  Real larger = choose(isOrdered, x, y), smaller = choose(isOrdered, y, x);
  // A subnormal has the exponent of the least normal number. The mantissas go
  // near the top of a word, with room for a carry.
  uint32_t shift = getUnroundedWidth(format) - format.mantissaWidth;
  auto getField = [](Real term) {
    return term.getField().apply<arith::MaxUIOp>(1);
  };
  auto getMantissa = [&](Real term) {
    return term.abs().shiftExponent(-getField(term) + 1).getBits() << shift;
  };
  Expr distance = (getField(larger) - getField(smaller))
                      .apply<arith::MinUIOp>(format.wordWidth - 1);
  Expr signsDiffer = x.isNegative() ^ y.isNegative();
  Expr total =
      getMantissa(larger) +
      shiftRightSticky(getMantissa(smaller), distance).negateIf(signsDiffer);
  Expr exponent =
      getField(larger) - (format.exponentBias + format.mantissaWidth + shift);
  Real result =
      roundToFloat(total, exponent, format)
          .flipSign(
              ((total == 0) & signsDiffer).select(0, larger.getSignBit()));
  return choose(larger.isFinite(), result,
                choose(smaller.isInfinite() & signsDiffer, notANumber, larger));
}

/// Completes a product or a quotient, given its magnitude if neither of the
/// conditions holds. Both at once make a NaN.
static Real extendAsProduct(Real x, Real y, Real magnitude, Expr isZero,
                            Expr isInfinite) {
  magnitude = choose(isZero, 0, choose(isInfinite, infinity, magnitude));
  return choose(x.isNaN() | y.isNaN() | (isZero & isInfinite), notANumber,
                magnitude.flipSign(x.getSignBit() ^ y.getSignBit()));
}

Real product(Real x, Real y) {
  Format format = x.getFormat();
  Parts a = split(x), b = split(y);
  uint32_t shift = getUnroundedWidth(format) - format.mantissaWidth;
  Expr first = a.mantissa << shift, second = b.mantissa << shift;
  Expr high = first.multiplyHigh(second);
  high = high | (first * second != 0).resize(format.wordWidth);
  // The product has the unrounded width, or one bit less.
  Expr isShort = high < uint64_t(1) << (getUnroundedWidth(format) - 1);
  Expr exponent = a.exponent + b.exponent - isShort.resize(32) +
                  (format.wordWidth - 2 * shift);
  return extendAsProduct(
      x, y, roundMantissa(isShort.select(high << 1, high), exponent, format),
      x.isZero() | y.isZero(), x.isInfinite() | y.isInfinite());
}

namespace {
/// An integer of two words. Its shift counts are i32s below its width.
struct DoubleWord {
  Expr high, low;

  unsigned getWordWidth() const { return low.getWidth(); }
  Expr toWord(Expr x) const { return x.resize(getWordWidth()); }

  DoubleWord operator+(DoubleWord other) const {
    Expr total = low + other.low;
    return {high + other.high + toWord(total < low), total};
  }
  DoubleWord negateIf(Expr condition) const {
    return select(condition, {~high + toWord(low == 0), -low}, *this);
  }
  static DoubleWord select(Expr condition, DoubleWord x, DoubleWord y) {
    return {condition.select(x.high, y.high), condition.select(x.low, y.low)};
  }

  DoubleWord shiftRightSticky(Expr count) const {
    unsigned last = getWordWidth() - 1;
    DoubleWord x =
        select(count > last, {high.like(0), high | toWord(low != 0)}, *this);
    Expr within = count & last;
    return {x.high >> toWord(within), floats::shiftRightSticky(x.low, within) |
                                          x.high << 1 << toWord(within ^ last)};
  }

  /// `this * 2^exponent`, if it is not negative.
  Real roundToFloat(Expr exponent, const Format &format) const {
    Expr length = -high.countLeadingZeros() + getWordWidth();
    return floats::roundToFloat(shiftRightSticky(length).low, exponent + length,
                                format);
  }
};
} // namespace

Real fma(Real x, Real y, Real z, const Format &resultFormat) {
  Format format = x.getFormat();
  Parts a = split(x), b = split(y), c = split(z);
  // Both terms go to 3 bits below the top of two words. One then loses bits
  // only if it is so much the smaller that the sum keeps nearly all of the
  // other's.
  uint32_t width = format.wordWidth, spare = format.exponentWidth;
  Expr first = a.mantissa << spare, second = b.mantissa << (spare - 3);
  DoubleWord product = {first.multiplyHigh(second), first * second};
  DoubleWord addend = {z.isZero().select(0, c.mantissa) << (spare - 3),
                       first.like(0)};
  Expr productExponent = a.exponent + b.exponent - (2 * spare - 3);
  Expr lead =
      z.isZero().select(0, productExponent - c.exponent + (width + spare - 3));

  Expr isAddendLarger = lead.isNegative();
  DoubleWord larger = DoubleWord::select(isAddendLarger, addend, product);
  DoubleWord smaller =
      DoubleWord::select(isAddendLarger, product, addend)
          .shiftRightSticky(
              lead.getMagnitude().apply<arith::MinUIOp>(2 * width - 1));
  Expr isProductNegative = x.isNegative() ^ y.isNegative();
  Expr signsDiffer = isProductNegative ^ z.isNegative();
  DoubleWord total = larger + smaller.negateIf(signsDiffer);
  Expr isNegative = isAddendLarger.select(z.isNegative(), isProductNegative) ^
                    total.high.isNegative();
  Real result =
      total.negateIf(total.high.isNegative())
          .roundToFloat(productExponent - lead.apply<arith::MinSIOp>(0),
                        resultFormat);
  result =
      choose(isNegative & ((total.high | total.low) != 0), -result, result);

  Expr isZero = x.isZero() | y.isZero();
  Expr isInfinite = x.isInfinite() | y.isInfinite();
  result = choose(isZero | ~z.isFinite(),
                  resultFormat.type == format.type
                      ? z
                      : convertFormat(z, resultFormat,
                                      llvm::RoundingMode::NearestTiesToEven),
                  result);
  result = choose(isZero & z.isZero() & signsDiffer, 0, result);
  result = choose(isInfinite,
                  choose(isProductNegative, -infinity, result.like(infinity)),
                  result);
  return choose(x.isNaN() | y.isNaN() | z.isNaN() |
                    (isInfinite & (isZero | (z.isInfinite() & signsDiffer))),
                notANumber, result);
}

//===----------------------------------------------------------------------===//
// Quotients and roots
//===----------------------------------------------------------------------===//

// Vulkan bounds the error of a driver's f64 no closer than that of its f32.

static Real guessReciprocal(Real x) {
  if (x.getFormat().width == 64)
    return refineReciprocal(x);
  return Real(x.getEmitter().emit<arith::DivFOp>(x.like(1), x,
                                                 arith::FastMathFlags::afn));
}

static Real guessReciprocalRoot(Real x) {
  if (x.getFormat().width == 64)
    return refineReciprocalRoot(x);
  return Real(x.getEmitter().emit<math::RsqrtOp>(x, arith::FastMathFlags::afn));
}

/// The solution of an equation, which lies from 1 up to 2, as a sticky
/// mantissa. `getResidual` takes a guess in units of half an ULP, and gives
/// what is then left of the equation; only its low word is needed, since it is
/// small. One unit takes about 1 / `reciprocalSlope` from that.
static Expr solve(Real guess, Real reciprocalSlope,
                  function_ref<Expr(Expr)> getResidual) {
  Format format = guess.getFormat();
  Expr first =
      truncateMagnitude(guess * (2. * format.implicitBit), format.width);
  Real error = guess.likeInteger(getResidual(first)) * reciprocalSlope;
  // The low bits of this sum are the nearest integer, with its sign.
  double anchor = 1.5 * format.implicitBit;
  Expr nearest =
      first + ((error + anchor).getBits() - format.getBitsOf(anchor));
  Expr side =
      getResidual(nearest).apply<arith::MinSIOp>(1).apply<arith::MaxSIOp>(-1);
  return (nearest << (getUnroundedWidth(format) - format.mantissaWidth - 2)) +
         side;
}

Real quotient(Real x, Real y) {
  Format format = x.getFormat();
  Parts a = split(x), b = split(y);
  Expr doubles = a.mantissa < b.mantissa;
  Expr dividend = a.mantissa << doubles.resize(format.width);
  Real reciprocal = guessReciprocal(x.likeInteger(b.mantissa));
  Expr mantissa =
      solve(x.likeInteger(dividend) * reciprocal, reciprocal, [&](Expr guess) {
        return (dividend << (format.mantissaWidth + 1)) - guess * b.mantissa;
      });
  Expr exponent = a.exponent - b.exponent - doubles.resize(32) -
                  (getUnroundedWidth(format) - 1);
  return extendAsProduct(x, y, roundMantissa(mantissa, exponent, format),
                         x.isZero() | y.isInfinite(),
                         x.isInfinite() | y.isZero());
}

// Floats alone nearly always give the answer, and can show that they have.
Real fusedQuotient(Real x, Real y) {
  Emitter &e = x.getEmitter();
  auto fuse = [&](Real a, Real b, Real c) {
    return Real(e.emit<math::FmaOp>(a, b, c));
  };
  Real reciprocal = guessReciprocal(y), guess = x * reciprocal;
  guess = fuse(fuse(-y, guess, x), reciprocal, guess);
  // This step is longer than the one to the exact quotient. If it rounds back
  // to the guess, so does that.
  Real beyond = fuse(fuse(-y, guess, x), reciprocal * (1 + 0x1p-19), guess);
  // No step overflows or meets a subnormal with such operands.
  auto isModerate = [&](Real z) {
    Format format = z.getFormat();
    uint64_t least = format.getBitsOf(0x1p-60);
    return z.getMagnitudeBits() - least < format.getBitsOf(0x1p60) - least;
  };
  Expr isRight =
      (beyond.getBits() == guess.getBits()) & isModerate(x) & isModerate(y);
  return Real(e(e.ifElse(
                     isRight, [&] { return Emitter::Values{guess}; },
                     [&] { return Emitter::Values{quotient(x, y)}; })
                    .front()));
}

Real sqrt(Real x) {
  // An even exponent, and a fraction from 1 up to 4.
  Format format = x.getFormat();
  Parts parts = split(x);
  Expr exponent = parts.exponent + format.mantissaWidth;
  Expr square = parts.mantissa << (exponent & 1).resize(format.width);
  double unit = 1. / format.implicitBit;
  Real fraction = x.likeInteger(square) * unit;
  Real reciprocal = guessReciprocalRoot(fraction);
  Expr mantissa =
      solve(fraction * reciprocal, reciprocal * (unit / 4), [&](Expr guess) {
        return (square << (format.mantissaWidth + 2)) - guess * guess;
      });
  Real result = roundMantissa(mantissa,
                              exponent.apply<arith::ShRSIOp>(1) -
                                  (getUnroundedWidth(format) - 1),
                              format);
  return choose(x.isZero() | x.is(infinity), x,
                choose(x.getBits() > format.infinityBits, notANumber, result));
}

//===----------------------------------------------------------------------===//
// Remainders
//===----------------------------------------------------------------------===//

// Both of these give `x * 2^distance` modulo `y`, for two mantissas.

/// The power of two comes from repeated squaring, so there is no loop.
static Expr shiftModuloOfSingles(Expr x, Expr distance, Expr y) {
  Format single = x.getEmitter().getF32Type();
  Real reciprocal = guessReciprocal(Real::fromInteger(y, single));
  // One factor is below the modulus, and the other below twice it.
  auto multiplyModulo = [&](Expr first, Expr second) {
    // The margin exceeds the guess's error, so the remainder is never negative.
    constexpr uint32_t margin = 32;
    Expr guess =
        truncateMagnitude(reciprocal.likeInteger(first) *
                              reciprocal.likeInteger(second) * reciprocal,
                          32);
    return (first * second - (guess - margin) * y) % y;
  };
  // The distance is at most 276, so the first power of two is below the
  // modulus.
  constexpr int squarings = 4;
  Expr power = distance.like(1) << (distance >> squarings);
  for (int bit = squarings - 1; bit >= 0; --bit)
    power = multiplyModulo(power, power << (distance >> bit & 1));
  return multiplyModulo(power, x);
}

/// Long division, with as many bits to a digit as a word has to spare.
static Expr shiftModuloOfDoubles(Expr x, Expr distance, Expr y) {
  constexpr uint32_t digitWidth = 10;
  Emitter &e = x.getEmitter();
  auto reduce = [&](Expr rest) { return (rest >= y).select(rest - y, rest); };
  auto step = [&](ValueRange state) -> Emitter::Values {
    Expr count = e(state[1]).apply<arith::MinUIOp>(digitWidth);
    Expr rest = e(state[0]) << count.resize(64);
    // The digit that the high words give is right or one too small.
    Expr digit = rest.high() / (y.high() + 1);
    return {reduce(rest - digit.resize(64) * y), e(state[1]) - count};
  };
  return e(e.whileLoop(
                {reduce(x), distance},
                [&](ValueRange state) -> Value { return e(state[1]) != 0; },
                step)
               .front());
}

Real fmod(Real x, Real y) {
  Format format = x.getFormat();
  Parts a = split(x), b = split(y);
  Expr distance = (a.exponent - b.exponent).apply<arith::MaxSIOp>(0);
  auto shiftModulo = format.pick(shiftModuloOfSingles, shiftModuloOfDoubles);
  Real rest = roundToFloat(shiftModulo(a.mantissa, distance, b.mantissa),
                           b.exponent, format);
  return choose(~x.isFinite() | y.isZero() | y.isNaN(), notANumber,
                choose(x.getMagnitudeBits() < y.getMagnitudeBits(), x,
                       rest.flipSign(x.getSignBit())));
}

} // namespace vyre::floats
