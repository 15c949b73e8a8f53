//===- Chains.h - Combining along linked lists ------------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_CHAINS_H
#define VYRE_BLOCKS_CHAINS_H

#include "vyre/Blocks/Monoid.h"

namespace vyre::dsl {

/// An element of a chain. It is the last if `next` is out of bounds.
struct Link {
  static Type getType(Type value) {
    return Type::structure("next, value", std::array{U32::getType(), value});
  }
  static Link fromValue(Value link) {
    return {U32::fromValue(emit::extract(link, 0)), emit::extract(link, 1)};
  }
  Value toValue() const {
    return emit::pack(getType(value.getType()),
                      std::array{next.toValue(), value});
  }

  /// One step of pointer jumping: joins this link with `other`, the next one.
  Link absorb(const Monoid &monoid, const Link &other) const {
    return {other.next, monoid.combine(other.value, value)};
  }

  U32 next;
  Value value;
};

/// Gives each link the combination of its chain's values, from the last to its
/// own. Chains may merge; a link that leads to a cycle gets any value. It jumps
/// pointers, so it takes n log n work: thin out a long list first.
AnyArray foldChains(Program &p, const AnyArray &links, const Monoid &monoid);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_CHAINS_H
