//===- Exponentials.cpp - Functions that are built on exp -----------------===//

#include "Functions.h"

#include <numbers>

using namespace mlir;

namespace vyre::floats {

/// Past this, every exponential is 0 or infinite.
static constexpr float largestExponent = 128;

namespace {
/// An argument as `power * log(2) + r`, where |r| is at most about log(2) / 2.
struct Exponent {
  /// Of `r = head + tail`, where the tail is tiny.
  Exponent(Expr power, Real head, Real tail);

  /// exp(r). The leading terms are added without rounding, so that a result
  /// that a float can hold comes out exactly.
  Real getExponential() const {
    Pair leading = addOrdered(head.like(1), head);
    return leading.high + (leading.low + (odd + even));
  }

  Expr power;
  /// sinh(r) is `head + odd`, and cosh(r) is `1 + even`.
  Real head, odd, even;
};
} // namespace

Exponent::Exponent(Expr power, Real head, Real tail)
    : power(power), head(head), odd(tail), even(tail) {
  Real r = head + tail, square = r * r;
  odd = tail + r * square *
                   evaluatePolynomial(square, {1.F / 6, 1.F / 120, 1.F / 5040});
  even = square * evaluatePolynomial(square, {1.F / 2, 1.F / 24, 1.F / 720});
}

static Exponent reduceExponent(Pair x) {
  Real high = x.high.clamp(largestExponent);
  Whole power = roundToWhole(high * std::numbers::log2e_v<float>);
  return {power.integer, high - power.real * ln2High,
          x.low - power.real * ln2Low};
}

/// `x * 2^power` for a normal x, or 0 if that would be subnormal.
static Real scale(Real x, Expr power) {
  Expr field = (x.getMagnitudeBits() >> mantissaWidth) + power;
  Real scaled = Real::fromBits(x.getBits() + (power << mantissaWidth));
  return choose(field.compare(Expr::Predicate::slt, 1), 0,
                choose(field >= 0xff, infinity, scaled));
}

static Real exponentiate(Exponent exponent) {
  return scale(exponent.getExponential(), exponent.power);
}

/// 2^-power, or something as negligible beside 1.
static Real getSmallPower(Expr power) {
  return Real::fromPower(-power.apply<arith::MinSIOp>(60));
}

Real exp(Real x) {
  return choose(x.isNaN(), x, exponentiate(reduceExponent(x)));
}

Real exp2(Real x) {
  Real clamped = x.clamp(2 * largestExponent);
  Whole power = roundToWhole(clamped);
  Real r = (clamped - power.real) * std::numbers::ln2_v<float>;
  return choose(x.isNaN(), x, exponentiate({power.integer, r, x.like(0)}));
}

Real expm1(Real x) {
  Exponent exponent = reduceExponent(x);
  Real scaled = (1 - getSmallPower(exponent.power)) + exponent.head +
                (exponent.odd + exponent.even);
  Real result = choose(x.isNegative() & x.isBeyond(18), -1,
                       scale(scaled, exponent.power));
  return choose(x.isWithin(0x1p-25F) | x.isNaN(), x, result);
}

/// (exp(|x|) + sign * exp(-|x|)) / 2, with no division.
static Real averageExponentials(Real x, float sign) {
  Exponent exponent = reduceExponent(x.abs());
  Real small = getSmallPower(exponent.power * 2) * sign;
  Real ofCosh = 1 + small, ofSinh = 1 - small;
  return scale(ofCosh + ofSinh * exponent.head +
                   (ofCosh * exponent.even + ofSinh * exponent.odd),
               exponent.power - 1);
}

Real sinh(Real x) { return extendAsOdd(x, averageExponentials(x, -1)); }

Real cosh(Real x) { return choose(x.isNaN(), x, averageExponentials(x, 1)); }

Real tanh(Real x) {
  Real a = x.abs().clamp(10), square = a * a;
  Real near = a + a * square *
                      evaluatePolynomial(square, {-0.33333284F, 0.13331485F,
                                                  -0.053742997F, 0.020649062F,
                                                  -0.005715443F});
  Real far =
      1 - divide(x.like(2), exponentiate(reduceExponent(a + a)) + 1).high;
  return extendAsOdd(x, choose(x.isWithin(0.625F), near, far));
}

/// For |x| up to 1.
static Real getErfNearZero(Real x) {
  return x +
         x * evaluatePolynomial(x * x, {0.12837917F, -0.3761263F, 0.11283618F,
                                        -0.026855126F, 0.005190734F,
                                        -0.00080307614F, 7.920368e-05F});
}

/// erfc(|x|) from 0.5 on, as `u * exp(g(u) - x^2)` with `u = 1 / (1 + |x|)`.
/// The function g is small and smooth.
static Real getErfcOfMagnitude(Real x) {
  Real a = x.abs().clamp(10.5F);
  Pair u = divide(x.like(1), addExactly(a, x.like(1)));
  Real g =
      evaluatePolynomial(u.high - 0.375F + u.low,
                         {-0.23559584F, 0.7115356F, -0.62916285F, -0.060399953F,
                          0.6723204F, -0.64097196F, -0.27151957F, 1.622676F,
                          -1.787015F, -1.442809F, 4.1904054F});
  Exponent exponent = reduceExponent(add(multiplyExactly(-a, a), g));
  Real factor = exponent.getExponential();
  return scale(factor * u.high + factor * u.low, exponent.power);
}

Real erf(Real x) {
  // A tiny x is only scaled, in integers, since a float's product may be
  // subnormal.
  constexpr auto slope = uint32_t(2 * std::numbers::inv_sqrtpi * 0x1p31);
  Parts parts = split(x);
  Real tiny = roundToFloat((parts.mantissa << 8).multiplyHigh(slope),
                           parts.exponent - 7);
  Real near = choose(x.isWithin(0x1p-64F), tiny, getErfNearZero(x));
  Real result = choose(x.isWithin(1), near, 1 - getErfcOfMagnitude(x));
  return choose(x.isNaN(), x, result.withSignOf(x));
}

Real erfc(Real x) {
  Real far = getErfcOfMagnitude(x);
  return choose(x.isNaN(), x,
                choose(x.isWithin(0.5F), 1 - getErfNearZero(x),
                       choose(x.isNegative(), 2 - far, far)));
}

Real pow(Real x, Real y) {
  // The logarithm of any x but 1 times this is past the largest exponent.
  constexpr float largestY = 0x1p40F;
  Pair exponent = multiply(preciseLog(x), y.clamp(largestY));
  exponent.low =
      choose(exponent.high.isBeyond(largestExponent), 0, exponent.low);
  Real result = exponentiate(reduceExponent(exponent));
  result =
      choose(x.isZero() | x.isInfinite(),
             choose(x.isZero() ^ y.isNegative(), 0, x.like(infinity)), result);

  // The bit of y's units comes first, and then those of its fraction.
  Parts parts = split(y);
  Expr fromUnits = parts.mantissa << ((parts.exponent + 31) & 31);
  Expr isLarge = y.isBeyond(0x1.fffffep23F);
  Expr isWhole = isLarge | (~y.isWithin(1) & ((fromUnits << 1) == 0));
  result = result.flipSign(
      (isWhole & ~isLarge).select(fromUnits & x.getSignBit(), 0));
  Expr isComplex = x.isNegative() & x.isFinite() & ~x.isZero() & ~isWhole;
  return choose(y.isZero() | (x.getBits() == getBitsOf(1)), 1,
                choose(x.isNaN() | y.isNaN() | isComplex, notANumber, result));
}

Real rsqrt(Real x) {
  Parts parts = split(x);
  Expr exponent = parts.exponent + mantissaWidth;
  Real fraction = parts.getFraction() * Real::fromPower(exponent & 1);
  Real first = estimateReciprocalRoot(fraction);
  Real root = first + first * (0.5F - fraction * 0.5F * first * first);
  Real result = root * Real::fromPower(-exponent.apply<arith::ShRSIOp>(1));
  result = choose(x.getBits() > infinityBits, notANumber,
                  choose(x.isInfinite(), 0, result));
  return choose(x.isZero(), x.like(infinity).withSignOf(x), result);
}

} // namespace vyre::floats
