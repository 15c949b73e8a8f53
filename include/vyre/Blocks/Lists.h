//===- Lists.h - Results whose number only the device knows -----*- C++ -*-===//

#ifndef VYRE_BLOCKS_LISTS_H
#define VYRE_BLOCKS_LISTS_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Status.h"

namespace vyre::dsl {

/// For counts: a sum that overflows is still too large for any buffer.
Monoid getSaturatingSum();

/// Where each run starts if runs of these lengths are laid end to end: the
/// exclusive scan of `counts`, which saturates.
Array<U32> findPlaces(Program &p, const Target &target,
                      const Array<U32> &counts);

struct Listed {
  /// The caller must set this buffer's length.
  Array<U32> positions;
  /// One word: the number of set bits, which may exceed the capacity.
  Array<U32> count;
};

/// The positions of the set bits of `mask`, in order.
Listed listBits(Program &p, const Target &target, const Array<U32> &mask,
                U64 capacity);

/// Visits the set bits of a word from the lowest up.
void forEachBit(U32 word, const std::function<void(U32 position)> &visit);

/// Success if `count` results fit in `capacity`, and otherwise `OutputFull`.
/// Either way the status's detail is `count`.
Verdict judgeCount(U32 count, U32 capacity);

/// The message for a failure of `judgeCount`.
std::string explainCount(uint32_t code, uint32_t count);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_LISTS_H
