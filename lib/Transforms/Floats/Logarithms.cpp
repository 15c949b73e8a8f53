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
           evaluatePolynomial(offset, {-0.5F, 0.3333333F, -0.2500082F,
                                       0.20001242F, -0.16623408F, 0.14201577F,
                                       -0.1315963F, 0.12762263F, -0.07636445F});
  }
  Real getLog() const {
    Real count = Real::fromInteger(power);
    return count * ln2High + (offset + (getCurvature() + count * ln2Low));
  }
};
} // namespace

static NearOne bringNearOne(Real x) {
  Parts parts = split(x);
  Real fraction = parts.getFraction();
  Expr halves = fraction.isBeyond(std::numbers::sqrt2_v<float>).resize(32);
  return {Real::fromBits(fraction.getBits() - (halves << mantissaWidth)) - 1,
          parts.exponent + halves + mantissaWidth};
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
  constexpr float excess = std::numbers::log2e - 1;
  Real rest =
      near.offset * excess + near.getCurvature() * std::numbers::log2e_v<float>;
  return extendAsLog(x, Real::fromInteger(near.power) + (near.offset + rest));
}

/// For a finite x above -1.
static Real getLogOfOnePlus(Real x) {
  Real sum = x + 1, lost = x - (sum - 1);
  NearOne near = bringNearOne(sum);
  near.offset = near.offset +
                lost * Real::fromPower(-near.power.apply<arith::MinSIOp>(60));
  return near.getLog();
}

Real log1p(Real x) {
  Real result = choose(x.getBits() == getBitsOf(-1), -infinity,
                       choose(x.isNegative() & x.isBeyond(1), notANumber,
                              choose(x.isFinite(), getLogOfOnePlus(x), x)));
  return choose(x.isWithin(0x1p-25F), x, result);
}

/// asinh or acosh of x, as log(1 + excess). For a large x, computing `excess`
/// overflows, so both functions are log(2x) there.
static Real getArea(Real x, Real excess) {
  Expr isLarge = x.isBeyond(0x1p30F);
  Real area = getLogOfOnePlus(choose(isLarge, x, excess));
  return choose(x.isFinite(),
                choose(isLarge, area + std::numbers::ln2_v<float>, area), x);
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
      x, choose(x.isWithin(1), getLogOfOnePlus(excess) * 0.5F,
                choose(x.isBeyond(1), notANumber, x.like(infinity))));
}

/// log(1 + f) is 2s + 2s^3/3 + 2s^5/5 + ..., where s is f / (2 + f).
Pair preciseLog(Real x) {
  NearOne near = bringNearOne(x);
  Pair s = divide(near.offset, addOrdered(x.like(2), near.offset));
  Pair square = multiply(s, s);
  constexpr float twoThirds = 2.F / 3;
  constexpr float twoThirdsLow = 2. / 3 - twoThirds;
  Real later =
      square.high * evaluatePolynomial(square.high, {2.F / 5, 2.F / 7, 2.F / 9,
                                                     2.F / 11, 2.F / 13});
  Pair series = addOrdered(x.like(twoThirds), later + twoThirdsLow);
  Real count = Real::fromInteger(near.power);
  return add(
      {count * ln2High, count * ln2Low},
      add({s.high * 2, s.low * 2}, multiply(multiply(s, square), series)));
}

} // namespace vyre::floats
