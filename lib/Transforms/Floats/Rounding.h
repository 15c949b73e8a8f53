//===- Rounding.h - From integers to the nearest float ----------*- C++ -*-===//
//
// A number is sticky if its last bit is set whenever any bit after that was. It
// then rounds as the exact number does.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_TRANSFORMS_FLOATS_ROUNDING_H
#define VYRE_LIB_TRANSFORMS_FLOATS_ROUNDING_H

#include "Real.h"

namespace vyre::floats {

/// `count` is an i32 below the width.
Expr shiftRightSticky(Expr x, Expr count);

/// The bits of a mantissa that is about to be rounded.
inline uint32_t getUnroundedWidth(const Format &format) {
  return format.wordWidth - 2;
}

/// `mantissa * 2^exponent`, for a sticky mantissa of exactly that width.
Real roundMantissa(Expr mantissa, Expr exponent, const Format &format);

/// `integer * 2^exponent`, for an unsigned i32 or i64.
Real roundToFloat(Expr integer, Expr exponent, const Format &format);

/// Converts to any other format, in integers.
Real convertFormat(Real x, const Format &format, llvm::RoundingMode mode);

/// The same to the nearest, for a narrower format with the same exponents.
Real shortenMantissa(Real x, Expr isNaN, const Format &format);

/// Rounds to a float that is an integer, in integers.
Real roundToInteger(Real x, llvm::RoundingMode mode);

/// Truncates an f32 or an f64 that is not negative, and fits the result.
Expr truncateMagnitude(Real x, unsigned width);

} // namespace vyre::floats

#endif // VYRE_LIB_TRANSFORMS_FLOATS_ROUNDING_H
