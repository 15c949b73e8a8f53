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

struct Selection {
  /// Gives the number that are kept up to the end of this workgroup's tile.
  U32 selectTile(Kernel &k, U32 tile);

  const Source &values, &keeps;
  const Tiling &tiling;
  ChainedScan &chain;
  std::vector<AnyArray> &outputs;
  Monoid sum = Monoid::sum(U32::getType());
};
} // namespace

U32 Selection::selectTile(Kernel &k, U32 tile) {
  Range all = {0, min(values.length(), keeps.length())};
  uint32_t count = tiling.numRows * tiling.runLength;
  U32 me = getRank(k), first = tile * tiling.getTileSize();
  U32 firstFlag = first + me * count, mask = 0;
  Run given = keeps.load({&firstFlag, 1}, count).front();
  std::vector<U32> indices;
  for (uint32_t row = 0; row < count; ++row)
    indices.push_back(first + me + row * tiling.workgroupSize);
  Runs items = values.load(indices, 1);

  for (uint32_t i = 0; i < count; ++i)
    mask += U32::fromValue(given[i]) << i;
  mask &= getLowMask(subtractSaturating(all.length, firstFlag));
  Scanned counts = scanWorkgroup(k, sum, popCount(mask).toValue());
  Buffer<Flags> flags = k.shared<Flags>(tiling.workgroupSize, uninit);
  flags[me] = Flags{mask, U32::fromValue(counts.before)};
  U32 before =
      U32::fromValue(chain.findPrefix(k, tile, counts.total, [&](U32 missing) {
        return tiling.recomputeTotal(k, keeps, missing, all, sum);
      }));
  k.barrier(Ordered::Workgroup);

  U32 bit = U32(1) << me % count;
  for (uint32_t row = 0; row < count; ++row) {
    Flags near = flags[me / count + row * tiling.workgroupSize / count];
    U32 rank = before + near.numBefore + popCount(near.mask & (bit - 1));
    Bool isKept = (near.mask & bit) != 0;
    storeAny(outputs.front().writeAny(), select(isKept, rank, nowhere),
             items[row][0]);
    // An element past the end lands past the length of the rest.
    if (outputs.size() > 1)
      storeAny(outputs.back().writeAny(),
               select(isKept, nowhere, indices[row] - rank), items[row][0]);
  }
  return before + U32::fromValue(counts.total);
}

std::vector<AnyArray> selectElements(Program &p, const Target &target,
                                     const Source &values, const Source &keeps,
                                     bool wantsRest) {
  Type type = values.getElementType();
  Tiling tiling(type, /*bytesPerInvocation=*/128, /*workgroupSize=*/128);
  U64 capacity = min(values.capacity(), keeps.capacity());
  U64 numTiles = max(divideCeil(capacity, tiling.getTileSize()), 1);
  std::vector<AnyArray> outputs;
  while (outputs.size() < (wantsRest ? 2 : 1))
    outputs.push_back(p.allocAny(type, capacity, /*isZeroed=*/false));
  Array<U32> numKept = p.alloc<U32>(1, uninit);
  ChainedScan chain(p, target, Monoid::sum(U32::getType()), numTiles);
  p.launch({"select", {tiling.workgroupSize}, /*fullSubgroups=*/true}, numTiles,
           [&](Kernel &k) {
             U32 tile = chain.takeTile(k);
             U32 count =
                 Selection{values, keeps, tiling, chain, outputs}.selectTile(
                     k, tile);
             If(tile + 1 == k.numWorkgroups() && k.localIndex() == 0,
                [&] { numKept.write()[0] = count; });
           });
  outputs.front().setLength(numKept);
  if (wantsRest)
    outputs.back().setLength(computeWord(p, [&] {
      return min(values.length(), keeps.length()) - numKept.read()[0];
    }));
  return outputs;
}

} // namespace vyre::dsl
