//===- Lists.h - Results whose number only the device knows -----*- C++ -*-===//

#ifndef VYRE_BLOCKS_LISTS_H
#define VYRE_BLOCKS_LISTS_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Status.h"

namespace vyre::dsl {

/// For counts: a sum that overflows is still too large for any buffer.
Monoid getSaturatingSum();

/// Where each of `counts` starts if they are laid end to end, by that sum.
Array<U32> findPlaces(Program &p, const Target &target,
                      const Array<U32> &counts);

struct Listed {
  /// Its length is not yet set.
  Array<U32> positions;
  /// One word, which may exceed the capacity.
  Array<U32> count;
};

/// The positions of the set bits of `mask`, in order.
Listed listBits(Program &p, const Target &target, const Array<U32> &mask,
                U64 capacity);

/// Visits the set bits of a word from the lowest up.
void forEachBit(U32 word, const std::function<void(U32 position)> &visit);

/// Success, or a full output; either way the detail is `count`.
Verdict judgeCount(U32 count, U32 capacity);

/// Words the second.
std::string explainCount(uint32_t code, uint32_t count);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_LISTS_H
