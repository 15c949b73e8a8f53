//===- Workgroup.h - Scans and reductions in a workgroup --------*- C++ -*-===//
//
// These work at any subgroup size, in a kernel with full subgroups. The whole
// workgroup must call them together; each call may run only once.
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

namespace detail {
/// Each subgroup combines its total with a shared word that starts as 0.
inline U32 reduceWorkgroup(Kernel &k, Combiner combiner, U32 x,
                           U32 (Buffer<U32>::*update)(Index, U32) const) {
  auto total = k.shared<U32>(1);
  U32 ours = k.subgroupReduce(combiner, x);
  If(k.laneId() == 0, [&] { (total.*update)(0, ours); });
  k.barrier(Ordered::Workgroup);
  return total[0];
}
} // namespace detail

inline U32 workgroupSum(Kernel &k, U32 x) {
  return detail::reduceWorkgroup(k, Combiner::Add, x, &Buffer<U32>::atomicAdd);
}

inline U32 workgroupMax(Kernel &k, U32 x) {
  return detail::reduceWorkgroup(k, Combiner::MaxU, x, &Buffer<U32>::atomicMax);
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
