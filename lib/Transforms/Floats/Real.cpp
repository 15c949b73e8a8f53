//===- Real.cpp - Writing float expansions as formulas --------------------===//

#include "Real.h"

using namespace mlir;

namespace vyre::floats {

Real Real::fromBits(Expr bits) {
  return Real(bits.bitcast(bits.getEmitter().getF32Type()));
}

Real Real::fromInteger(Expr integer) {
  Emitter &e = integer.getEmitter();
  return Real(e.emit<arith::SIToFPOp>(e.getF32Type(), integer));
}

Real Real::like(float constant) const {
  return fromBits(getEmitter().i32(getBitsOf(constant)));
}

Expr Real::getBits() const {
  Emitter &e = getEmitter();
  auto cast = Value(value).getDefiningOp<arith::BitcastOp>();
  return (cast ? e(cast.getIn()) : value).bitcast(e.getI32Type());
}

Real Real::clamp(float limit) const {
  return fromBits(getMagnitudeBits().apply<arith::MinUIOp>(getBitsOf(limit)) |
                  getSignBit());
}

Real choose(Expr condition, Real ifTrue, Real ifFalse) {
  return Real::fromBits(condition.select(ifTrue.getBits(), ifFalse.getBits()));
}

Real choose(Expr condition, float ifTrue, Real ifFalse) {
  return choose(condition, ifFalse.like(ifTrue), ifFalse);
}

Real evaluatePolynomial(Real x, ArrayRef<float> coefficients) {
  Real sum = x.like(coefficients.back());
  for (float coefficient : llvm::reverse(coefficients.drop_back()))
    sum = sum * x + coefficient;
  return sum;
}

Real extendAsOdd(Real x, Real atMagnitude) {
  return choose(x.isWithin(0x1p-13F) | x.isNaN(), x,
                atMagnitude.flipSign(x.getSignBit()));
}

Whole roundToWhole(Real x) {
  // Near this float, consecutive floats are consecutive integers, so adding it
  // rounds to an integer.
  constexpr float anchor = 0x1.8p23F;
  Real sum = x + anchor;
  return {sum - anchor, sum.getBits() - getBitsOf(anchor)};
}

Parts split(Real x) {
  constexpr uint32_t exponentWidth = 8;
  Expr bits = x.getMagnitudeBits();
  Expr shift = bits.countLeadingZeros().apply<arith::MaxUIOp>(exponentWidth) -
               exponentWidth;
  Expr normal = bits << shift;
  return {(normal & (implicitBit - 1)) | implicitBit,
          (normal >> mantissaWidth) - shift - (exponentBias + mantissaWidth)};
}

Pair addOrdered(Real larger, Real smaller) {
  Real sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

Pair addExactly(Real x, Real y) {
  Real sum = x + y, fromY = sum - x;
  return {sum, (x - (sum - fromY)) + (y - fromY)};
}

/// Dekker's product: halves of 12 bits multiply without rounding.
Pair multiplyExactly(Real x, Real y) {
  auto halve = [](Real whole) {
    Real high = Real::fromBits(whole.getBits() & ~0xfff);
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

// A float's bits are nearly a linear function of its logarithm, so subtracting
// them from a constant gives a power of it to about 5%. Each of Newton's steps
// then doubles the bits that are right.

Pair divide(Pair x, Pair y) {
  Real reciprocal = Real::fromBits(-y.high.getBits() + 0x7ef311c7);
  for (int step = 0; step < 2; ++step)
    reciprocal = reciprocal * (2 - y.high * reciprocal);
  Real quotient = x.high * reciprocal;
  Pair product = multiplyExactly(quotient, y.high);
  Real rest = x.high - product.high - product.low + (x.low - quotient * y.low);
  return addOrdered(quotient, rest * reciprocal);
}

Real estimateReciprocalRoot(Real x) {
  Real estimate = Real::fromBits(-(x.getBits() >> 1) + 0x5f375a86);
  Real half = x * 0.5F;
  for (int step = 0; step < 2; ++step)
    estimate = estimate * (1.5F - half * estimate * estimate);
  return estimate;
}

Real estimateRoot(Real x) {
  Real reciprocal = estimateReciprocalRoot(x), root = x * reciprocal;
  return root + (x - root * root) * (reciprocal * 0.5F);
}

} // namespace vyre::floats
