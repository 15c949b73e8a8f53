//===- Ranges.h - A table of ranges -----------------------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_RANGES_H
#define VYRE_BLOCKS_RANGES_H

#include "vyre/Builder/Builder.h"

namespace vyre::dsl {

/// The number of ranges that a buffer of this many offsets bounds.
template <typename T>
Scalar<T> countRanges(Scalar<T> numOffsets) {
  return max(numOffsets, 1) - 1;
}

/// The number of whole windows, `step` apart, in `length` elements.
template <typename T>
Scalar<T> countWindows(Scalar<T> length, Scalar<T> window, Scalar<T> step) {
  return select(length < window, 0, (length - window) / step + 1);
}

/// The logarithm of `count` to the base `growth`, rounded up.
inline U64 countLevels(U64 count, uint32_t growth) {
  U64 levels;
  for (uint64_t span = 1; span <= UINT32_MAX; span *= growth)
    levels += U64(span < count);
  return levels;
}

/// The index of the last of `count` ascending starts that is not above
/// `offset`, by a binary search with no branch. `count` is a power of two.
inline U32 findOwner(Input<U32> starts, uint32_t count, U32 offset) {
  U32 owner = 0;
  for (uint32_t step = count / 2; step; step /= 2)
    owner += select(starts[owner + step] <= offset, U32(step), 0);
  return owner;
}

/// Consecutive elements of a buffer.
struct Range {
  /// Offsets are clamped to `limit`, and a descending pair is an empty range.
  static Range read(Input<U32> offsets, U32 index, U32 limit) {
    U32 start = offsets[index], end = min(offsets[index + 1], limit);
    return {start, end - min(start, end)};
  }

  U32 getEnd() const { return start + length; }

  /// Up to `most` elements from `offset` on; none if that is past the end.
  Range slice(U32 offset, U32 most) const {
    return {start + offset, min(length - min(offset, length), most)};
  }

  U32 start, length;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_RANGES_H
