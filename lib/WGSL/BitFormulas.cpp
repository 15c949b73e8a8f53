//===- BitFormulas.cpp - Bit fields, exponents and packing ----------------===//

#include "Formulas.h"

#include <cmath>

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Bit fields
//===----------------------------------------------------------------------===//

static Term toUnsigned(Term x) {
  return x.bitcast(x.type->getWidth() == 64 ? Type::U64 : Type::U32);
}

static Term toCount(Term model, double count) {
  Algebra &algebra = *model.algebra;
  return algebra.getInteger(algebra.types.get(Type::U32), count);
}

/// A shift by a number, whose count is a `u32` whatever is shifted.
static Term shiftLeft(Term x, unsigned count) { return x << toCount(x, count); }
static Term shiftRight(Term x, unsigned count) {
  return x >> toCount(x, count);
}

Term formulas::bitcast(Terms x, const Type *result) {
  return x[0].algebra->compute(Primitive::Bitcast, result, x);
}

/// The offset and the count of a field, cut to fit the width.
static std::pair<Term, Term> fitField(unsigned width, Term offset, Term count) {
  offset = min(offset, width);
  return {offset, min(count, width - offset)};
}

Term formulas::extractBits(Terms x, const Type *result) {
  unsigned width = result->getWidth();
  auto [offset, count] = fitField(width, x[1], x[2]);
  Term atTop = x[0] << ((width - count - offset) & (width - 1));
  return choose(isEqual(count, 0), 0, atTop >> ((width - count) & (width - 1)));
}

Term formulas::insertBits(Terms x, const Type *result) {
  unsigned width = result->getWidth();
  auto [offset, count] = fitField(width, x[2], x[3]);
  Term start = offset & (width - 1);
  Term ones = toUnsigned(x[0].like(-1)) >> ((width - count) & (width - 1));
  Term mask = (ones << start).bitcast(result->getScalar()->kind);
  return choose(isEqual(count, 0), x[0],
                (x[0] & ~mask) | (x[1] << start & mask));
}

Term formulas::firstLeadingBit(Terms x, const Type *result) {
  Term bits = result->isUnsigned() ? x[0] : choose(x[0] < 0, ~x[0], x[0]);
  return result->getWidth() - 1 - apply(Primitive::LeadingZeros, bits);
}

Term formulas::firstTrailingBit(Terms x, const Type *) {
  return choose(isEqual(x[0], 0), -1, apply(Primitive::TrailingZeros, x[0]));
}

Term formulas::reverseBits(Terms x, const Type *result) {
  Term bits = toUnsigned(x[0]);
  for (unsigned span = 1; span < result->getWidth(); span *= 2) {
    Term lows = bits.likeBits(UINT64_MAX / ((uint64_t(1) << span) + 1));
    bits = shiftLeft(bits & lows, span) | (shiftRight(bits, span) & lows);
  }
  return bits.bitcast(result->getScalar()->kind);
}

//===----------------------------------------------------------------------===//
// Exponents
//===----------------------------------------------------------------------===//

namespace {
/// WGSL has no 16-bit integer, so the bits of an `f16` are those of an `f32`.
struct FloatFormat {
  explicit FloatFormat(const Type *type)
      : real(type->getScalar()->kind == Type::F16 ? Type::F32
                                                  : type->getScalar()->kind),
        integer(real == Type::F32 ? Type::I32 : Type::I64),
        fractionBits(real == Type::F32 ? 23 : 52),
        bias(real == Type::F32 ? 127 : 1023) {}

  Type::Kind real, integer;
  int fractionBits, bias;
};
} // namespace

Term formulas::frexp(Terms x, const Type *result) {
  FloatFormat format(x[0].type);
  Term value = x[0].convert(format.real);
  Term isTiny = abs(value) < std::ldexp(1, 1 - format.bias);
  Term scale =
      choose(isTiny, std::ldexp(1, format.fractionBits), value.like(1));
  Term bits = (value * scale).bitcast(format.integer);
  Term field = shiftRight(bits, format.fractionBits) & (2 * format.bias + 1);
  // The fraction has the exponent of one half.
  Term exponent = field - (format.bias - 1);
  Term fraction = bits - shiftLeft(exponent, format.fractionBits);
  exponent = choose(isTiny, exponent - format.fractionBits, exponent);
  Term isZero = isEqual(field, 0);
  return value.algebra->compose(
      result,
      {choose(isZero, bits, fraction)
           .bitcast(format.real)
           .convert(x[0].type->getScalar()),
       choose(isZero, 0, exponent).convert(result->getPart(1)->getScalar())});
}

/// Scales in three steps, since the factor may not be a float itself.
Term formulas::ldexp(Terms x, const Type *result) {
  FloatFormat format(result);
  int limit = 3 * (format.bias - 1);
  Term value = x[0].convert(format.real);
  Term left = wgsl::clamp(x[1], -limit, limit).convert(format.integer);
  for (int steps : {3, 2, 1}) {
    Term step = left / steps;
    left = left - step;
    value =
        value *
        shiftLeft(step + format.bias, format.fractionBits).bitcast(format.real);
  }
  return value.convert(result->getScalar());
}

//===----------------------------------------------------------------------===//
// Half precision, as the low bits of a u32
//===----------------------------------------------------------------------===//

constexpr uint32_t rebias = (127 - 15) << 23;

static Term toHalf(Term value) {
  constexpr uint32_t infinity = 0x7f800000, leastNormal = rebias + (1 << 23),
                     halfInfinity = 0x7c00, halfNaN = 0x7e00;
  Term bits = value.bitcast(Type::U32), size = bits & 0x7fffffff;
  Term normal = (size - rebias + 0xfff + (size >> 13 & 1)) >> 13;
  Term small = min(size, leastNormal).bitcast(Type::F32) * 0x1p24;
  Term subnormal = apply(Primitive::Round, small).convert(Type::U32);
  Term finite =
      choose(size < leastNormal, subnormal, min(normal, halfInfinity));
  return choose(infinity < size, halfNaN, finite) | (bits >> 16 & 0x8000);
}

static Term fromHalf(Term half) {
  Term size = half & 0x7fff;
  Term normal =
      (size << 13) + choose(size < 0x7c00, rebias, size.like(2 * rebias));
  Term subnormal = (size.convert(Type::F32) * 0x1p-24).bitcast(Type::U32);
  return (choose(size < 0x400, subnormal, normal) | (half & 0x8000) << 16)
      .bitcast(Type::F32);
}

Term formulas::quantizeToF16(Terms x, const Type *) {
  return fromHalf(toHalf(x[0]));
}

//===----------------------------------------------------------------------===//
// Packing
//===----------------------------------------------------------------------===//

/// The largest integer in one of a word's `count` parts.
static double getPartLimit(unsigned count, bool isSigned) {
  return llvm::maxUIntN(32 / count - isSigned);
}

static Term pack(Term lanes) {
  unsigned count = lanes.type->count;
  lanes = lanes.bitcast(Type::U32) & getPartLimit(count, /*isSigned=*/false);
  Term word = lanes[0];
  for (unsigned i = 1; i < count; ++i)
    word = word | shiftLeft(lanes[i], 32 / count * i);
  return word;
}

static Term unpack(Term word, Type::Kind integer, unsigned count) {
  unsigned width = 32 / count;
  word = word.bitcast(integer);
  Algebra &algebra = *word.algebra;
  return algebra.build(
      algebra.types.getVector(word.type, count), [&](unsigned i) {
        return shiftRight(shiftLeft(word, 32 - width * (i + 1)), 32 - width);
      });
}

static Term packNorm(Term lanes, bool isSigned) {
  Term scaled = clamp(lanes, isSigned ? -1 : 0, 1) *
                getPartLimit(lanes.type->count, isSigned);
  return pack(apply(Primitive::Floor, scaled + 0.5).convert(Type::I32));
}

static Term unpackNorm(Term word, Type::Kind integer, unsigned count) {
  return unpack(word, integer, count).convert(Type::F32) /
         getPartLimit(count, integer == Type::I32);
}

Term formulas::dotPacked(Terms x, const Type *result) {
  return dot({unpack(x[0], result->kind, 4), unpack(x[1], result->kind, 4)},
             result);
}

Term formulas::packClamped(Terms x, const Type *) {
  return pack(x[0].type->isUnsigned() ? min(x[0], 255)
                                      : wgsl::clamp(x[0], -128, 127));
}

Term formulas::packHalves(Terms x, const Type *) { return pack(toHalf(x[0])); }

Term formulas::packIntegers(Terms x, const Type *) { return pack(x[0]); }

Term formulas::packSignedNorm(Terms x, const Type *) {
  return packNorm(x[0], /*isSigned=*/true);
}

Term formulas::packUnsignedNorm(Terms x, const Type *) {
  return packNorm(x[0], /*isSigned=*/false);
}

Term formulas::unpackHalves(Terms x, const Type *) {
  return fromHalf(unpack(x[0], Type::U32, 2));
}

Term formulas::unpackIntegers(Terms x, const Type *result) {
  return unpack(x[0], result->element->kind, result->count);
}

Term formulas::unpackSignedNorm(Terms x, const Type *result) {
  return max(unpackNorm(x[0], Type::I32, result->count), -1);
}

Term formulas::unpackUnsignedNorm(Terms x, const Type *result) {
  return unpackNorm(x[0], Type::U32, result->count);
}

} // namespace vyre::wgsl
