//===- MergeTile.h - Merging and sorting in one workgroup -------*- C++ -*-===//

#ifndef VYRE_STDLIB_ARRAYS_MERGETILE_H
#define VYRE_STDLIB_ARRAYS_MERGETILE_H

#include "vyre/Blocks/Order.h"
#include "vyre/Blocks/Ranges.h"

namespace vyre::arrays {

/// The element at each place, wherever that is.
using LoadElement = std::function<dsl::Value(dsl::U32 place)>;
using StoreElement = std::function<void(dsl::U32 place, dsl::Value element)>;

/// How many of the first `count` elements of the merge of the ranges `a` and
/// `b` come from `a`.
dsl::U32 findSplit(const LoadElement &loadA, const dsl::Range &a,
                   const LoadElement &loadB, const dsl::Range &b,
                   dsl::U32 count, const dsl::Less &less);

struct MergeShape {
  /// For one of many workgroups.
  static MergeShape shared(const Target &target, dsl::Type element);
  /// For a workgroup that has the device to itself.
  static MergeShape alone(const Target &target, dsl::Type element);

  /// `share` is the number of elements that one invocation merges.
  uint32_t workgroupSize, share, size;
};

/// Up to a tile of elements in workgroup memory. Every invocation calls each
/// method.
class MergeTile {
public:
  /// `count` may not be 0, or above the shape's size.
  MergeTile(dsl::Kernel &k, const MergeShape &shape, dsl::Type element,
            const dsl::Less &less, dsl::U32 count, const LoadElement &load);

  /// Merges the first `numFirst` elements with the rest. Both are sorted.
  void merge(dsl::U32 numFirst);
  /// It is stable. If there is a `prepare`, each element is first replaced with
  /// what that gives. An invocation calls it for places that do not descend.
  using Prepare = std::function<dsl::Value(dsl::U32 place, dsl::Value element)>;
  void sort(const Prepare &prepare = nullptr);
  void store(const StoreElement &store);

private:
  /// It is always one of the tile's, since a comparison may loop for ever on
  /// anything else.
  dsl::Value get(dsl::U32 place) const {
    return loadAny(memory, min(place, last));
  }
  /// Replaces this invocation's share of the tile.
  void put(const dsl::Run &elements);
  void sortShares(const Prepare &prepare);
  void mergeShare(const dsl::Range &a, const dsl::Range &b);

  dsl::Kernel &k;
  const MergeShape &shape;
  const dsl::Less &less;
  /// `first` is where this invocation's share starts.
  dsl::U32 count, last, first;
  dsl::Value memory;
};

} // namespace vyre::arrays

#endif // VYRE_STDLIB_ARRAYS_MERGETILE_H
