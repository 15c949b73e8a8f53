//===- Trigonometry.cpp - Circular functions and their inverses -----------===//

#include "Functions.h"

#include <numbers>

using namespace mlir;

namespace vyre::floats {

static constexpr float halfPi = std::numbers::pi / 2;
static constexpr float halfPiLow = std::numbers::pi / 2 - halfPi;

namespace {
/// An angle as `quadrant * pi / 2 + rest`, where |rest| is at most about pi
/// / 4.
struct Angle {
  Expr quadrant;
  Pair rest;

  /// The sine and the cosine of `rest`, ignoring the quadrant.
  Pair getSine() const {
    Real square = rest.high * rest.high;
    Real series = evaluatePolynomial(
        square, {-0.16666654F, 0.008332106F, -0.00019507846F});
    return addOrdered(rest.high, rest.high * square * series + rest.low);
  }
  Pair getCosine() const {
    Real square = rest.high * rest.high;
    Real series = evaluatePolynomial(
        square, {-0.5F, 0.041666646F, -0.0013887308F, 2.4432105e-05F});
    return addOrdered(square.like(1), square * series - rest.high * rest.low);
  }
  Expr isOdd() const { return (quadrant & 1) != 0; }
};
} // namespace

static constexpr float largestSmallAngle = 4096;

/// Cody and Waite's way: pi / 2 in pieces of 12 bits, whose multiples are
/// exact.
static Angle reduceSmallAngle(Real x) {
  Whole count = roundToWhole(x * (2 * std::numbers::inv_pi_v<float>));
  Real exact = x - count.real * 0x1.922p0F + count.real * 0x1.2aep-18F;
  Pair rest = addOrdered(exact, count.real * 0x1.deap-31F);
  return {count.integer, {rest.high, rest.low - count.real * 0x1.184698p-44F}};
}

/// Payne and Hanek's way. Of the bits of 2 / pi, the earlier ones add only
/// whole turns and the later ones nothing, so the mantissa is multiplied by
/// just 96.
static Angle reduceLargeAngle(Real x) {
  static constexpr uint32_t twoOverPi[] = {0,          0xa2f9836e, 0x4e441529,
                                           0xfc2757d1, 0xf534ddc0, 0xdb629599,
                                           0x3c439041, 0xfe5163ab};
  constexpr unsigned windowWords = 3;
  Expr bits = x.getMagnitudeBits();
  Expr mantissa = (bits & (implicitBit - 1)) | implicitBit;
  // The bit that, times the mantissa's last, is worth two quadrants.
  Expr start = (bits >> mantissaWidth) - (exponentBias + mantissaWidth - 30);
  SmallVector<Expr> words(windowWords + 1, bits.like(0));
  for (unsigned first = 0; first + windowWords < std::size(twoOverPi);
       ++first) {
    Expr isFirst = (start >> 5) == first;
    for (auto [position, word] : llvm::enumerate(words))
      word = isFirst.select(twoOverPi[first + position], word);
  }
  auto getWindow = [&](unsigned position) {
    return words[position] << (start & 31) |
           words[position + 1] >> 1 >> (~start & 31);
  };

  // Two bits of quadrants, and 62 of a fraction of one.
  Expr second = getWindow(1), carried = mantissa.multiplyHigh(getWindow(2));
  Expr low = mantissa * second + carried;
  Expr high = mantissa * getWindow(0) + mantissa.multiplyHigh(second) +
              (low < carried).resize(32);
  // The fraction is read with a sign, so the quadrant is the nearest.
  Expr top = (high << 2).apply<arith::ShRSIOp>(8);
  Expr middle = (high & 0x3f) << 18 | low >> 14;
  Pair fraction = addOrdered(Real::fromInteger(top) * 0x1p-24F,
                             Real::fromInteger(middle) * 0x1p-48F);
  fraction.low = fraction.low + Real::fromInteger(low & 0x3fff) * 0x1p-62F;
  Pair rest = multiply(fraction, {x.like(halfPi), x.like(halfPiLow)});
  return {(high + (1 << 29)) >> 30, addOrdered(rest.high, rest.low)};
}

/// Reduces |x| to a quadrant and a rest. Large angles are rare and cost three
/// times as much, hence the branch.
static Angle reduceAngle(Real x) {
  Emitter &e = x.getEmitter();
  auto flatten = [](Angle angle) {
    return Emitter::Values{angle.quadrant, angle.rest.high, angle.rest.low};
  };
  Emitter::Values small = flatten(reduceSmallAngle(x.abs()));
  Emitter::Values chosen = e.ifElse(
      x.isBeyond(largestSmallAngle),
      [&] { return flatten(reduceLargeAngle(x)); }, [&] { return small; });
  return {e(chosen[0]), {Real(e(chosen[1])), Real(e(chosen[2]))}};
}

/// sin(|x| + quadrants * pi / 2).
static Real getShiftedSine(Real x, unsigned quadrants) {
  Angle angle = reduceAngle(x);
  angle.quadrant = angle.quadrant + quadrants;
  Real sine =
      choose(angle.isOdd(), angle.getCosine().high, angle.getSine().high);
  return choose(x.isFinite(), sine.flipSign(angle.quadrant >> 1 << 31),
                x.like(notANumber));
}

Real sin(Real x) { return extendAsOdd(x, getShiftedSine(x, 0)); }

Real cos(Real x) { return getShiftedSine(x, 1); }

Real tan(Real x) {
  Angle angle = reduceAngle(x);
  auto ifOdd = [&](Pair first, Pair second) {
    return Pair(choose(angle.isOdd(), first.high, second.high),
                choose(angle.isOdd(), first.low, second.low));
  };
  Pair sine = angle.getSine(), cosine = angle.getCosine();
  Real ratio = divide(ifOdd(cosine, sine), ifOdd(sine, cosine)).high;
  return extendAsOdd(x,
                     choose(x.isFinite(), ratio.flipSign(angle.quadrant << 31),
                            x.like(notANumber)));
}

/// quadrants * pi / 2 - angle.
static Real subtractFromQuadrants(float quadrants, Real angle) {
  return quadrants * halfPi - (angle - quadrants * halfPiLow);
}

/// asin(|x|) up to 0.5, and beyond that acos(|x|), by the half-angle formula.
static Real getSmallArc(Real x) {
  Expr isSteep = x.isBeyond(0.5F);
  Real square = choose(isSteep, (1 - x.abs()) * 0.5F, x * x);
  Real sine = choose(isSteep, estimateRoot(square), x.abs());
  Real arc = sine + sine * square *
                        evaluatePolynomial(square, {0.16666754F, 0.07495252F,
                                                    0.04547604F, 0.024152093F,
                                                    0.042211797F});
  return choose(isSteep, arc + arc, arc);
}

Real asin(Real x) {
  Real arc = getSmallArc(x);
  arc = choose(x.isBeyond(0.5F), subtractFromQuadrants(1, arc), arc);
  return extendAsOdd(x, choose(x.isBeyond(1), notANumber, arc));
}

Real acos(Real x) {
  Real arc = getSmallArc(x);
  arc = choose(x.isBeyond(0.5F),
               choose(x.isNegative(), subtractFromQuadrants(2, arc), arc),
               subtractFromQuadrants(1, arc.flipSign(x.getSignBit())));
  return choose(x.isBeyond(1), notANumber, arc);
}

Real atan(Real x) {
  Expr isSteep = x.isBeyond(1);
  Real a = x.abs().clamp(0x1p40F);
  Real slope = choose(isSteep, divide(x.like(1), a).high, a);
  Real square = slope * slope;
  Real arc = slope + slope * square *
                         evaluatePolynomial(
                             square, {-0.33333153F, 0.19993769F, -0.14211024F,
                                      0.10665893F, -0.075519934F, 0.043209426F,
                                      -0.01636652F, 0.0029203598F});
  return extendAsOdd(x, choose(isSteep, subtractFromQuadrants(1, arc), arc));
}

} // namespace vyre::floats
