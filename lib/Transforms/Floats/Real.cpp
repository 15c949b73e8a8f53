//===- Real.cpp - Writing float expansions as formulas --------------------===//

#include "Real.h"

#include <cmath>

using namespace mlir;

namespace vyre::floats {

Format::Format(Type floatType)
    : type(cast<FloatType>(floatType)), width(type.getWidth()),
      wordWidth(std::max(width, 32u)),
      mantissaWidth(type.getFPMantissaWidth() - 1),
      exponentWidth(width - mantissaWidth - 1),
      exponentBias(llvm::maxIntN(exponentWidth)),
      largestField(llvm::maxUIntN(exponentWidth)),
      signBit(uint64_t(1) << (width - 1)),
      implicitBit(uint64_t(1) << mantissaWidth),
      infinityBits(largestField * implicitBit) {}

static APFloat roundToType(double x, FloatType type) {
  APFloat rounded(x);
  bool isInexact = false;
  rounded.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                  &isInexact);
  return rounded;
}

uint64_t Format::getBitsOf(double x) const {
  return roundToType(x, type).bitcastToAPInt().getZExtValue();
}

double Format::getRoundingError(double x) const {
  return x - roundToType(x, type).convertToDouble();
}

Real Real::fromBits(Expr bits, const Format &format) {
  return Real(bits.resize(format.width).bitcast(format.type));
}

Real Real::fromInteger(Expr integer, const Format &format) {
  return Real(integer.getEmitter().emit<arith::SIToFPOp>(format.type, integer));
}

Real Real::like(double constant) const {
  Emitter &e = getEmitter();
  Format format = getFormat();
  return likeBits(
      e.constant(e.getIntegerType(format.width), format.getBitsOf(constant)));
}

Real Real::likePower(Expr power) const {
  Format format = getFormat();
  return likeBits((power + format.exponentBias).resize(format.wordWidth)
                  << format.mantissaWidth);
}

Expr Real::getBits() const {
  Emitter &e = getEmitter();
  Format format = getFormat();
  auto cast = Value(value).getDefiningOp<arith::BitcastOp>();
  return (cast ? e(cast.getIn()) : value)
      .bitcast(e.getIntegerType(format.width))
      .resize(format.wordWidth);
}

Expr Real::getField() const {
  return (getMagnitudeBits() >> getFormat().mantissaWidth).low();
}

Expr Real::isNegative() const {
  return getFormat().isNarrow() ? getSignBit() != 0 : getBits().isNegative();
}

Expr Real::isNegligible() const {
  return isWithin(std::ldexp(0.25, -int(getFormat().mantissaWidth)));
}

Real Real::flipSignIfOdd(Expr integer) const {
  Format format = getFormat();
  return flipSign(integer.resize(format.wordWidth) << (format.width - 1));
}

Real Real::clamp(double limit) const {
  return likeBits(
      getMagnitudeBits().apply<arith::MinUIOp>(getFormat().getBitsOf(limit)) |
      getSignBit());
}

Real Real::shiftExponent(Expr power) const {
  Format format = getFormat();
  return likeBits(getBits() +
                  (power.resize(format.wordWidth) << format.mantissaWidth));
}

Real choose(Expr condition, Real ifTrue, Real ifFalse) {
  return ifTrue.likeBits(condition.select(ifTrue.getBits(), ifFalse.getBits()));
}

Real choose(Expr condition, double ifTrue, Real ifFalse) {
  return choose(condition, ifFalse.like(ifTrue), ifFalse);
}

Real evaluatePolynomial(Real x, Coefficients ofSingle, Coefficients ofDouble) {
  Coefficients coefficients = x.getFormat().pick(ofSingle, ofDouble);
  Real sum = x.like(coefficients.back());
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = sum * x + coefficient;
  return sum;
}

Real extendAsOdd(Real x, Real atMagnitude) {
  return choose(x.isWithin(x.getFormat().pick(0x1p-13, 0x1p-28)) | x.isNaN(), x,
                atMagnitude.flipSign(x.getSignBit()));
}

Whole roundToWhole(Real x) {
  // Near this float, consecutive floats are consecutive integers, so adding it
  // rounds to an integer.
  Format format = x.getFormat();
  double anchor = 1.5 * format.implicitBit;
  Real sum = x + anchor;
  return {sum - anchor, sum.getBits().low() - format.getBitsOf(anchor)};
}

Parts split(Real x) {
  Format format = x.getFormat();
  uint32_t spare = format.wordWidth - format.mantissaWidth - 1;
  Expr bits = x.getMagnitudeBits();
  Expr shift = bits.countLeadingZeros().apply<arith::MaxUIOp>(spare) - spare;
  Expr normal = bits << shift.resize(format.wordWidth);
  return {(normal & (format.implicitBit - 1)) | format.implicitBit,
          (normal >> format.mantissaWidth).low() - shift -
              (format.exponentBias + format.mantissaWidth),
          format};
}

Pair addOrdered(Real larger, Real smaller) {
  Real sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

Pair addExactly(Real x, Real y) {
  Real sum = x + y, fromY = sum - x;
  return {sum, (x - (sum - fromY)) + (y - fromY)};
}

/// The leading half of a mantissa. For an f64 it is by Veltkamp's split, which
/// needs no bits, so that emulated ops can stay in one loop.
static Real getLeadingHalf(Real x) {
  if (x.getFormat().width == 32)
    return x.likeBits(x.getBits() & ~0xfffu);
  Real scaled = x * (0x1p27 + 1);
  return scaled - (scaled - x);
}

/// Dekker's product: halves of the mantissas multiply without rounding.
Pair multiplyExactly(Real x, Real y) {
  auto halve = [](Real whole) {
    Real high = getLeadingHalf(whole);
    return Pair(high, whole - high);
  };
  Pair a = halve(x), b = halve(y);
  Real product = x * y;
  return {product, a.high * b.high - product + a.high * b.low + a.low * b.high +
                       a.low * b.low};
}

Pair add(Pair x, Pair y) {
  Pair sum = addExactly(x.high, y.high);
  return {sum.high, sum.low + (x.low + y.low)};
}

Pair multiply(Pair x, Pair y) {
  Pair product = multiplyExactly(x.high, y.high);
  return {product.high, product.low + (x.high * y.low + x.low * y.high)};
}

Pair divide(Pair x, Pair y) {
  Real reciprocal = estimateReciprocal(y.high);
  Real quotient = x.high * reciprocal;
  Pair product = multiplyExactly(quotient, y.high);
  Real rest = x.high - product.high - product.low + (x.low - quotient * y.low);
  return addOrdered(quotient, rest * reciprocal);
}

// A float's bits are nearly a linear function of its logarithm, so subtracting
// them from a constant gives a power of it to about 5%. Each of Newton's steps
// then doubles the bits that are right.

Real estimateReciprocal(Real x) {
  Format format = x.getFormat();
  Real estimate = x.likeBits(
      -x.getBits() + format.pick<uint64_t>(0x7ef311c7, 0x7fde6238e0000000));
  for (int step = 0; step < format.pick(2, 3); ++step)
    estimate = estimate * (2 - x * estimate);
  return estimate;
}

Real estimateReciprocalRoot(Real x) {
  Format format = x.getFormat();
  Real estimate =
      x.likeBits(-(x.getBits() >> 1) +
                 format.pick<uint64_t>(0x5f375a86, 0x5fe6eb50c0000000));
  Real half = x * 0.5;
  for (int step = 0; step < format.pick(2, 3); ++step)
    estimate = estimate * (1.5 - half * estimate * estimate);
  return estimate;
}

Real refineReciprocal(Real x) {
  Real first = estimateReciprocal(x);
  return first * (2 - x * first);
}

Real refineReciprocalRoot(Real x) {
  Real first = estimateReciprocalRoot(x);
  return first + first * (0.5 - x * 0.5 * first * first);
}

Real estimateRoot(Real x) {
  Real reciprocal = estimateReciprocalRoot(x), root = x * reciprocal;
  return root + (x - root * root) * (reciprocal * 0.5);
}

} // namespace vyre::floats
