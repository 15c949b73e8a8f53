//===- Rounding.cpp - From integers to the nearest float ------------------===//

#include "Rounding.h"

#include <cmath>

using namespace mlir;
using llvm::RoundingMode;

namespace vyre::floats {

Expr shiftRightSticky(Expr x, Expr count) {
  Expr shift = count.resize(x.getWidth()), kept = x >> shift;
  return kept | ((kept << shift) != x).resize(x.getWidth());
}

Real roundMantissa(Expr mantissa, Expr exponent, const Format &format) {
  uint32_t width = format.wordWidth, unrounded = getUnroundedWidth(format);
  uint32_t extraBits = unrounded - format.mantissaWidth - 1;
  // One less than the exponent's field, since the implicit bit is added to it.
  Expr field = exponent + (format.exponentBias + unrounded - 2);
  Expr normal = field.apply<arith::MaxSIOp>(0);
  Expr dropped = (normal - field + extraBits).apply<arith::MinUIOp>(width - 1);
  Expr belowHalf = mantissa.like(llvm::maxIntN(width)) >>
                   (-dropped & (width - 1)).resize(width);
  Expr shift = dropped.resize(width);
  Expr kept = (mantissa + belowHalf + (mantissa >> shift & 1)) >> shift;
  Expr bits = (normal.apply<arith::MinUIOp>(format.largestField).resize(width)
               << format.mantissaWidth) +
              kept;
  return Real::fromBits(bits.apply<arith::MinUIOp>(format.infinityBits),
                        format);
}

Real roundToFloat(Expr integer, Expr exponent, const Format &format) {
  unsigned width = std::max(integer.getWidth(), format.wordWidth);
  uint32_t excess = width - getUnroundedWidth(format);
  integer = integer.resize(width);
  Expr zeros = integer.countLeadingZeros() & (width - 1);
  Expr mantissa =
      shiftRightSticky(integer << zeros.resize(width), zeros.like(excess));
  return choose(integer == 0, 0,
                roundMantissa(mantissa.resize(format.wordWidth),
                              exponent - zeros + excess, format));
}

//===----------------------------------------------------------------------===//
// Between formats
//===----------------------------------------------------------------------===//

/// The bits of a magnitude, moved to where another format keeps them. Only the
/// mantissa is then right.
static Expr moveMantissa(Expr bits, const Format &from, const Format &to) {
  if (from.mantissaWidth > to.mantissaWidth)
    return (bits >> (from.mantissaWidth - to.mantissaWidth))
        .resize(to.wordWidth);
  return bits.resize(to.wordWidth) << (to.mantissaWidth - from.mantissaWidth);
}

/// Gives the magnitude of a finite number exactly.
static Real widenMagnitude(Real x, const Format &to) {
  Format from = x.getFormat();
  Expr bits = x.getMagnitudeBits();
  Real normal = Real::fromBits(moveMantissa(bits, from, to), to)
                    .shiftExponent(x.getEmitter().i32(to.exponentBias -
                                                      from.exponentBias));
  // A subnormal counts units of the least one.
  Real subnormal = Real::fromInteger(bits, to).shiftExponent(
      x.getEmitter().i32(1 - from.exponentBias - from.mantissaWidth));
  return choose(bits >= from.implicitBit, normal,
                choose(bits == 0, 0, subnormal));
}

/// Gives the magnitude of a number that is no NaN, to the nearest.
static Real narrowMagnitude(Real x, const Format &to) {
  Format from = x.getFormat();
  Expr bits = x.getMagnitudeBits();
  // A subnormal passes for a normal number, since either is far too small.
  Expr mantissa = ((bits & (from.implicitBit - 1)) | from.implicitBit)
                  << from.exponentWidth;
  uint32_t unrounded = getUnroundedWidth(to);
  mantissa =
      shiftRightSticky(mantissa, x.getEmitter().i32(from.width - unrounded));
  return roundMantissa(mantissa.low(),
                       x.getField() - (from.exponentBias + unrounded - 1), to);
}

Real shortenMantissa(Real x, Expr isNaN, const Format &to) {
  Format from = x.getFormat();
  Expr bits = x.getBits();
  uint32_t dropped = from.mantissaWidth - to.mantissaWidth;
  bits = isNaN.select(from.getBitsOf(notANumber),
                      bits + llvm::maxIntN(dropped) + (bits >> dropped & 1));
  return Real::fromBits(moveMantissa(bits, from, to), to);
}

static Real convertToNearest(Real x, const Format &to) {
  Format from = x.getFormat();
  if (from.exponentWidth == to.exponentWidth)
    return from.width < to.width
               ? Real::fromBits(moveMantissa(x.getBits(), from, to), to)
               : shortenMantissa(x, x.isNaN(), to);
  Real magnitude = from.width < to.width
                       ? choose(x.isInfinite(), infinity, widenMagnitude(x, to))
                       : narrowMagnitude(x, to);
  Expr sign = x.isNegative().select(magnitude.getBits().like(to.signBit), 0);
  return choose(x.isNaN(), notANumber, magnitude).flipSign(sign);
}

/// For a mode that has a direction.
static Expr roundsAway(Real x, RoundingMode mode) {
  if (mode == RoundingMode::TowardZero)
    return x.getEmitter().i1(false);
  return mode == RoundingMode::TowardNegative ? x.isNegative()
                                              : ~x.isNegative();
}

Real convertFormat(Real x, const Format &format, RoundingMode mode) {
  Real nearest = convertToNearest(x, format);
  if (mode == RoundingMode::NearestTiesToEven)
    return nearest;
  // A tie ends in zeros, so setting its last bit moves it just past the tie. No
  // other number crosses or reaches one that way.
  if (mode == RoundingMode::NearestTiesToAway)
    return choose(x.isFinite(),
                  convertToNearest(x.likeBits(x.getBits() | 1), format),
                  nearest);
  // Any other mode gives the nearest float or its neighbour.
  auto widen = [&](Expr bits) {
    return convertToNearest(nearest.likeBits(bits), x.getFormat())
        .getMagnitudeBits();
  };
  auto step = [&](Expr isTaken) { return isTaken.resize(format.wordWidth); };
  Expr bits = nearest.getBits(), wanted = x.getMagnitudeBits();
  Expr isShort = widen(bits) < wanted;
  Expr goesAway = roundsAway(x, mode);
  return choose(x.isNaN(), nearest,
                nearest.likeBits(bits + step(goesAway & isShort) -
                                 step(~goesAway & (widen(bits) > wanted))));
}

//===----------------------------------------------------------------------===//
// To integers
//===----------------------------------------------------------------------===//

Real roundToInteger(Real x, RoundingMode mode) {
  Format format = x.getFormat();
  Expr bits = x.getMagnitudeBits(), one = bits.like(format.getBitsOf(1));
  // From 1 on, these are the bits of the fraction.
  Expr exponent = (x.getField() - format.exponentBias)
                      .apply<arith::MinUIOp>(format.mantissaWidth);
  Expr mask =
      bits.like(format.implicitBit - 1) >> exponent.resize(format.wordWidth);

  Expr increment = mask >> 1, reachesOne = x.isBeyond(0.5);
  if (mode == RoundingMode::NearestTiesToEven) {
    Expr isOdd = (bits & (mask + 1)) != 0;
    increment = (increment + isOdd.resize(format.wordWidth)) & mask;
  } else if (mode == RoundingMode::NearestTiesToAway) {
    increment = mask ^ increment;
    reachesOne = ~x.isWithin(0.5);
  } else {
    increment = roundsAway(x, mode).select(mask, 0);
    reachesOne = roundsAway(x, mode) & ~x.isZero();
  }
  return x.likeBits(x.isWithin(1).select(reachesOne.select(one, 0),
                                         (bits + increment) & ~mask) |
                    x.getSignBit());
}

Expr truncateMagnitude(Real x, unsigned width) {
  Emitter &e = x.getEmitter();
  Format format = x.getFormat();
  if (format.width == 32 && width <= 32)
    return e.emit<arith::FPToUIOp>(e.getI32Type(), x).resize(width);
  Expr top = x.getBits().resize(64) << (63 - format.mantissaWidth) | uint64_t(1)
                                                                         << 63;
  Expr shift = (-x.getField() + (format.exponentBias + 63)) & 63;
  return x.isWithin(1).select(0, top >> shift.resize(64)).resize(width);
}

} // namespace vyre::floats
