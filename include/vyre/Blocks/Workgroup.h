//===- Workgroup.h - Scans across a workgroup -------------------*- C++ -*-===//
//
// These work at any subgroup size, in a kernel with full subgroups. The whole
// workgroup must call them together; in a loop, put a barrier between trips.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_WORKGROUP_H
#define VYRE_BLOCKS_WORKGROUP_H

#include "vyre/Builder/Builder.h"

namespace vyre::dsl {

/// The invocation's number in the order that scans use. Vulkan does not promise
/// that subgroups follow the local index.
inline U32 getRank(Kernel &k) {
  return k.subgroupId() * k.subgroupSize() + k.laneId();
}

/// The sum of `x` over the invocations of lower rank.
inline U32 workgroupExclusiveSum(Kernel &k, U32 x) {
  auto totals = k.shared<U32>(k.getNumInvocations(), uninit);
  U32 inclusive = k.subgroupInclusiveScan(Combiner::Add, x);
  If(k.laneId() == k.subgroupSize() - 1,
     [&] { totals[k.subgroupId()] = inclusive; });
  k.barrier(Ordered::Workgroup);
  Var<U32> earlier;
  For(k.laneId(), k.subgroupId(), k.subgroupSize(),
      [&](U32 i) { earlier += totals[i]; });
  return k.subgroupReduce(Combiner::Add, earlier.get()) + inclusive - x;
}

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_WORKGROUP_H
