//===- Placement.cpp - A scan that tells elements where to go -------------===//

#include "vyre/Blocks/Placement.h"
#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Scan.h"

namespace vyre::dsl {

void scanAndVisit(
    Program &p, const Target &target, std::string_view name,
    const Source &elements, const Monoid &monoid,
    const std::function<Runs(std::span<const U32>, uint32_t)> &getTerms,
    const std::function<void(Kernel &, const ScannedRun &)> &visit) {
  bool isDeep = holdsManyConditions(target);
  Tiling tiling(monoid.type, /*bytesPerInvocation=*/isDeep ? 256 : 128,
                /*workgroupSize=*/isDeep ? 128 : 256);
  // The terms are not what is in memory, which is mostly of words.
  uint32_t count = tiling.numRows * tiling.runLength;
  tiling.runLength = std::min(count, isDeep ? 8u : 4u);
  tiling.numRows = std::min(count / tiling.runLength, isDeep ? 4u : 3u);
  auto load = [&](std::span<const U32> starts) {
    Runs runs = getTerms(starts, tiling.runLength);
    for (size_t row = 0; row < runs.size(); ++row) {
      U32 numLeft = subtractSaturating(elements.length(), starts[row]);
      for (uint32_t i = 0; Value &term : runs[row])
        term = emit::select((i++ < numLeft).toValue(), term, monoid.identity());
    }
    return runs;
  };

  U64 numTiles = divideCeil(elements.capacity(), tiling.getTileSize());
  ChainedScan chain(p, target, monoid, numTiles);
  p.launch(
      {name, {tiling.workgroupSize}, /*fullSubgroups=*/true}, numTiles,
      [&](Kernel &k) {
        U32 tile = chain.takeTile(k);
        std::vector<U32> starts = tiling.getRunStarts(
            k, tiling.getChunkStart(k, tile, k.subgroupId()));
        Runs terms = load(starts), scanned = terms;
        Scanned chunks = scanAcrossSubgroups(
            k, monoid, scanChunk(k, monoid, scanned, /*isExclusive=*/true));
        Value prefix =
            chain.findPrefix(k, tile, chunks.total, [&](U32 missing) {
              return tiling.recomputeTotal(k, missing, monoid, [&](U32 first) {
                U32 start = first + k.laneId() * tiling.runLength;
                return load({&start, 1}).front();
              });
            });
        Value base = monoid.combine(prefix, chunks.before);
        for (uint32_t row = 0; row < tiling.numRows; ++row) {
          ScannedRun run = {starts[row],
                            terms[row],
                            {monoid.combine(base, scanned[row].front())}};
          for (Value term : run.terms)
            run.totals.push_back(monoid.combine(run.totals.back(), term));
          visit(k, run);
        }
      });
}

Monoid TwoCounts::getSum() {
  return Monoid::of<TwoCounts>([] { return TwoCounts(); },
                               [](const TwoCounts &x, const TwoCounts &y) {
                                 return TwoCounts{x.first + y.first,
                                                  x.second + y.second};
                               });
}

} // namespace vyre::dsl
