//===- Real.h - Writing float expansions as formulas ------------*- C++ -*-===//
//
// Vulkan promises a correctly rounded result of add, subtract and multiply
// alone. A driver may also assume that no float is a NaN or infinite, ignore
// the sign of a zero, and flush subnormals. So everything else here is done on
// the bits, and gives the same ones on every device.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_TRANSFORMS_FLOATS_REAL_H
#define VYRE_LIB_TRANSFORMS_FLOATS_REAL_H

#include "vyre/Emitter/Emitter.h"

#include <limits>

namespace vyre::floats {

constexpr uint32_t signBit = 0x80000000;
constexpr uint32_t infinityBits = 0x7f800000;
constexpr uint32_t mantissaWidth = 23;
constexpr uint32_t implicitBit = 1 << mantissaWidth;
constexpr uint32_t exponentBias = 127;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

constexpr uint32_t getBitsOf(float x) { return std::bit_cast<uint32_t>(x); }

/// An f32 whose operators emit ops that are rounded one by one.
class Real {
public:
  explicit Real(Expr value) : value(value) {}

  static Real fromBits(Expr bits);
  /// Of a signed i32. It is exact up to 2^24, and otherwise either neighbour.
  static Real fromInteger(Expr integer);
  /// 2^power, which must be a normal number.
  static Real fromPower(Expr power) {
    return fromBits((power + exponentBias) << mantissaWidth);
  }

  operator mlir::Value() const { return value; }
  Emitter &getEmitter() const { return value.getEmitter(); }
  Real like(float constant) const;

  Expr getBits() const;
  Expr getMagnitudeBits() const { return getBits() & ~signBit; }
  Expr getSignBit() const { return getBits() & signBit; }

  Expr isNegative() const { return getBits().isNegative(); }
  Expr isZero() const { return getMagnitudeBits() == 0; }
  Expr isFinite() const { return getMagnitudeBits() < infinityBits; }
  Expr isInfinite() const { return getMagnitudeBits() == infinityBits; }
  Expr isNaN() const { return getMagnitudeBits() > infinityBits; }
  /// These compare the magnitude, and a NaN is beyond every limit.
  Expr isWithin(float limit) const {
    return getMagnitudeBits() < getBitsOf(limit);
  }
  Expr isBeyond(float limit) const {
    return getMagnitudeBits() > getBitsOf(limit);
  }

  Real abs() const { return fromBits(getMagnitudeBits()); }
  /// `sign` is `signBit` or 0.
  Real flipSign(Expr sign) const { return fromBits(getBits() ^ sign); }
  Real withSignOf(Real x) const { return abs().flipSign(x.getSignBit()); }
  /// The same sign, and a magnitude of at most `limit`.
  Real clamp(float limit) const;

  Real operator-() const { return fromBits(getBits() ^ signBit); }
#define VYRE_OPERATOR(symbol, Op)                                              \
  friend Real operator symbol(Real x, Real y) {                                \
    return Real(x.value.apply<mlir::arith::Op>(y.value));                      \
  }                                                                            \
  friend Real operator symbol(Real x, float y) { return x symbol x.like(y); }  \
  friend Real operator symbol(float x, Real y) { return y.like(x) symbol y; }
  VYRE_OPERATOR(+, AddFOp)
  VYRE_OPERATOR(-, SubFOp)
  VYRE_OPERATOR(*, MulFOp)
#undef VYRE_OPERATOR

private:
  Expr value;
};

Real choose(Expr condition, Real ifTrue, Real ifFalse);
Real choose(Expr condition, float ifTrue, Real ifFalse);

/// The coefficients start with the constant term.
Real evaluatePolynomial(Real x, llvm::ArrayRef<float> coefficients);

/// An odd function whose slope at 0 is 1, given its value at |x|.
Real extendAsOdd(Real x, Real atMagnitude);

/// The integer nearest to a number below 2^22, in both forms.
struct Whole {
  Real real;
  Expr integer;
};
Whole roundToWhole(Real x);

/// A magnitude as `mantissa * 2^exponent`, with a mantissa of exactly 24 bits,
/// even for a subnormal. It means nothing for 0, an infinity or a NaN.
struct Parts {
  Expr mantissa, exponent;

  /// The mantissa, scaled to lie from 1 up to 2.
  Real getFraction() const {
    return Real::fromBits(mantissa + ((exponentBias - 1) << mantissaWidth));
  }
};
Parts split(Real x);

/// The sum of two floats, which has about twice the precision of one.
struct Pair {
  Real high, low;

  Pair(Real high, Real low) : high(high), low(low) {}
  Pair(Real x) : Pair(x, x.like(0)) {}
};

/// These are exact. `addOrdered` needs `larger` to have the larger magnitude,
/// or to be 0.
Pair addOrdered(Real larger, Real smaller);
Pair addExactly(Real x, Real y);
Pair multiplyExactly(Real x, Real y);

Pair add(Pair x, Pair y);
Pair multiply(Pair x, Pair y);

/// The following are for numbers that are far from the ends of the range.
Pair divide(Pair x, Pair y);
/// The first is right to 17 bits, and the second to about an ULP. Only the
/// second accepts 0.
Real estimateReciprocalRoot(Real x);
Real estimateRoot(Real x);

} // namespace vyre::floats

#endif // VYRE_LIB_TRANSFORMS_FLOATS_REAL_H
