//===- Segments.cpp - Scans and reductions of ranges ----------------------===//

#include "vyre/Blocks/Segments.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Tiles.h"

namespace vyre::dsl {

static constexpr uint32_t groupSize = 256;

//===----------------------------------------------------------------------===//
// Reductions
//
// One invocation reduces a short segment, and one subgroup a longer one. For a
// very long segment, the subgroup combines totals of whole blocks instead of
// their elements. Those totals are computed only if such a segment exists.
//===----------------------------------------------------------------------===//

static constexpr uint32_t maxShortLength = 32, blockSize = 8192,
                          minLongLength = 8 * blockSize;

static Tiling getTiling(const Monoid &monoid) {
  return {monoid.type, /*bytesPerInvocation=*/64};
}

static AnyArray totalBlocks(Program &p, const Source &values,
                            const Array<U32> &offsets, const Monoid &monoid) {
  Array<U32> isNeeded = p.alloc<U32>(1);
  Bool isPossible = values.capacity() >= minLongLength;
  p.launch(
      {"segments_survey", {groupSize}},
      select(isPossible, divideCeil(offsets.capacity(), groupSize), 0),
      [&](Kernel &k) {
        If(Range::read(offsets.read(), k.globalId(), values.length()).length >=
               minLongLength,
           [&] { isNeeded.write().atomicStore(0, 1); });
      });

  constexpr uint32_t blocksPerWorkgroup = 32;
  AnyArray totals = p.allocAny(monoid.type, values.capacity() / blockSize,
                               /*isZeroed=*/false);
  p.launch(
      {"segments_blocks", {groupSize}, /*fullSubgroups=*/true},
      select(isPossible, divideCeil(totals.capacity(), blocksPerWorkgroup), 0),
      [&](Kernel &k) {
        If(isNeeded.read()[0] == 0, [] { Return(); });
        U32 first = k.workgroupId() * blocksPerWorkgroup;
        U32 end = min(first + blocksPerWorkgroup, values.length() / blockSize);
        For(first + k.subgroupId(), end, k.numSubgroups(), [&](U32 block) {
          Value total = getTiling(monoid).reduce(
              k, values, {block * blockSize, blockSize}, monoid);
          If(k.laneId() == 0,
             [&] { storeAny(totals.writeAny(), block, total); });
        });
      });
  return totals;
}

/// The whole subgroup calls it.
static Value reduceTogether(Kernel &k, const Source &values,
                            const AnyArray &totals, const Range &segment,
                            const Monoid &monoid) {
  Bool isLong = segment.length >= minLongLength;
  U32 firstBlock = divideCeil(segment.start, blockSize);
  U32 endBlock = segment.getEnd() / blockSize;
  Tiling tiling = getTiling(monoid);
  Accumulator sum(monoid);
  // The loop runs for the elements before the first whole block, and again for
  // those after the last, so that their code is emitted only once.
  Var<U32> begin = segment.start,
           end = select(isLong, firstBlock * blockSize, segment.getEnd());
  Loop([&] {
    sum.append(tiling.reduce(k, values, {begin, end.get() - begin}, monoid));
    If(end.get() == segment.getEnd(), [] { Break(); });
    sum.append(
        tiling.reduce(k, totals, {firstBlock, endBlock - firstBlock}, monoid));
    begin = endBlock * blockSize;
    end = segment.getEnd();
  });
  return sum.get();
}

AnyArray reduceSegments(Program &p, const Source &values,
                        const Array<U32> &offsets, const Monoid &monoid) {
  AnyArray totals = totalBlocks(p, values, offsets, monoid);
  U64 capacity = countRanges(offsets.capacity());
  AnyArray results = p.allocAny(monoid.type, capacity, /*isZeroed=*/false);
  Array<U32> count = p.alloc<U32>(1, uninit);
  // The segments for each workgroup: enough for about 32,768 elements, if they
  // are of the mean length.
  U64 share = min(max(capacity * 32768 / values.capacity(), 8), groupSize);
  U32 numEach(share);
  p.launch({"segments_reduce", {groupSize}, /*fullSubgroups=*/true},
           capacity / share + 1, [&](Kernel &k) {
             U32 numSegments = countRanges(offsets.read().length());
             If(k.globalId() == 0, [&] { count.write()[0] = numSegments; });
             U32 turn = k.laneId() * k.numSubgroups() + k.subgroupId();
             U32 index =
                 select(turn < capture(numEach),
                        k.workgroupId() * capture(numEach) + turn, numSegments);
             Range mine = Range::read(offsets.read(), index, values.length());

             Accumulator sum(monoid);
             For(0, select(mine.length <= maxShortLength, mine.length, 0),
                 [&](U32 i) { sum.append(values[mine.start + i]); });
             U32 numLanes = k.subgroupReduce(
                 Combiner::MaxU,
                 select(mine.length > maxShortLength, k.laneId() + 1, 0));
             For(0, numLanes, [&](U32 lane) {
               Range theirs = {k.shuffle(mine.start, lane),
                               k.shuffle(mine.length, lane)};
               If(theirs.length <= maxShortLength, [] { Continue(); });
               Value total = reduceTogether(k, values, totals, theirs, monoid);
               If(k.laneId() == lane, [&] { sum.set(total); });
             });
             If(index < numSegments,
                [&] { storeAny(results.writeAny(), index, sum.get()); });
           });
  results.setLength(count);
  return results;
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

/// A bit for each element, set if it starts a segment.
static Array<U32> markStarts(Program &p, const Array<U32> &offsets, U64 count) {
  Array<U32> starts = p.alloc<U32>(divideCeil(count, 32));
  p.launch({"segments_mark", {groupSize}},
           divideCeil(offsets.capacity(), groupSize), [&](Kernel &k) {
             If(k.globalId() >= offsets.read().length(), [] { Return(); });
             U32 start = offsets.read()[k.globalId()];
             starts.write().atomicOr(start / 32, U32(1) << start);
           });
  return starts;
}

void scanSegments(Program &p, const Target &target, const Source &values,
                  const Array<U32> &offsets, const Monoid &monoid,
                  bool isExclusive, Sink &results) {
  Array<U32> starts = markStarts(p, offsets, values.capacity());
  auto isStart = [&](U32 index) {
    return (starts.read()[index / 32] >> index & 1) != 0;
  };
  // The scanned value: the combination since the last start of a segment, and
  // whether there was such a start.
  Type type = Type::structure("value, has_start",
                              std::array{monoid.type, Bool::getType()});
  auto pack = [&](Value value, Bool hasStart) {
    return emit::pack(type, std::array{value, hasStart.toValue()});
  };
  Monoid restarting = {
      type, [&] { return pack(monoid.identity(), false); },
      [&](Value x, Value y) {
        Value both = monoid.combine(emit::extract(x, 0), emit::extract(y, 0));
        return emit::select(emit::extract(y, 1), y,
                            pack(both, Bool::fromValue(emit::extract(x, 1))));
      }};

  results.prepend([&](Value sum, U32 index) {
    Value value = emit::extract(sum, 0);
    return isExclusive ? emit::select(isStart(index).toValue(),
                                      monoid.identity(), value)
                       : value;
  });
  scanInto(p, target,
           values.map(type, [&](Value x,
                                U32 index) { return pack(x, isStart(index)); }),
           restarting, isExclusive, results);
}

} // namespace vyre::dsl
