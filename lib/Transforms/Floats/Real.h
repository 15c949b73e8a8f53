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

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

/// Where a float type keeps its sign, exponent and mantissa.
struct Format {
  Format(mlir::Type floatType);

  /// Of the number that is nearest to `x`.
  uint64_t getBitsOf(double x) const;
  /// What is left of `x` once it is rounded to this format.
  double getRoundingError(double x) const;

  bool isNarrow() const { return width < 32; }
  /// Functions are computed in f32 or in f64, with constants that differ.
  template <typename T>
  T pick(T ofSingle, T ofDouble) const {
    return width == 64 ? ofDouble : ofSingle;
  }

  mlir::FloatType type;
  uint32_t width;
  /// Of the integer that holds the bits, which is never narrower than an i32.
  uint32_t wordWidth;
  /// The mantissa's leading bit is implicit, and not counted here.
  uint32_t mantissaWidth, exponentWidth;
  uint32_t exponentBias;
  /// The exponent's field in an infinity or a NaN.
  uint32_t largestField;
  uint64_t signBit, implicitBit, infinityBits;
};

/// A float whose operators emit ops that are rounded one by one. Its bits and
/// its mantissa are in words of its format, and any exponent is an i32.
class Real {
public:
  explicit Real(Expr value) : value(value) {}

  static Real fromBits(Expr bits, const Format &format);
  /// Of a signed integer that is no wider than the format. If no float holds
  /// it, the result is either neighbour.
  static Real fromInteger(Expr integer, const Format &format);

  operator mlir::Value() const { return value; }
  Emitter &getEmitter() const { return value.getEmitter(); }
  Format getFormat() const { return value.getType(); }

  /// These give floats of this one's format.
  Real like(double constant) const;
  Real likeBits(Expr bits) const { return fromBits(bits, getFormat()); }
  Real likeInteger(Expr x) const { return fromInteger(x, getFormat()); }
  /// 2^power, which must be a normal number.
  Real likePower(Expr power) const;

  Expr getBits() const;
  Expr getMagnitudeBits() const { return getBits() & ~getFormat().signBit; }
  Expr getSignBit() const { return getBits() & getFormat().signBit; }
  /// The exponent as it is stored, with its bias.
  Expr getField() const;

  Expr isNegative() const;
  Expr isZero() const { return getMagnitudeBits() == 0; }
  Expr isFinite() const { return isWithin(infinity); }
  Expr isInfinite() const { return abs().is(infinity); }
  Expr isNaN() const { return isBeyond(infinity); }
  Expr is(double x) const { return getBits() == getFormat().getBitsOf(x); }
  /// These compare the magnitude, and a NaN is beyond every limit.
  Expr isWithin(double limit) const {
    return getMagnitudeBits() < getFormat().getBitsOf(limit);
  }
  Expr isBeyond(double limit) const {
    return getMagnitudeBits() > getFormat().getBitsOf(limit);
  }
  /// Whether it is so small that 1 + x is 1.
  Expr isNegligible() const;

  Real abs() const { return likeBits(getMagnitudeBits()); }
  /// `sign` is the sign bit or 0.
  Real flipSign(Expr sign) const { return likeBits(getBits() ^ sign); }
  Real flipSignIfOdd(Expr integer) const;
  Real withSignOf(Real x) const { return abs().flipSign(x.getSignBit()); }
  /// The same sign, and a magnitude of at most `limit`.
  Real clamp(double limit) const;
  /// Adds to the exponent, which must stay that of a normal number.
  Real shiftExponent(Expr power) const;

  Real operator-() const { return likeBits(getBits() ^ getFormat().signBit); }
#define VYRE_OPERATOR(symbol, Op)                                              \
  friend Real operator symbol(Real x, Real y) {                                \
    return Real(x.value.apply<mlir::arith::Op>(y.value));                      \
  }                                                                            \
  friend Real operator symbol(Real x, double y) { return x symbol x.like(y); } \
  friend Real operator symbol(double x, Real y) { return y.like(x) symbol y; }
  VYRE_OPERATOR(+, AddFOp)
  VYRE_OPERATOR(-, SubFOp)
  VYRE_OPERATOR(*, MulFOp)
#undef VYRE_OPERATOR

private:
  Expr value;
};

Real choose(Expr condition, Real ifTrue, Real ifFalse);
Real choose(Expr condition, double ifTrue, Real ifFalse);

/// The coefficients start with the constant term.
using Coefficients = llvm::ArrayRef<double>;
Real evaluatePolynomial(Real x, Coefficients ofSingle, Coefficients ofDouble);
/// The start of a series: `numOfSingle` terms in f32, and all in f64.
inline Real evaluateSeries(Real x, size_t numOfSingle, Coefficients all) {
  return evaluatePolynomial(x, all.take_front(numOfSingle), all);
}

/// An odd function whose slope at 0 is 1, given its value at |x|.
Real extendAsOdd(Real x, Real atMagnitude);

/// The integer nearest to a number below 2^22, as a float and as an i32.
struct Whole {
  Real real;
  Expr integer;
};
Whole roundToWhole(Real x);

/// A magnitude as `mantissa * 2^exponent`. The mantissa's leading bit is the
/// format's implicit one, even for a subnormal. It means nothing for 0, an
/// infinity or a NaN.
struct Parts {
  Expr mantissa, exponent;
  Format format;

  /// The mantissa, scaled to lie from 1 up to 2.
  Real getFraction() const {
    return Real::fromBits(mantissa + format.getBitsOf(0.5), format);
  }
};
Parts split(Real x);

/// The sum of two floats, which has about twice the precision of one.
struct Pair {
  Real high, low;

  Pair(Real high, Real low) : high(high), low(low) {}
  Pair(Real x) : Pair(x, x.like(0)) {}
};

/// A number to twice the precision of a double.
struct PreciseConstant {
  double high, low;

  /// Of the part that `high`, once it is rounded to the format, leaves out.
  double getLow(const Format &format) const {
    return format.getRoundingError(high) + low;
  }
  Pair like(Real x) const {
    return {x.like(high), x.like(getLow(x.getFormat()))};
  }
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
/// These are right to two thirds of the mantissa.
Real estimateReciprocal(Real x);
Real estimateReciprocalRoot(Real x);
/// These are right to about an ULP. Only the last accepts 0.
Real refineReciprocal(Real x);
Real refineReciprocalRoot(Real x);
Real estimateRoot(Real x);

} // namespace vyre::floats

#endif // VYRE_LIB_TRANSFORMS_FLOATS_REAL_H
