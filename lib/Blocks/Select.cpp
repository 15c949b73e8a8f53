//===- Select.cpp - Keeping some elements, in order -----------------------===//
//
// A scan of the flags gives each element its place, and it is stored straight
// there. On a GPU that is faster than gathering a tile in workgroup memory
// first.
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
  U32 first = tiling.getChunkStart(k, tile, k.subgroupId());
  std::vector<U32> starts = tiling.getRunStarts(k, first);
  Runs items = values.load(starts, tiling.runLength);
  // A run's flags as bits take one register, and only their counts are scanned.
  std::vector<U32> masks;
  Runs ranks;
  for (const Run &flags : keeps.load(starts, tiling.runLength)) {
    U32 mask = 0;
    for (uint32_t i = 0; i < flags.size(); ++i)
      mask += U32::fromValue(flags[i]) << i;
    mask &= getLowMask(subtractSaturating(all.length, starts[masks.size()]));
    masks.push_back(mask);
    ranks.push_back({popCount(mask).toValue()});
  }
  Scanned chunks = scanAcrossSubgroups(
      k, sum, scanChunk(k, sum, ranks, /*isExclusive=*/true));

  U32 before =
      U32::fromValue(chain.findPrefix(k, tile, chunks.total, [&](U32 missing) {
        return tiling.recomputeTotal(k, keeps, missing, all, sum);
      }));
  for (uint32_t row = 0; row < tiling.numRows; ++row) {
    U32 rank =
        before + U32::fromValue(chunks.before) + U32::fromValue(ranks[row][0]);
    for (uint32_t i = 0; i < tiling.runLength; ++i) {
      Bool isKept = (masks[row] & 1 << i) != 0;
      storeAny(outputs.front().writeAny(), select(isKept, rank, nowhere),
               items[row][i]);
      // An element past the end lands past the length of the rest.
      if (outputs.size() > 1)
        storeAny(outputs.back().writeAny(),
                 select(isKept, nowhere, starts[row] + i - rank),
                 items[row][i]);
      rank += U32(isKept);
    }
  }
  return before + U32::fromValue(chunks.total);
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
