//===- Trigonometry.cpp - Circular functions and their inverses -----------===//

#include "Functions.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace vyre::floats {

static constexpr PreciseConstant halfPi = {std::numbers::pi / 2,
                                           0x1.1a62633145c07p-54};

namespace {
/// An angle as `quadrant * pi / 2 + rest`, where |rest| is at most about
/// pi / 4.
struct Angle {
  Expr quadrant;
  Pair rest;

  /// The sine and the cosine of `rest`, ignoring the quadrant.
  Pair getSine() const {
    Real square = rest.high * rest.high;
    Real series = evaluatePolynomial(
        square, {-0.16666654F, 0.008332106F, -0.00019507846F},
        {-0.16666666666666666, 0.0083333333333309, -0.00019841269836684563,
         2.755731606424067e-06, -2.50511238765087e-08, 1.5917556365827025e-10});
    return addOrdered(rest.high, rest.high * square * series + rest.low);
  }
  Pair getCosine() const {
    Real square = rest.high * rest.high;
    Real series = evaluatePolynomial(
        square, {-0.5, 0.041666646F, -0.0013887308F, 2.4432105e-05F},
        {-0.5, 0.04166666666666664, -0.0013888888888880608,
         2.4801587293563958e-05, -2.755731552144998e-07, 2.0875879637067848e-09,
         -1.1367580919774298e-11});
    return addOrdered(square.like(1), square * series - rest.high * rest.low);
  }
  Expr isOdd() const { return (quadrant & 1) != 0; }
};
} // namespace

/// Cody and Waite's way: pi / 2 in pieces so short that their multiples are
/// exact.
static Angle reduceSmallAngle(Real x) {
  using Pieces = std::array<double, 4>;
  Pieces pieces = x.getFormat().pick(
      Pieces{0x1.922p0, -0x1.2aep-18, -0x1.deap-31, 0x1.184698p-44},
      Pieces{0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
             0x1.b839a252049c1p-104});
  Whole count = roundToWhole(x * (2 * std::numbers::inv_pi));
  Real exact = x - count.real * pieces[0] + count.real * -pieces[1];
  Pair rest = addOrdered(exact, count.real * -pieces[2]);
  return {count.integer, {rest.high, rest.low - count.real * pieces[3]}};
}

/// Word `position` of the fraction of 2 / pi. Word 0 is its whole part.
static uint64_t getWordOfTwoOverPi(unsigned position, unsigned width) {
  static constexpr uint64_t words[] = {0,
                                       0xa2f9836e4e441529,
                                       0xfc2757d1f534ddc0,
                                       0xdb6295993c439041,
                                       0xfe5163abdebbc561,
                                       0xb7246e3a424dd2e0,
                                       0x06492eea09d1921c,
                                       0xfe1deb1cb129a73e,
                                       0xe88235f52ebb4484,
                                       0xe99c7026b45f7e41,
                                       0x3991d639835339f4,
                                       0x9c845f8bbdf9283b,
                                       0x1ff897ffde05980f,
                                       0xef2f118b5a0a6d1f,
                                       0x6d367ecf27cb09b7,
                                       0x4f463f669e5fea2d,
                                       0x7527bac7ebe5f17b,
                                       0x3d0739f78a5292ea,
                                       0x6bfb5fb11f8d5d08,
                                       0x56033046fc7b6bab};
  if (width == 64)
    return words[position];
  return uint32_t(words[(position + 1) / 2] >> position % 2 * 32);
}

/// Payne and Hanek's way. Of the bits of 2 / pi, the earlier ones add only
/// whole turns and the later ones nothing, so the mantissa is multiplied by
/// just three words.
static Angle reduceLargeAngle(Real x) {
  constexpr unsigned windowWords = 3;
  Format format = x.getFormat();
  uint32_t width = format.width;
  Expr bits = x.getMagnitudeBits();
  Expr mantissa = (bits & (format.implicitBit - 1)) | format.implicitBit;
  // The bit that, times the mantissa's last, is worth two quadrants.
  uint32_t fieldOfStart =
      format.exponentBias + format.mantissaWidth - (width - 2);
  Expr start = x.getField() - fieldOfStart;
  SmallVector<Expr> words(windowWords + 1, bits.like(0));
  for (unsigned first = 0;
       first <= (format.largestField - fieldOfStart) / width; ++first) {
    Expr isFirst = (start >> llvm::Log2_32(width)) == first;
    for (auto [position, word] : llvm::enumerate(words))
      word = isFirst.select(getWordOfTwoOverPi(first + position, width), word);
  }
  auto getWindow = [&](unsigned position) {
    return words[position] << (start & (width - 1)).resize(width) |
           words[position + 1] >> 1 >> (~start & (width - 1)).resize(width);
  };

  // Two words: two bits of quadrants, and then a fraction of one.
  Expr second = getWindow(1), carried = mantissa.multiplyHigh(getWindow(2));
  Expr low = mantissa * second + carried;
  Expr high = mantissa * getWindow(0) + mantissa.multiplyHigh(second) +
              (low < carried).resize(width);
  // The fraction is cut into three integers that floats hold. It is read with a
  // sign, so the quadrant is the nearest.
  int precision = format.mantissaWidth + 1;
  uint32_t restOfHigh = format.exponentWidth - 2,
           lastWidth = width - (precision - restOfHigh);
  Expr top = (high << 2).apply<arith::ShRSIOp>(format.exponentWidth);
  Expr middle = (high & llvm::maxUIntN(restOfHigh))
                    << (precision - restOfHigh) |
                low >> lastWidth;
  auto toFraction = [&](Expr integer, int numBits) {
    return x.likeInteger(integer) * std::ldexp(1., -numBits);
  };
  Pair fraction =
      addOrdered(toFraction(top, precision), toFraction(middle, 2 * precision));
  fraction.low =
      fraction.low + toFraction(low & llvm::maxUIntN(lastWidth), 2 * width - 2);
  Pair rest = multiply(fraction, halfPi.like(x));
  return {((high + (uint64_t(1) << (width - 3))) >> (width - 2)).low(),
          addOrdered(rest.high, rest.low)};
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
      x.isBeyond(x.getFormat().pick(0x1p12, 0x1p20)),
      [&] { return flatten(reduceLargeAngle(x)); }, [&] { return small; });
  return {e(chosen[0]), {Real(e(chosen[1])), Real(e(chosen[2]))}};
}

/// sin(|x| + quadrants * pi / 2).
static Real getShiftedSine(Real x, unsigned quadrants) {
  Angle angle = reduceAngle(x);
  angle.quadrant = angle.quadrant + quadrants;
  Real sine =
      choose(angle.isOdd(), angle.getCosine().high, angle.getSine().high);
  return choose(x.isFinite(), sine.flipSignIfOdd(angle.quadrant >> 1),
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
                     choose(x.isFinite(), ratio.flipSignIfOdd(angle.quadrant),
                            x.like(notANumber)));
}

/// quadrants * pi / 2 - angle.
static Real subtractFromQuadrants(double quadrants, Real angle) {
  return quadrants * halfPi.high -
         (angle - quadrants * halfPi.getLow(angle.getFormat()));
}

/// asin(|x|) up to 0.5, and beyond that acos(|x|), by the half-angle formula.
static Real getSmallArc(Real x) {
  Expr isSteep = x.isBeyond(0.5);
  Real square = choose(isSteep, (1 - x.abs()) * 0.5, x * x);
  Real sine = choose(isSteep, estimateRoot(square), x.abs());
  Real arc =
      sine + sine * square *
                 evaluatePolynomial(square,
                                    {0.16666754F, 0.07495252F, 0.04547604F,
                                     0.024152093F, 0.042211797F},
                                    {0.16666666666666669, 0.07499999999998433,
                                     0.04464285714635543, 0.030381944138531247,
                                     0.02237217294214989, 0.017352392720869973,
                                     0.013971212973552933, 0.011479177415184906,
                                     0.01032281435018578, 0.005457506718640358,
                                     0.01740087944269402, -0.014851887071247204,
                                     0.028757851367421566});
  return choose(isSteep, arc + arc, arc);
}

Real asin(Real x) {
  Real arc = getSmallArc(x);
  arc = choose(x.isBeyond(0.5), subtractFromQuadrants(1, arc), arc);
  return extendAsOdd(x, choose(x.isBeyond(1), notANumber, arc));
}

Real acos(Real x) {
  Real arc = getSmallArc(x);
  arc = choose(x.isBeyond(0.5),
               choose(x.isNegative(), subtractFromQuadrants(2, arc), arc),
               subtractFromQuadrants(1, arc.flipSign(x.getSignBit())));
  return choose(x.isBeyond(1), notANumber, arc);
}

/// For a slope from 0 to 1.
static Real getArcOfSlope(Real slope) {
  Real square = slope * slope;
  return slope +
         slope * square *
             evaluatePolynomial(
                 square,
                 {-0.33333153F, 0.19993769F, -0.14211024F, 0.10665893F,
                  -0.075519934F, 0.043209426F, -0.01636652F, 0.0029203598F},
                 {-0.3333333333333333,     0.1999999999999753,
                  -0.14285714285384132,    0.11111111093490827,
                  -0.09090908590891934,    0.07692298971033217,
                  -0.06666564699289104,    0.05881506877793656,
                  -0.052579733342841106,   0.04737749579527779,
                  -0.04260356632601652,    0.03749486812535247,
                  -0.031277189066996385,   0.023696731580048622,
                  -0.015535152475414177,   0.008368931178450162,
                  -0.0034958859739163094,  0.0010496035084968515,
                  -0.00019996189377901382, 1.806195461861215e-05});
}

Real atan(Real x) {
  Expr isSteep = x.isBeyond(1);
  Real a = x.abs().clamp(x.getFormat().pick(0x1p40, 0x1p70));
  Real arc = getArcOfSlope(choose(isSteep, divide(x.like(1), a).high, a));
  return extendAsOdd(x, choose(isSteep, subtractFromQuadrants(1, arc), arc));
}

Real atan2(Real y, Real x) {
  Real rise = y.abs(), run = x.abs();
  Expr isSteep = rise.getBits() > run.getBits();
  Real slope = quotient(choose(isSteep, run, rise), choose(isSteep, rise, run));
  // The quotient of two zeros or two infinities is a NaN.
  slope =
      choose(y.isZero(), 0, choose(rise.getBits() == run.getBits(), 1, slope));
  Real arc = choose(slope.isNegligible(), slope, getArcOfSlope(slope));
  arc = choose(isSteep, subtractFromQuadrants(1, arc.flipSign(x.getSignBit())),
               choose(x.isNegative(), subtractFromQuadrants(2, arc), arc));
  return choose(x.isNaN() | y.isNaN(), notANumber, arc.withSignOf(y));
}

} // namespace vyre::floats
