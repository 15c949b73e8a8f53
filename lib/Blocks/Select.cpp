//===- Select.cpp - Keeping some elements, in order -----------------------===//
//
// A tile is sorted by its flags in workgroup memory while one subgroup looks
// back for its place, and then leaves in stores of neighbouring elements.
//
//===----------------------------------------------------------------------===//

#include "vyre/Blocks/Select.h"
#include "vyre/Blocks/LookBack.h"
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
  bool wantsRest = outputs.size() > 1;
  U32 start = tile * tiling.getTileSize();
  Range all = {0, min(values.length(), keeps.length())};
  U32 first = tiling.getChunkStart(k, tile, k.subgroupId());
  std::vector<U32> starts = tiling.getRunStarts(k, first);
  Runs items = values.load(starts, tiling.runLength);
  Runs flags = tiling.load(k, keeps, first, all, sum), ranks = flags;
  Scanned chunks = scanAcrossSubgroups(
      k, sum, scanChunk(k, sum, ranks, /*isExclusive=*/true));
  U32 numKept = U32::fromValue(chunks.total);

  Value staged = emit::array(values.getElementType(), tiling.getTileSize(),
                             Space::Workgroup, /*isZeroed=*/false);
  for (uint32_t row = 0; row < tiling.numRows; ++row) {
    for (uint32_t i = 0; i < tiling.runLength; ++i) {
      U32 rank = U32::fromValue(chunks.before) + U32::fromValue(ranks[row][i]);
      U32 otherwise =
          wantsRest ? numKept + (starts[row] + i - start) - rank : U32(nowhere);
      storeAny(staged,
               select(U32::fromValue(flags[row][i]) != 0, rank, otherwise),
               items[row][i]);
    }
  }
  U32 before =
      U32::fromValue(chain.findPrefix(k, tile, chunks.total, [&](U32 missing) {
        return tiling.recomputeTotal(k, keeps, missing, all, sum);
      }));

  U32 count =
      wantsRest ? all.slice(start, tiling.getTileSize()).length : numKept;
  For(k.localIndex(), count, tiling.workgroupSize, [&](U32 place) {
    Value item = loadAny(staged, place);
    If(place < numKept, [&] {
      storeAny(outputs.front().writeAny(), before + place, item);
    }).Else([&] {
      if (wantsRest)
        storeAny(outputs.back().writeAny(), start - before + place - numKept,
                 item);
    });
  });
  return before + numKept;
}

std::vector<AnyArray> selectElements(Program &p, const Target &target,
                                     const Source &values, const Source &keeps,
                                     bool wantsRest) {
  Type type = values.getElementType();
  // A tile may take two thirds of workgroup memory.
  Tiling tiling(type, std::min(target.maxSharedBytes / 384, 128u));
  U64 capacity = min(values.capacity(), keeps.capacity());
  U64 numTiles = max(divideCeil(capacity, tiling.getTileSize()), 1);
  std::vector outputs(1 + wantsRest,
                      p.allocAny(type, capacity, /*isZeroed=*/false));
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
