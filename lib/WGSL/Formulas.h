//===- Formulas.h - Operators and functions, from primitives ----*- C++ -*-===//
//
// Each is a `Formula`, and has the name that WGSL gives it, if there is one.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_WGSL_FORMULAS_H
#define VYRE_LIB_WGSL_FORMULAS_H

#include "Algebra.h"

namespace vyre::wgsl::formulas {

// Values

/// `T(x)`, for a scalar, a vector or a matrix of the same shape.
Term convert(Terms x, const Type *result);
/// A composite from its parts. A vector's may be vectors or one scalar for all,
/// and a matrix's may be scalars.
Term construct(Terms x, const Type *result);
Term select(Terms x, const Type *result);

/// Combines the lanes of a vector.
template <Primitive primitive>
Term reduce(Terms x, const Type *) {
  Term total = x[0].type->count ? x[0][0] : x[0];
  for (unsigned lane = 1; lane < x[0].type->count; ++lane)
    total = apply(primitive, total, x[0][lane]);
  return total;
}

// Vectors and matrices

/// The operator `*`.
Term multiply(Terms x, const Type *result);
Term cross(Terms x, const Type *result);
Term determinant(Terms x, const Type *result);
Term distance(Terms x, const Type *result);
Term dot(Terms x, const Type *result);
Term faceForward(Terms x, const Type *result);
Term length(Terms x, const Type *result);
Term normalize(Terms x, const Type *result);
Term reflect(Terms x, const Type *result);
Term refract(Terms x, const Type *result);
Term transpose(Terms x, const Type *result);

// Numbers

Term atan2(Terms x, const Type *result);
Term clamp(Terms x, const Type *result);
Term degrees(Terms x, const Type *result);
Term fract(Terms x, const Type *result);
Term mix(Terms x, const Type *result);
Term modf(Terms x, const Type *result);
Term radians(Terms x, const Type *result);
Term saturate(Terms x, const Type *result);
Term sign(Terms x, const Type *result);
Term smoothstep(Terms x, const Type *result);
Term step(Terms x, const Type *result);

// Bits

Term bitcast(Terms x, const Type *result);
Term extractBits(Terms x, const Type *result);
Term firstLeadingBit(Terms x, const Type *result);
Term firstTrailingBit(Terms x, const Type *result);
Term frexp(Terms x, const Type *result);
Term insertBits(Terms x, const Type *result);
Term ldexp(Terms x, const Type *result);
Term quantizeToF16(Terms x, const Type *result);
Term reverseBits(Terms x, const Type *result);

// A vector's lanes in the equal parts of a `u32`

Term dotPacked(Terms x, const Type *result);
Term packClamped(Terms x, const Type *result);
Term packHalves(Terms x, const Type *result);
Term packIntegers(Terms x, const Type *result);
Term packSignedNorm(Terms x, const Type *result);
Term packUnsignedNorm(Terms x, const Type *result);
Term unpackHalves(Terms x, const Type *result);
Term unpackIntegers(Terms x, const Type *result);
Term unpackSignedNorm(Terms x, const Type *result);
Term unpackUnsignedNorm(Terms x, const Type *result);

} // namespace vyre::wgsl::formulas

#endif // VYRE_LIB_WGSL_FORMULAS_H
