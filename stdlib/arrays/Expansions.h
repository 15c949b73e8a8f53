//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_ARRAYS_EXPANSIONS_H
#define VYRE_STDLIB_ARRAYS_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::arrays {

void expandMap(dsl::Expansion &e);
void expandScan(dsl::Expansion &e);
void expandReduce(dsl::Expansion &e);
void expandPrefixSum(dsl::Expansion &e);
void expandSum(dsl::Expansion &e);
void expandScanByKey(dsl::Expansion &e);
void expandReduceByKey(dsl::Expansion &e);
void expandSumByKey(dsl::Expansion &e);
void expandRunLength(dsl::Expansion &e);
void expandMin(dsl::Expansion &e);
void expandMax(dsl::Expansion &e);
void expandArgMin(dsl::Expansion &e);
void expandArgMax(dsl::Expansion &e);
void expandCount(dsl::Expansion &e);
void expandAny(dsl::Expansion &e);
void expandAll(dsl::Expansion &e);
void expandRadixSort(dsl::Expansion &e);
void expandArgSort(dsl::Expansion &e);
void expandSegmentedSort(dsl::Expansion &e);
void expandTopK(dsl::Expansion &e);
void expandUnique(dsl::Expansion &e);
void expandSortBy(dsl::Expansion &e);
void expandSearchSorted(dsl::Expansion &e);
void expandMerge(dsl::Expansion &e);
void expandMergeBy(dsl::Expansion &e);
void expandUnion(dsl::Expansion &e);
void expandIntersection(dsl::Expansion &e);
void expandDifference(dsl::Expansion &e);

} // namespace vyre::arrays

#endif // VYRE_STDLIB_ARRAYS_EXPANSIONS_H
