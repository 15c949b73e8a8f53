//===- Permutations.h - Sorting indices, and gathering by them --*- C++ -*-===//

#ifndef VYRE_STDLIB_ARRAYS_PERMUTATIONS_H
#define VYRE_STDLIB_ARRAYS_PERMUTATIONS_H

#include "vyre/Builder/Builder.h"

namespace vyre::arrays {

struct SortedPairs {
  dsl::AnyArray keys, values;
};

/// `vyre.sort.radix` with the op's flags `is_signed` and `descending`, or the
/// op itself if that is `vyre.sort.segmented`. `values` may be null.
SortedPairs sortByFlags(dsl::Expansion &e, const dsl::AnyArray &keys,
                        dsl::Value values);

/// The same, with each key's index as its value.
SortedPairs sortIndices(dsl::Expansion &e, const dsl::AnyArray &keys);

dsl::AnyArray gather(dsl::Expansion &e, const dsl::AnyArray &values,
                     const dsl::AnyArray &indices);

} // namespace vyre::arrays

#endif // VYRE_STDLIB_ARRAYS_PERMUTATIONS_H
