//===- Functions.h - C's float functions, from basic ops --------*- C++ -*-===//
//
// Each gives what C does for zeros, infinities, NaN and arguments outside its
// domain. docs/semantics.md has the bounds. A polynomial that is no Taylor
// series is the minimax fit on the interval that it is used on.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_TRANSFORMS_FLOATS_FUNCTIONS_H
#define VYRE_LIB_TRANSFORMS_FLOATS_FUNCTIONS_H

#include "Real.h"

namespace vyre::floats {

// Rounded.cpp: correctly rounded, subnormals included.

/// `integer * 2^exponent`, for an unsigned i32 or i64.
Real roundToFloat(Expr integer, Expr exponent);
Real quotient(Real x, Real y);
Real fmod(Real x, Real y);
Real sqrt(Real x);
Real fma(Real x, Real y, Real z);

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
Real rsqrt(Real x);

// Logarithms.cpp

Real log(Real x);
Real log2(Real x);
Real log1p(Real x);
Real asinh(Real x);
Real acosh(Real x);
Real atanh(Real x);
/// Of a magnitude that is finite and not 0, to about 34 bits.
Pair preciseLog(Real x);

/// log(2) in two parts. The first is so short that an exponent times it is
/// exact.
constexpr float ln2High = 0x1.62e4p-1F, ln2Low = 0x1.7f7d1cp-20F;

// Trigonometry.cpp

Real sin(Real x);
Real cos(Real x);
Real tan(Real x);
Real asin(Real x);
Real acos(Real x);
Real atan(Real x);

} // namespace vyre::floats

#endif // VYRE_LIB_TRANSFORMS_FLOATS_FUNCTIONS_H
