//===- Scalars.h - Functions of integers ------------------------*- C++ -*-===//
//
// These are also the ops vyre.scalar.*. Each has a result for all operands.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_SCALARS_H
#define VYRE_BLOCKS_SCALARS_H

#include "vyre/Builder/Builder.h"

#include <limits>

namespace vyre::dsl {

template <typename T>
using Unsigned = Scalar<std::make_unsigned_t<T>>;

/// Swaps each group of `size` bits with its neighbour.
template <std::unsigned_integral T>
Scalar<T> swapGroups(Scalar<T> x, unsigned size) {
  T low = T(T(-1) / ((uint64_t(1) << size) + 1));
  return (x & low) << size | (x >> size & low);
}

template <std::unsigned_integral T>
Scalar<T> swapBytes(Scalar<T> x) {
  // Drivers find one instruction in this form.
  if constexpr (sizeof(T) == 4)
    return (rotl(x, 8) & 0x00ff00ff) | (rotr(x, 8) & 0xff00ff00);
  for (unsigned size = 8; size < x.width; size *= 2)
    x = swapGroups(x, size);
  return x;
}

template <std::unsigned_integral T>
Scalar<T> reverseBits(Scalar<T> x) {
  return swapBytes(swapGroups(swapGroups(swapGroups(x, 1), 2), 4));
}

/// Ones in the lowest `count` bits, or in all if there are fewer.
template <std::unsigned_integral T>
Scalar<T> getLowMask(Scalar<T> count) {
  return select(count < count.width, (Scalar<T>(1) << U32(count)) - 1, T(-1));
}

/// The `count` bits from `offset` on, or those of them that exist. A signed
/// field extends its top bit.
template <std::integral T>
Scalar<T> extractBits(Scalar<T> x, Unsigned<T> offset, Unsigned<T> count) {
  Unsigned<T> room = x.width - min(offset, x.width), kept = min(count, room);
  return select(kept == 0, 0,
                x << U32(room - kept) >> U32(Unsigned<T>(x.width) - kept));
}

template <std::unsigned_integral T>
Scalar<T> insertBits(Scalar<T> x, Scalar<T> field, Scalar<T> offset,
                     Scalar<T> count) {
  Scalar<T> mask =
      select(offset < x.width, getLowMask(count) << U32(offset), 0);
  return (x & ~mask) | (field << U32(offset) & mask);
}

/// The least value of the type if `x` is negative, and otherwise the greatest.
template <std::signed_integral T>
Scalar<T> getLimitToward(Scalar<T> x) {
  return x >> (x.width - 1) ^ std::numeric_limits<T>::max();
}

template <std::integral T>
Scalar<T> addSaturating(Scalar<T> x, Scalar<T> y) {
  if constexpr (std::is_signed_v<T>)
    return select((~(x ^ y) & (x ^ (x + y))) < 0, getLimitToward(x), x + y);
  else
    return x + min(y, ~x);
}

template <std::integral T>
Scalar<T> subtractSaturating(Scalar<T> x, Scalar<T> y) {
  if constexpr (std::is_signed_v<T>)
    return select(((x ^ y) & (x ^ (x - y))) < 0, getLimitToward(x), x - y);
  else
    return x - min(x, y);
}

template <std::integral T>
Unsigned<T> absDiff(Scalar<T> x, Scalar<T> y) {
  return Unsigned<T>(max(x, y) - min(x, y));
}

/// -1, 0 or 1; for a NaN, 0.
template <typename T>
Scalar<T> sign(Scalar<T> x) {
  return select(x > 0, 1, select(x < 0, Scalar<T>(-1), 0));
}

/// `most` wins if the bounds cross.
template <typename T>
Scalar<T> clamp(Scalar<T> x, Scalar<T> least, Scalar<T> most) {
  return min(max(x, least), most);
}

/// The greatest common divisor of the magnitudes; 0 if both are 0.
template <std::integral T>
Unsigned<T> gcd(Scalar<T> x, Scalar<T> y) {
  Var<Unsigned<T>> a = absDiff(x, Scalar<T>()), b = absDiff(y, Scalar<T>());
  While([&] { return b != 0; },
        [&] {
          Unsigned<T> rest = a.get() % b;
          a = b;
          b = rest;
        });
  return a;
}

/// The least common multiple of the magnitudes. It wraps on overflow.
template <std::integral T>
Unsigned<T> lcm(Scalar<T> x, Scalar<T> y) {
  return absDiff(x, Scalar<T>()) / gcd(x, y) * absDiff(y, Scalar<T>());
}

inline U32 getByte(U32 word, uint32_t position) {
  return word >> 8 * position & 0xff;
}

/// The top bit of each byte, as four bits.
inline U32 gatherTopBits(U32 word) {
  return (word & 0x80808080) * 0x00204081 >> 28;
}

/// Gives 0x80 in each byte of `word` that is 0, and 0 in the others.
inline U32 markZeroBytes(U32 word) {
  constexpr uint32_t low = 0x7f7f7f7f;
  return ~(((word & low) + low) | word | low);
}

inline U64 joinWords(U32 low, U32 high) { return U64(high) << 32 | U64(low); }

/// A funnel shift: the low word of `high`:`low` shifted right by `count` modulo
/// 32.
inline U32 shiftAcross(U32 low, U32 high, U32 count) {
  return U32(joinWords(low, high) >> count % 32);
}

/// Calls `body` with a value-initialised C++ integer of the width of `type`.
template <bool isSigned = false>
auto withWidthOf(Type type, auto body) {
  auto call = [&]<typename T>(T) {
    return body(std::conditional_t<isSigned, std::make_signed_t<T>, T>());
  };
  switch (type.getSize()) {
  case 1:
    return call(uint8_t());
  case 2:
    return call(uint16_t());
  case 4:
    return call(uint32_t());
  default:
    return call(uint64_t());
  }
}

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_SCALARS_H
