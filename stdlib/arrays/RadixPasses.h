//===- RadixPasses.h - Sorting by one digit after another -------*- C++ -*-===//

#ifndef VYRE_STDLIB_ARRAYS_RADIXPASSES_H
#define VYRE_STDLIB_ARRAYS_RADIXPASSES_H

#include "Permutations.h"
#include "vyre/Blocks/Ranges.h"

namespace vyre::arrays {

constexpr uint32_t digitBits = 8, radix = 1 << digitBits;

/// Maps keys to unsigned integers in the order that is wanted, and back. A
/// `Key` is a U32 or a U64.
template <typename Key>
struct KeyOrder {
  static constexpr typename Key::Host top = typename Key::Host(1)
                                            << (Key::width - 1);

  Key encode(dsl::Value key) const {
    Key bits = Key::fromValue(dsl::emit::bitcast(key, Key::getType()));
    if (type.hasFloats())
      bits ^= select(bits >= top, ~Key(0), top);
    else if (isSigned)
      bits ^= top;
    return isDescending ? ~bits : bits;
  }

  dsl::Value decode(Key bits) const {
    if (isDescending)
      bits = ~bits;
    if (type.hasFloats())
      bits ^= select(bits >= top, Key(top), ~Key(0));
    else if (isSigned)
      bits ^= top;
    return dsl::emit::bitcast(bits.toValue(), type);
  }

  dsl::Type type;
  bool isSigned, isDescending;
};

/// The keys of one workgroup.
struct SortTile {
  dsl::U32 start, length;
  /// The count of digit `d` is at `firstCount + d * stride` in a table. Adding
  /// `offset` to the sum of the counts before it gives where those keys go.
  dsl::U32 firstCount, stride, offset;
  VYRE_FIELDS(SortTile, start, length, firstCount, stride, offset)
};

/// How keys are cut into tiles.
struct SortTiling {
  enum class Kind {
    /// Large tiles, whose stores are the most nearly contiguous.
    Many,
    /// So few small tiles that each workgroup adds up the counts for itself.
    Few,
    /// Those of `list`, whose length is `count`. Keys outside them are ignored.
    Listed,
  };

  Kind kind;
  /// The most that there can be. With 0, the passes do nothing.
  dsl::U64 numTiles;
  std::optional<dsl::Array<SortTile>> list = std::nullopt;
  std::optional<dsl::Array<dsl::U32>> count = std::nullopt;
};

/// The passes of a stable radix sort.
template <typename Key>
struct RadixPasses {
  uint32_t getTileSize(SortTiling::Kind kind) const;
  /// Sorts `given` into `sorted`, through `spare`.
  void run(const SortTiling &tiling, const SortedPairs &given,
           SortedPairs &spare, SortedPairs &sorted) const;

  dsl::Expansion &e;
  KeyOrder<Key> order;
  /// Values have four bytes.
  bool hasValues;
};

} // namespace vyre::arrays

#endif // VYRE_STDLIB_ARRAYS_RADIXPASSES_H
