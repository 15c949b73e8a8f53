//===- Scan.cpp - Scans in a workgroup ------------------------------------===//

#include "vyre/Blocks/Scan.h"

#include "Format.h"

namespace vyre::dsl {

Scanned scanAcrossSubgroups(Kernel &k, const Monoid &monoid, Value total) {
  Value totals = emit::array(
      monoid.type, k.getNumInvocations() / format::minFullSubgroupSize,
      Space::Workgroup, /*isZeroed=*/false);
  If(k.laneId() == 0, [&] { storeAny(totals, k.subgroupId(), total); });
  k.barrier(Ordered::Workgroup);

  Accumulator before(monoid), all(monoid);
  For(0, k.getNumInvocations() / k.subgroupSize(), [&](U32 subgroup) {
    If(subgroup == k.subgroupId(), [&] { before.set(all.get()); });
    all.append(loadAny(totals, subgroup));
  });
  return {before.get(), all.get()};
}

Scanned scanWorkgroup(Kernel &k, const Monoid &monoid, Value x) {
  Scanned lanes = scanSubgroup(k, monoid, x);
  Scanned subgroups = scanAcrossSubgroups(k, monoid, lanes.total);
  return {monoid.combine(subgroups.before, lanes.before), subgroups.total};
}

} // namespace vyre::dsl
