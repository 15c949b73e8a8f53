//===- Order.h - Comparing and searching ------------------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_ORDER_H
#define VYRE_BLOCKS_ORDER_H

#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// Whether the first element belongs before the second.
using Less = std::function<Bool(Value, Value)>;

/// The sign that an op's flag `is_signed` gives its integers.
inline Sign getSign(const Expansion &e) {
  return e.flag("is_signed") ? Sign::Signed : Sign::Unsigned;
}

/// A number's place in the order of `vyre.sort.radix`, in as many of the low
/// bits as the number has: a U64 for 64 of them, and otherwise a U32.
Value getOrdinal(Value number, Sign sign);
/// The same, but that -0 has the place of +0.
Value getNumericOrdinal(Value number, Sign sign);
Type getOrdinalType(Type number);

/// Compares by `getNumericOrdinal`, so that even a NaN has a place.
Less orderNumbers(Sign sign);

/// The first index from `begin` on at which `isBefore` is false, or `end`, by a
/// binary search. It is between the two even if `isBefore` is true again later.
U32 findBoundary(U32 begin, U32 end, const std::function<Bool(U32)> &isBefore);

/// Fails the run if an element belongs before the previous one. The message
/// starts with `name`, and gives the first such index.
void failUnlessSorted(Program &p, const Source &elements, const Less &less,
                      std::string_view name);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_ORDER_H
