//===- Device.cpp - Scans and reductions of a whole buffer ----------------===//

#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Tiles.h"

namespace vyre::dsl {

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

/// Each subgroup combines `numChunks` consecutive chunks. Gives the workgroup's
/// total.
static Value reduceTiles(Kernel &k, const Monoid &monoid, const Tiling &tiling,
                         const Source &values, U32 numChunks) {
  U32 share = numChunks * tiling.getChunkSize(k);
  U32 position = k.workgroupId() * k.numSubgroups() + k.subgroupId();
  // Past the end of the data, `position * share` could overflow.
  U32 start = select(position <= values.length() / share, position * share,
                     values.length());
  Range mine = Range{0, values.length()}.slice(start, share);
  Value ours = tiling.reduce(k, values, mine, monoid);
  return scanAcrossSubgroups(k, monoid, ours).total;
}

AnyArray reduceArray(Program &p, const Source &values, const Monoid &monoid) {
  // Enough workgroups to balance the load, and few enough for a single
  // workgroup to combine their totals.
  constexpr uint32_t maxWorkgroups = 8192;
  // One workgroup reads this many sooner than a second dispatch would start.
  constexpr uint32_t maxLoneTiles = 2;
  Type type = values.getElementType();
  Tiling tiling(type, /*bytesPerInvocation=*/64);
  auto countTiles = [&](U64 count) {
    return max(divideCeil(count, tiling.getTileSize()), 1);
  };
  U64 numTiles = countTiles(values.capacity());
  U64 tilesEach = select(numTiles <= maxLoneTiles, numTiles,
                         divideCeil(numTiles, maxWorkgroups));
  U64 count = divideCeil(numTiles, tilesEach);
  AnyArray totals = p.allocAny(type, count, /*isZeroed=*/false),
           result = p.allocAny(type, 1, /*isZeroed=*/false);

  KernelOptions options{
      "reduce", {tiling.workgroupSize}, /*fullSubgroups=*/true};
  U32 chunksEach(tilesEach), chunksOfTotals(countTiles(count));
  p.launch(options, count, [&](Kernel &k) {
    Value total = reduceTiles(k, monoid, tiling, values, capture(chunksEach));
    If(k.localIndex() == 0, [&] {
      storeAny(totals.writeAny(), k.workgroupId(), total);
      If(k.numWorkgroups() == 1,
         [&] { storeAny(result.writeAny(), 0, total); });
    });
  });
  p.launch(options, U64(count > 1), [&](Kernel &k) {
    Value total =
        reduceTiles(k, monoid, tiling, totals, capture(chunksOfTotals));
    If(k.localIndex() == 0, [&] { storeAny(result.writeAny(), 0, total); });
  });
  return result;
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

void scanInto(Program &p, const Target &target, const Source &values,
              const Monoid &monoid, bool isExclusive, Sink &results) {
  // The look-back of wide floats takes longer than a usual tile's loads.
  constexpr uint32_t wideWorkgroup = 384;
  bool isWide = monoid.type.hasFloats() && monoid.type.getSize() == 8 &&
                target.maxInvocations >= wideWorkgroup;
  Tiling tiling(monoid.type, /*bytesPerInvocation=*/128,
                /*workgroupSize=*/isWide ? wideWorkgroup : 256);
  U64 numTiles = divideCeil(values.capacity(), tiling.getTileSize());
  ChainedScan chain(p, target, monoid, numTiles);
  p.launch(
      {"scan", {tiling.workgroupSize}, /*fullSubgroups=*/true}, numTiles,
      [&](Kernel &k) {
        U32 tile = chain.takeTile(k);
        U32 first = tiling.getChunkStart(k, tile, k.subgroupId());
        Range all = {0, values.length()};
        Runs runs = tiling.load(k, values, first, all, monoid);
        // Other tiles wait for the total, so it comes first if it can.
        auto scan = [&] { return scanChunk(k, monoid, runs, isExclusive); };
        Scanned chunks = scanAcrossSubgroups(
            k, monoid, monoid.commutes ? reduceChunk(k, monoid, runs) : scan());
        Value prefix = chain.findPrefix(
            k, tile, chunks.total,
            [&](U32 missing) {
              return tiling.recomputeTotal(k, values, missing, all, monoid);
            },
            [&] {
              if (monoid.commutes)
                scan();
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
