//===- Select.cpp - Keeping some elements, in order -----------------------===//
//
// Each invocation packs some consecutive flags into a bit mask, and the masks'
// counts of set bits are scanned. The elements are divided differently:
// neighbouring lanes load neighbouring elements, so that their stores are
// neighbours too. A lane works out each element's destination from the masks.
//
//===----------------------------------------------------------------------===//

#include "vyre/Blocks/Select.h"
#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Placement.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Status.h"
#include "vyre/Blocks/Tiles.h"

namespace vyre::dsl {

namespace {
struct Flags {
  U32 mask, numBefore;
  VYRE_FIELDS(Flags, mask, numBefore)
};

/// Deals elements out to one or two parts by their classes, and perhaps the
/// rest to a last part.
struct Selection {
  std::vector<AnyArray> run(Program &p, const Target &target);

  const Source &values, &classes;
  /// Gives 1 for an element of a part that has a class, and otherwise 0.
  std::function<U32(U32 kind, uint32_t part)> isInPart;
  uint32_t numClasses;
  bool wantsRest;
  /// If set, a class above `numClasses` is noted here.
  Array<U32> *fault = nullptr;

  Tiling tiling = {values.getElementType(), /*bytesPerInvocation=*/128,
                   /*workgroupSize=*/128};
  std::vector<AnyArray> outputs = {};

  U32 getLength() const { return min(values.length(), classes.length()); }
  /// From a count for each class to what the tiles scan, and back.
  Monoid getSum() const {
    return numClasses == 1 ? Monoid::sum(U32::getType()) : TwoCounts::getSum();
  }
  Value packCounts(const std::function<U32(uint32_t part)> &count) const {
    return numClasses == 1 ? count(0).toValue()
                           : TwoCounts{count(0), count(1)}.toValue();
  }
  U32 getCount(Value counts, uint32_t part) const {
    return U32::fromValue(numClasses == 1 ? counts
                                          : emit::extract(counts, part));
  }
  /// Gives the counts up to the end of the tile.
  Value selectTile(Kernel &k, ChainedScan &chain, U32 tile);
};
} // namespace

Value Selection::selectTile(Kernel &k, ChainedScan &chain, U32 tile) {
  uint32_t count = tiling.numRows * tiling.runLength;
  U32 me = getRank(k), first = tile * tiling.getTileSize();
  U32 firstFlag = first + me * count;
  Run given = classes.loadRun(firstFlag, count);
  std::vector<U32> indices;
  for (uint32_t row = 0; row < count; ++row)
    indices.push_back(first + me + row * tiling.workgroupSize);
  Runs items = values.load(indices, 1);

  auto makeMask = [&](const std::function<U32(U32 kind)> &getBit) {
    U32 mask = 0;
    for (uint32_t i = 0; i < count; ++i)
      mask += getBit(U32::fromValue(given[i])) << i;
    return mask & getLowMask(subtractSaturating(getLength(), firstFlag));
  };
  if (fault) {
    U32 bad = makeMask([&](U32 kind) { return U32(kind > numClasses); });
    noteFirst(k, fault->write(), 0,
              select(bad == 0, nowhere, firstFlag + trailingZeros(bad)));
  }
  // Within a tile, each class's count takes half of a word.
  std::vector<U32> masks;
  U32 mine = 0;
  for (uint32_t part = 0; part < numClasses; ++part) {
    masks.push_back(makeMask([&](U32 kind) { return isInPart(kind, part); }));
    mine += popCount(masks.back()) << 16 * part;
  }
  auto getHalf = [](Value both, uint32_t part) {
    return U32::fromValue(both) >> 16 * part & 0xffff;
  };
  Scanned counts =
      scanWorkgroup(k, Monoid::sum(U32::getType()), mine.toValue());
  std::vector<Buffer<Flags>> flags;
  for (uint32_t part = 0; part < numClasses; ++part)
    flags.emplace_back(k.shared<Flags>(tiling.workgroupSize, uninit))[me] =
        Flags{masks[part], getHalf(counts.before, part)};

  Monoid sum = getSum();
  Value total =
      packCounts([&](uint32_t part) { return getHalf(counts.total, part); });
  Source terms = classes.map(sum.type, [&](Value kind, U32) {
    return packCounts(
        [&](uint32_t part) { return isInPart(U32::fromValue(kind), part); });
  });
  Value before = chain.findPrefix(k, tile, total, [&](U32 missing) {
    return tiling.recomputeTotal(k, terms, missing, {0, getLength()}, sum);
  });

  U32 bit = U32(1) << me % count;
  for (uint32_t row = 0; row < count; ++row) {
    U32 placeInRest = indices[row];
    Bool isTaken = false;
    for (uint32_t part = 0; part < numClasses; ++part) {
      Flags near = flags[part][me / count + row * tiling.workgroupSize / count];
      U32 rank = getCount(before, part) + near.numBefore +
                 popCount(near.mask & (bit - 1));
      Bool isKept = (near.mask & bit) != 0;
      storeAny(outputs[part].writeAny(), select(isKept, rank, nowhere),
               items[row][0]);
      placeInRest -= rank;
      isTaken |= isKept;
    }
    // An element past the end lands past the length of the rest.
    if (wantsRest)
      storeAny(outputs.back().writeAny(), select(isTaken, nowhere, placeInRest),
               items[row][0]);
  }
  return sum.combine(before, total);
}

std::vector<AnyArray> Selection::run(Program &p, const Target &target) {
  if (numClasses > 1 && !holdsManyConditions(target))
    tiling = Tiling(values.getElementType(), /*bytesPerInvocation=*/64);
  U64 capacity = min(values.capacity(), classes.capacity());
  U64 numTiles = max(divideCeil(capacity, tiling.getTileSize()), 1);
  while (outputs.size() < numClasses + wantsRest)
    outputs.push_back(
        p.allocAny(values.getElementType(), capacity, /*isZeroed=*/false));
  // One buffer has all the counts, since `portable` has few bindings.
  Array<U32> tally = p.alloc<U32>(numClasses, uninit);
  ChainedScan chain(p, target, getSum(), numTiles);
  p.launch({"select", {tiling.workgroupSize}, /*fullSubgroups=*/true}, numTiles,
           [&](Kernel &k) {
             U32 tile = chain.takeTile(k);
             Value counts = selectTile(k, chain, tile);
             If(tile + 1 == k.numWorkgroups() && k.localIndex() == 0, [&] {
               for (uint32_t part = 0; part < numClasses; ++part)
                 tally.write()[part] = getCount(counts, part);
             });
           });
  for (uint32_t part = 0; part < numClasses; ++part)
    outputs[part].setLength(numClasses == 1 ? tally : computeWord(p, [&] {
      return tally.read()[part];
    }));
  if (wantsRest)
    outputs.back().setLength(computeWord(
        p, [&] { return getLength() - tally.read()[0] - tally.read()[1]; }));
  return outputs;
}

std::vector<AnyArray> selectElements(Program &p, const Target &target,
                                     const Source &values, const Source &keeps,
                                     bool wantsRest) {
  return Selection{values, keeps, [](U32 keep, uint32_t) { return keep; },
                   /*numClasses=*/1, wantsRest}
      .run(p, target);
}

std::vector<AnyArray> partitionInThree(Program &p, const Target &target,
                                       const Source &values,
                                       const Source &classes,
                                       Array<U32> &fault) {
  return Selection{values,
                   classes,
                   [](U32 kind, uint32_t part) { return U32(kind == part); },
                   /*numClasses=*/2,
                   /*wantsRest=*/true,
                   &fault}
      .run(p, target);
}

} // namespace vyre::dsl
