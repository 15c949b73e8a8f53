//===- Logarithms.cpp - Functions that are built on log -------------------===//

#include "Functions.h"

#include <numbers>

using namespace mlir;

namespace vyre::floats {

namespace {
/// A magnitude as `(1 + offset) * 2^power`, with the first factor between the
/// square roots of 1/2 and of 2.
struct NearOne {
  Real offset;
  Expr power;

  /// log(1 + offset) - offset.
  Real getCurvature() const {
    return offset * offset *
           evaluatePolynomial(offset,
                              {-0.5, 0.3333333F, -0.2500082F, 0.20001242F,
                               -0.16623408F, 0.14201577F, -0.1315963F,
                               0.12762263F, -0.07636445F},
                              {-0.5,
                               0.3333333333333337,
                               -0.24999999999999434,
                               0.19999999999975535,
                               -0.16666666666809152,
                               0.14285714290226392,
                               -0.12499999988229632,
                               0.1111111072996344,
                               -0.10000000293648051,
                               0.09090926519529235,
                               -0.08333341859605121,
                               0.07691846251495121,
                               -0.07142178144931366,
                               0.06673746435165462,
                               -0.06266871141028912,
                               0.05825070238646302,
                               -0.053492389973253424,
                               0.054081381753003616,
                               -0.06207496038793952,
                               0.05647814073538777,
                               -0.02432617491821441});
  }
  Real getLog() const {
    Real count = offset.likeInteger(power);
    Pair ln2 = getLn2(offset);
    return count * ln2.high + (offset + (getCurvature() + count * ln2.low));
  }
};
} // namespace

static NearOne bringNearOne(Real x) {
  Parts parts = split(x);
  Real fraction = parts.getFraction();
  Expr halves = fraction.isBeyond(std::numbers::sqrt2).resize(32);
  return {fraction.shiftExponent(-halves) - 1,
          parts.exponent + halves + parts.format.mantissaWidth};
}

/// Completes a logarithm, given its value if x is positive and finite.
static Real extendAsLog(Real x, Real result) {
  return choose(
      x.isZero(), -infinity,
      choose(x.isNegative(), notANumber, choose(x.isFinite(), result, x)));
}

Real log(Real x) { return extendAsLog(x, bringNearOne(x).getLog()); }

Real log2(Real x) {
  NearOne near = bringNearOne(x);
  // log2(e) is split as 1 + excess, so that the largest term needs no
  // multiplication and stays exact.
  constexpr double excess = std::numbers::log2e - 1;
  Real rest = near.offset * excess + near.getCurvature() * std::numbers::log2e;
  return extendAsLog(x, x.likeInteger(near.power) + (near.offset + rest));
}

Real log10(Real x) {
  // The extra bits make the logarithm of a power of ten exact.
  constexpr PreciseConstant log10e = {std::numbers::log10e,
                                      0x1.95355baaafad3p-57};
  Pair result = multiply(preciseLog(x), log10e.like(x));
  return extendAsLog(x, choose(x.is(1), 0, result.high + result.low));
}

/// For a finite x above -1.
static Real getLogOfOnePlus(Real x) {
  Real sum = x + 1, lost = x - (sum - 1);
  NearOne near = bringNearOne(sum);
  near.offset =
      near.offset + lost * x.likePower(-near.power.apply<arith::MinSIOp>(60));
  return near.getLog();
}

Real log1p(Real x) {
  Real result = choose(x.is(-1), -infinity,
                       choose(x.isNegative() & x.isBeyond(1), notANumber,
                              choose(x.isFinite(), getLogOfOnePlus(x), x)));
  return choose(x.isNegligible(), x, result);
}

/// asinh or acosh of x, as log(1 + excess). For a large x, computing `excess`
/// overflows, so both functions are log(2x) there.
static Real getArea(Real x, Real excess) {
  Expr isLarge = x.isBeyond(0x1p30);
  Real area = getLogOfOnePlus(choose(isLarge, x - 1, excess));
  return choose(x.isFinite(), choose(isLarge, area + std::numbers::ln2, area),
                x);
}

Real asinh(Real x) {
  Real a = x.abs(), square = a * a;
  return extendAsOdd(
      x, getArea(a, a + divide(square, estimateRoot(square + 1) + 1).high));
}

Real acosh(Real x) {
  Real above = x - 1;
  return choose(
      x.isNegative() | x.isWithin(1), notANumber,
      getArea(x, above + estimateRoot(above * above + (above + above))));
}

Real atanh(Real x) {
  Real a = x.abs();
  Real excess = divide(a + a, addOrdered(x.like(1), -a)).high;
  return extendAsOdd(
      x, choose(x.isWithin(1), getLogOfOnePlus(excess) * 0.5,
                choose(x.isBeyond(1), notANumber, x.like(infinity))));
}

/// log(1 + f) is 2s + 2s^3/3 + 2s^5/5 + ..., where s is f / (2 + f).
Pair preciseLog(Real x) {
  NearOne near = bringNearOne(x);
  Pair s = divide(near.offset, addOrdered(x.like(2), near.offset));
  Pair square = multiply(s, s);
  Pair twoThirds = PreciseConstant{2. / 3, 0x1.5555555555555p-55}.like(x);
  Real later = square.high * evaluateSeries(square.high, 5,
                                            {2. / 5, 2. / 7, 2. / 9, 2. / 11,
                                             2. / 13, 2. / 15, 2. / 17, 2. / 19,
                                             2. / 21, 2. / 23, 2. / 25});
  Pair series = addOrdered(twoThirds.high, later + twoThirds.low);
  Real count = x.likeInteger(near.power);
  Pair ln2 = getLn2(x);
  return add(
      {count * ln2.high, count * ln2.low},
      add({s.high * 2, s.low * 2}, multiply(multiply(s, square), series)));
}

} // namespace vyre::floats
