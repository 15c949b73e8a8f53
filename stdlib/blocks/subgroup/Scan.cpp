//===- Scan.cpp - Scans in a subgroup -------------------------------------===//

#include "vyre/Blocks/Scan.h"

namespace vyre::dsl {

static Value scanInclusively(Kernel &k, const Monoid &monoid, Value x) {
  if (monoid.builtin)
    return emit::subgroup(Lanes::InclusiveScan, *monoid.builtin, x);
  Accumulator mine(monoid);
  mine.set(x);
  Var<U32> distance = 1;
  While([&] { return distance < k.subgroupSize(); },
        [&] {
          Value earlier =
              emit::shuffle(mine.get(), (k.laneId() - distance).toValue());
          If(k.laneId() >= distance, [&] { mine.prepend(earlier); });
          distance *= 2;
        });
  return mine.get();
}

static Value readLastLane(Kernel &k, Value x) {
  return emit::shuffle(x, (k.subgroupSize() - 1).toValue());
}

Scanned scanSubgroup(Kernel &k, const Monoid &monoid, Value x) {
  Value inclusive = scanInclusively(k, monoid, x);
  Value total = readLastLane(k, inclusive);
  if (monoid.builtin == Combiner::Add && !monoid.type.hasFloats())
    return {emit::binary(emit::Binary::Sub, Sign::Unsigned, inclusive, x),
            total};
  Value previous = emit::shuffle(inclusive, (k.laneId() - 1).toValue());
  return {
      emit::select((k.laneId() == 0).toValue(), monoid.identity(), previous),
      total};
}

Value reduceSubgroup(Kernel &k, const Monoid &monoid, Value x) {
  if (monoid.builtin && !monoid.type.hasFloats())
    return emit::subgroup(Lanes::Reduce, *monoid.builtin, x);
  return readLastLane(k, scanInclusively(k, monoid, x));
}

} // namespace vyre::dsl
