//===- WideInteger.h - Integers of several words ----------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_WIDEINTEGER_H
#define VYRE_BLOCKS_WIDEINTEGER_H

#include "vyre/Blocks/Monoid.h"

namespace vyre::dsl {

/// An integer in two's complement, of as many words as a kernel is built for.
/// The least significant comes first.
struct WideInteger : std::vector<U32> {
  /// Extends an integer of at most `numWords` words to exactly that many.
  static WideInteger extend(Value integer, Sign sign, uint32_t numWords);
  /// The low bits, as an integer of `type`.
  Value truncate(Type type) const;

  /// As a struct of words.
  static Type getType(uint32_t numWords);
  static WideInteger fromValue(Value value);
  Value toValue() const;
  /// Addition of such structs.
  static Monoid getSum(uint32_t numWords);
};

/// The operands have the same number of words, and the results wrap.
WideInteger operator+(const WideInteger &x, const WideInteger &y);
WideInteger operator-(const WideInteger &x, const WideInteger &y);
Bool operator!=(const WideInteger &x, const WideInteger &y);

/// The product of two unsigned integers, with as many words as both together.
WideInteger operator*(const WideInteger &x, const WideInteger &y);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_WIDEINTEGER_H
