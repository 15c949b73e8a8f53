//===- Exponentials.cpp - Functions that are built on exp -----------------===//

#include "Functions.h"
#include "Rounding.h"

#include <numbers>

using namespace mlir;

namespace vyre::floats {

/// Past this, every exponential is 0 or infinite.
static double getLargestExponent(Real x) {
  return x.getFormat().exponentBias + 1;
}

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
                   evaluateSeries(square, 3,
                                  {1. / 6, 1. / 120, 1. / 5040, 1. / 362880,
                                   1. / 39916800, 1. / 6227020800});
  even = square * evaluateSeries(square, 3,
                                 {1. / 2, 1. / 24, 1. / 720, 1. / 40320,
                                  1. / 3628800, 1. / 479001600});
}

/// For an `x` up to the largest exponent.
static Exponent reduceModerate(Pair x) {
  Whole power = roundToWhole(x.high * std::numbers::log2e);
  Pair ln2 = getLn2(x.high);
  return {power.integer, x.high - power.real * ln2.high,
          x.low - power.real * ln2.low};
}

static Exponent reduceExponent(Pair x) {
  return reduceModerate({x.high.clamp(getLargestExponent(x.high)), x.low});
}

/// `x * 2^power` for a normal x, or 0 if that would be subnormal.
static Real scale(Real x, Expr power) {
  Expr field = x.getField() + power;
  return choose(field.compare(Expr::Predicate::slt, 1), 0,
                choose(field >= x.getFormat().largestField, infinity,
                       x.shiftExponent(power)));
}

static Real exponentiate(Exponent exponent) {
  return scale(exponent.getExponential(), exponent.power);
}

/// 2^-power, or something as negligible beside 1.
static Real getSmallPower(Real like, Expr power) {
  return like.likePower(-power.apply<arith::MinSIOp>(60));
}

Real exp(Real x) {
  // The least and the greatest argument whose result is a normal float.
  Format format = x.getFormat();
  uint64_t least = format.getBitsOf(format.pick(-87.33654, -708.3964185322641)),
           most = format.getBitsOf(format.pick(88.72283, 709.782712893384));
  Exponent exponent = reduceModerate(x);
  Real result = exponent.getExponential().shiftExponent(exponent.power);
  result = choose(x.getBits() > least, 0, result);
  result =
      choose(x.getBits().compare(Expr::Predicate::sgt, most), infinity, result);
  return choose(x.isNaN(), x, result);
}

Real exp2(Real x) {
  Real clamped = x.clamp(2 * getLargestExponent(x));
  Whole power = roundToWhole(clamped);
  Real r = (clamped - power.real) * std::numbers::ln2;
  return choose(x.isNaN(), x, exponentiate({power.integer, r, x.like(0)}));
}

Real expm1(Real x) {
  Exponent exponent = reduceExponent(x);
  Real scaled = (1 - getSmallPower(x, exponent.power)) + exponent.head +
                (exponent.odd + exponent.even);
  Real result = choose(x.isNegative() & x.isBeyond(x.getFormat().pick(18, 38)),
                       -1, scale(scaled, exponent.power));
  return choose(x.isNegligible() | x.isNaN(), x, result);
}

/// (exp(|x|) + sign * exp(-|x|)) / 2, with no division.
static Real averageExponentials(Real x, double sign) {
  Exponent exponent = reduceExponent(x.abs());
  Real small = getSmallPower(x, exponent.power * 2) * sign;
  Real ofCosh = 1 + small, ofSinh = 1 - small;
  return scale(ofCosh + ofSinh * exponent.head +
                   (ofCosh * exponent.even + ofSinh * exponent.odd),
               exponent.power - 1);
}

Real sinh(Real x) { return extendAsOdd(x, averageExponentials(x, -1)); }

Real cosh(Real x) { return choose(x.isNaN(), x, averageExponentials(x, 1)); }

Real tanh(Real x) {
  Real a = x.abs().clamp(x.getFormat().pick(10, 20)), square = a * a;
  Real near = a + a * square *
                      evaluatePolynomial(
                          square,
                          {-0.33333284F, 0.13331485F, -0.053742997F,
                           0.020649062F, -0.005715443F},
                          {-0.3333333333333333, 0.13333333333333042,
                           -0.05396825396789699, 0.021869488519008305,
                           -0.008863235103240878, 0.0035921217511549622,
                           -0.0014557754120478055, 0.0005896606577757043,
                           -0.0002375906496055562, 9.257116129556769e-05,
                           -3.12011014257974e-05, 6.485163482793113e-06});
  Real far =
      1 - divide(x.like(2), exponentiate(reduceExponent(a + a)) + 1).high;
  return extendAsOdd(x, choose(x.isWithin(0.625), near, far));
}

/// For |x| up to 1.
static Real getErfNearZero(Real x) {
  return x + x * evaluatePolynomial(
                     x * x,
                     {0.12837917F, -0.3761263F, 0.11283618F, -0.026855126F,
                      0.005190734F, -0.00080307614F, 7.920368e-05F},
                     {0.12837916709551256, -0.37612638903183543,
                      0.11283791670945006, -0.02686617064323777,
                      0.0052239776071164225, -0.0008548325975389692,
                      0.00012055294904839707, -1.492473690741966e-05,
                      1.6447424703317362e-06, -1.6208483801871705e-07,
                      1.3720064546777686e-08, -7.795898827002142e-10});
}

/// erfc(|x|) from 0.5 on, as `u * exp(g(u) - x^2)` with `u = 1 / (1 + |x|)`.
/// The function g is small and smooth.
static Real getErfcOfMagnitude(Real x) {
  Real a = x.abs().clamp(x.getFormat().pick(10.5, 27.5));
  Pair u = divide(x.like(1), addExactly(a, x.like(1)));
  Real g = evaluatePolynomial(
      u.high - 0.375 + u.low,
      {-0.23559584F, 0.7115356F, -0.62916285F, -0.060399953F, 0.6723204F,
       -0.64097196F, -0.27151957F, 1.622676F, -1.787015F, -1.442809F,
       4.1904054F},
      {-0.23559583563463174, 0.7115357024949845,  -0.629162489357913,
       -0.06043897611507187, 0.6722472230355326,  -0.6380012376548548,
       -0.2680592062936476,  1.5311212712914903,  -1.8454811286088428,
       -0.15570868162544624, 4.363930345624514,   -7.68897377401452,
       4.357694087858107,    10.178658627276725,  -31.99844449815551,
       41.357258014561175,   -1.3267162607361942, -101.89442689304407,
       157.72024404978853,   -192.67045498443866, 787.1788079757672,
       153.956394388668,     -7302.822971197502,  4907.653646312692,
       22715.69011391346,    -12752.076727755059, -30837.464761033574});
  Exponent exponent = reduceExponent(add(multiplyExactly(-a, a), g));
  Real factor = exponent.getExponential();
  return scale(factor * u.high + factor * u.low, exponent.power);
}

Real erf(Real x) {
  // A tiny x is only scaled, in integers, since a float's product may be
  // subnormal.
  Format format = x.getFormat();
  // 2 / sqrt(pi), with its units in the top bit of a word.
  uint64_t slope = 0x906eba8214db688d >> (64 - format.width);
  Parts parts = split(x);
  Real tiny =
      roundToFloat((parts.mantissa << format.exponentWidth).multiplyHigh(slope),
                   parts.exponent - (format.exponentWidth - 1), format);
  Real near = choose(x.isWithin(0x1p-64), tiny, getErfNearZero(x));
  Real result = choose(x.isWithin(1), near, 1 - getErfcOfMagnitude(x));
  return choose(x.isNaN(), x, result.withSignOf(x));
}

Real erfc(Real x) {
  Real far = getErfcOfMagnitude(x);
  return choose(x.isNaN(), x,
                choose(x.isWithin(0.5), 1 - getErfNearZero(x),
                       choose(x.isNegative(), 2 - far, far)));
}

/// |x|^y, if x is no NaN. The high part of y is not 0, and small enough that no
/// product overflows.
static Real raiseMagnitude(Real x, Pair y) {
  Pair exponent = multiply(preciseLog(x), y);
  exponent.low =
      choose(exponent.high.isBeyond(getLargestExponent(x)), 0, exponent.low);
  return choose(x.isZero() | x.isInfinite(),
                choose(x.isZero() ^ y.high.isNegative(), 0, x.like(infinity)),
                exponentiate(reduceExponent(exponent)));
}

Real pow(Real x, Real y) {
  Format format = x.getFormat();
  // The logarithm of any x but 1 times this is past the largest exponent.
  double largestY = format.pick(0x1p40, 0x1p70);
  Real result = raiseMagnitude(x, y.clamp(largestY));

  // The bit of y's units comes first, and then those of its fraction.
  Parts parts = split(y);
  uint32_t last = format.width - 1;
  Expr fromUnits = parts.mantissa
                   << ((parts.exponent + last) & last).resize(format.width);
  Expr isLarge = y.isBeyond(2. * format.implicitBit - 1);
  Expr isWhole = isLarge | (~y.isWithin(1) & ((fromUnits << 1) == 0));
  result = result.flipSign(
      (isWhole & ~isLarge).select(fromUnits & x.getSignBit(), 0));
  Expr isComplex = x.isNegative() & x.isFinite() & ~x.isZero() & ~isWhole;
  return choose(y.isZero() | x.is(1), 1,
                choose(x.isNaN() | y.isNaN() | isComplex, notANumber, result));
}

Real powi(Real x, Expr n) {
  Format format = x.getFormat();
  // Past the largest count, the result is 0, 1 or infinite as it is there.
  Expr count = n.getMagnitude()
                   .resize(std::max(n.getWidth(), format.width))
                   .apply<arith::MinUIOp>(llvm::maxIntN(format.width))
                   .resize(format.width);
  // No float may hold the count, but one holds each of these parts of it.
  Expr low = count & llvm::maxUIntN(format.exponentWidth);
  Pair y = addOrdered(x.likeInteger(count - low), x.likeInteger(low));
  Expr isInverse = n.isNegative();
  Real result = raiseMagnitude(x, {choose(isInverse, -y.high, y.high),
                                   choose(isInverse, -y.low, y.low)});
  result = result.flipSignIfOdd(x.isNegative().select(n, 0));
  return choose(n == 0, 1, choose(x.isNaN(), x, result));
}

Real cbrt(Real x) {
  constexpr PreciseConstant third = {1. / 3, 0x1.5555555555555p-56};
  return choose(x.isNaN(), x, raiseMagnitude(x, third.like(x)).withSignOf(x));
}

Real rsqrt(Real x) {
  Format format = x.getFormat();
  Parts parts = split(x);
  Expr exponent = parts.exponent + format.mantissaWidth;
  Real fraction = parts.getFraction() * x.likePower(exponent & 1);
  Real result = refineReciprocalRoot(fraction) *
                x.likePower(-exponent.apply<arith::ShRSIOp>(1));
  result = choose(x.getBits() > format.infinityBits, notANumber,
                  choose(x.isInfinite(), 0, result));
  return choose(x.isZero(), x.like(infinity).withSignOf(x), result);
}

} // namespace vyre::floats
