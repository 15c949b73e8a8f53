//===- Device.cpp - Scans and reductions of a whole buffer ----------------===//

#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Tiles.h"

namespace vyre::dsl {

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

/// Each subgroup combines `numChunks` consecutive chunks, and each workgroup
/// stores one total.
static void reduceTiles(Kernel &k, const Monoid &monoid, const Tiling &tiling,
                        const Source &values, U32 numChunks, Value totals) {
  U32 share = numChunks * tiling.getChunkSize(k);
  U32 position = k.workgroupId() * k.numSubgroups() + k.subgroupId();
  // Past the end of the data, `position * share` could overflow.
  U32 start = select(position <= values.length() / share, position * share,
                     values.length());
  Range mine = Range{0, values.length()}.slice(start, share);
  Value ours = tiling.reduce(k, values, mine, monoid);
  Value total = scanAcrossSubgroups(k, monoid, ours).total;
  If(k.localIndex() == 0, [&] { storeAny(totals, k.workgroupId(), total); });
}

AnyArray reduceArray(Program &p, const Source &values, const Monoid &monoid) {
  Tiling tiling(values.getElementType(), /*bytesPerInvocation=*/64);
  auto reduceTo = [&](const Source &input, uint32_t most) {
    U64 numTiles = max(divideCeil(input.capacity(), tiling.getTileSize()), 1);
    U64 tilesEach = divideCeil(numTiles, most),
        count = divideCeil(numTiles, tilesEach);
    U32 chunksEach(tilesEach);
    AnyArray totals =
        p.allocAny(input.getElementType(), count, /*isZeroed=*/false);
    p.launch({"reduce", {tiling.workgroupSize}, /*fullSubgroups=*/true}, count,
             [&](Kernel &k) {
               reduceTiles(k, monoid, tiling, input, capture(chunksEach),
                           totals.writeAny());
             });
    return totals;
  };
  // Enough workgroups to balance the load, and few enough for a single
  // workgroup to combine their totals.
  constexpr uint32_t maxWorkgroups = 8192;
  return reduceTo(reduceTo(values, maxWorkgroups), 1);
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

void scanInto(Program &p, const Target &target, const Source &values,
              const Monoid &monoid, bool isExclusive, Sink &results) {
  Tiling tiling(monoid.type, /*bytesPerInvocation=*/128);
  U64 numTiles = divideCeil(values.capacity(), tiling.getTileSize());
  ChainedScan chain(p, target, monoid, numTiles);
  p.launch({"scan", {tiling.workgroupSize}, /*fullSubgroups=*/true}, numTiles,
           [&](Kernel &k) {
             U32 tile = chain.takeTile(k);
             U32 first = tiling.getChunkStart(k, tile, k.subgroupId());
             Range all = {0, values.length()};
             Runs runs = tiling.load(k, values, first, all, monoid);
             Scanned chunks = scanAcrossSubgroups(
                 k, monoid, scanChunk(k, monoid, runs, isExclusive));
             Value prefix =
                 chain.findPrefix(k, tile, chunks.total, [&](U32 missing) {
                   return tiling.recomputeTotal(k, values, missing, all,
                                                monoid);
                 });

             Value base = monoid.combine(prefix, chunks.before);
             for (Run &run : runs)
               for (Value &element : run)
                 element = monoid.combine(base, element);
             tiling.store(k, results, first, runs);
           });
}

void scanPieces(Program &p, const Target &target, std::string_view name,
                U64 numPieces, const Monoid &monoid,
                const std::function<Value(U32)> &summarize,
                const std::function<void(Kernel &, U32, Value)> &visit) {
  constexpr uint32_t workgroupSize = 256;
  U64 numTiles = divideCeil(numPieces, workgroupSize);
  ChainedScan chain(p, target, monoid, numTiles);
  p.launch({name, {workgroupSize}, /*fullSubgroups=*/true}, numTiles,
           [&](Kernel &k) {
             U32 tile = chain.takeTile(k),
                 piece = tile * workgroupSize + getRank(k);
             Scanned within = scanWorkgroup(k, monoid, summarize(piece));
             Value prefix =
                 chain.findPrefix(k, tile, within.total, [&](U32 missing) {
                   Accumulator total(monoid);
                   For(0, workgroupSize, k.subgroupSize(), [&](U32 first) {
                     Value summary = summarize(missing * workgroupSize + first +
                                               k.laneId());
                     total.append(scanSubgroup(k, monoid, summary).total);
                   });
                   return total.get();
                 });
             visit(k, piece, monoid.combine(prefix, within.before));
           });
}

AnyArray scanArray(Program &p, const Target &target, const Source &values,
                   const Monoid &monoid, bool isExclusive) {
  Sink results(p, monoid.type, values);
  scanInto(p, target, values, monoid, isExclusive, results);
  return results.getBuffers().front();
}

} // namespace vyre::dsl
