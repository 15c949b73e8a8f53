//===- MergePath.h - Merging and sorting by a comparison --------*- C++ -*-===//

#ifndef VYRE_STDLIB_ARRAYS_MERGEPATH_H
#define VYRE_STDLIB_ARRAYS_MERGEPATH_H

#include "vyre/Blocks/Order.h"

namespace vyre::arrays {

/// A buffer that no kernel touches, whose length is that of both sources, for
/// a sink of their elements to be like.
dsl::AnyArray modelBoth(dsl::Program &p, const dsl::Source &a,
                        const dsl::Source &b);

/// Merges two sorted sources. Of equal elements, those of `a` come first.
void mergeInto(dsl::Program &p, const Target &target, const dsl::Source &a,
               const dsl::Source &b, const dsl::Less &less, dsl::Sink &merged);

/// A stable merge sort.
dsl::AnyArray sortByMerging(dsl::Program &p, const Target &target,
                            const dsl::Source &values, const dsl::Less &less);

} // namespace vyre::arrays

#endif // VYRE_STDLIB_ARRAYS_MERGEPATH_H
