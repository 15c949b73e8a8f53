//===- Scan.h - Scans in a subgroup and a workgroup -------------*- C++ -*-===//
//
// These work at any subgroup size, in a kernel with full subgroups, and
// associate the same way in every run. All of the subgroup, or of the
// workgroup, must call them together. In a loop, put a barrier between trips.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_SCAN_H
#define VYRE_BLOCKS_SCAN_H

#include "vyre/Blocks/Monoid.h"

namespace vyre::dsl {

/// The invocation's number in the order that scans use. Vulkan does not promise
/// that subgroups follow the local index.
inline U32 getRank(Kernel &k) {
  return k.subgroupId() * k.subgroupSize() + k.laneId();
}

struct Scanned {
  /// The combination of what comes before the caller.
  Value before;
  Value total;
};

Scanned scanSubgroup(Kernel &k, const Monoid &monoid, Value x);
Value reduceSubgroup(Kernel &k, const Monoid &monoid, Value x);

/// Scans one value from each subgroup, which all of its lanes give. The total
/// is their combination from left to right, starting with the identity.
Scanned scanAcrossSubgroups(Kernel &k, const Monoid &monoid, Value total);

Scanned scanWorkgroup(Kernel &k, const Monoid &monoid, Value x);

/// The sum of `x` over the invocations of lower rank.
inline U32 workgroupExclusiveSum(Kernel &k, U32 x) {
  return U32::fromValue(
      scanWorkgroup(k, Monoid::sum(U32::getType()), x.toValue()).before);
}

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_SCAN_H
