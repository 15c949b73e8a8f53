//===- Functions.h - C's float functions, from basic ops --------*- C++ -*-===//
//
// Each gives what C does for zeros, infinities, NaN and arguments outside its
// domain. They take f32 and f64, and docs/semantics.md has the bounds. A
// polynomial that is no Taylor series is a minimax or Chebyshev fit on the
// interval that it is used on.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_TRANSFORMS_FLOATS_FUNCTIONS_H
#define VYRE_LIB_TRANSFORMS_FLOATS_FUNCTIONS_H

#include "Real.h"

namespace vyre::floats {

// Rounded.cpp: correctly rounded, subnormals included.

/// These two use no float op, for a format that the device lacks.
Real sum(Real x, Real y);
Real product(Real x, Real y);
Real quotient(Real x, Real y);
/// The same for f32, and faster, on a target whose multiply-add rounds once.
Real fusedQuotient(Real x, Real y);
Real fmod(Real x, Real y);
Real sqrt(Real x);
/// The result may be narrower, if `z` is exactly a float of its format.
Real fma(Real x, Real y, Real z, const Format &resultFormat);

// Exponentials.cpp

Real exp(Real x);
Real exp2(Real x);
Real expm1(Real x);
Real sinh(Real x);
Real cosh(Real x);
Real tanh(Real x);
Real erf(Real x);
Real erfc(Real x);
Real pow(Real x, Real y);
/// `n` is a signed integer of any width.
Real powi(Real x, Expr n);
Real rsqrt(Real x);
Real cbrt(Real x);

// Logarithms.cpp

Real log(Real x);
Real log2(Real x);
Real log10(Real x);
Real log1p(Real x);
Real asinh(Real x);
Real acosh(Real x);
Real atanh(Real x);
/// Of a magnitude that is finite and not 0, to about 10 bits more than a
/// float has.
Pair preciseLog(Real x);

/// log(2) in two parts. The first is so short that an exponent times it is
/// exact.
inline Pair getLn2(Real like) {
  Format format = like.getFormat();
  return {like.like(format.pick(0x1.62e4p-1, 0x1.62e42fefa38p-1)),
          like.like(format.pick(0x1.7f7d1cp-20, 0x1.ef35793c7673p-45))};
}

// Trigonometry.cpp

Real sin(Real x);
Real cos(Real x);
Real tan(Real x);
Real asin(Real x);
Real acos(Real x);
Real atan(Real x);
Real atan2(Real y, Real x);

} // namespace vyre::floats

#endif // VYRE_LIB_TRANSFORMS_FLOATS_FUNCTIONS_H
