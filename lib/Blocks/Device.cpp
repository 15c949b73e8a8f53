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
  U32 chunkSize = tiling.getChunkSize(k);
  U32 length = values.length();
  U32 begin = (k.workgroupId() * k.numSubgroups() + k.subgroupId()) * numChunks;
  Accumulator sum(monoid);
  For(begin, min(begin + numChunks, divideCeil(length, chunkSize)),
      [&](U32 chunk) {
        for (const std::vector<Value> &run :
             tiling.load(k, values, chunk * chunkSize, monoid)) {
          // If the order does not matter, the lanes need not meet until the
          // end.
          Value mine = foldRun(monoid, run);
          sum.append(monoid.builtin ? mine : reduceSubgroup(k, monoid, mine));
        }
      });
  Value ours =
      monoid.builtin ? reduceSubgroup(k, monoid, sum.get()) : sum.get();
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
  // Enough workgroups to end evenly, and few enough for one to add up at once.
  constexpr uint32_t maxWorkgroups = 8192;
  return reduceTo(reduceTo(values, maxWorkgroups), 1);
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

/// Replaces each element of a chunk with its result within the chunk, and gives
/// the chunk's total.
static Value scanChunk(Kernel &k, const Monoid &monoid, Runs &runs,
                       bool isExclusive) {
  Value total = monoid.identity();
  for (std::vector<Value> &run : runs) {
    Scanned row = scanSubgroup(k, monoid, foldRun(monoid, run));
    Value sum = monoid.combine(total, row.before);
    for (Value &element : run) {
      Value next = monoid.combine(sum, element);
      element = isExclusive ? sum : next;
      sum = next;
    }
    total = monoid.combine(total, row.total);
  }
  return total;
}

static void scanTile(Kernel &k, const Monoid &monoid, const Tiling &tiling,
                     const Target &target, bool isExclusive,
                     const Source &values, Sink &results, Value states,
                     Buffer<U32> tickets) {
  auto getFirst = [&](U32 tile, U32 subgroup) {
    return tile * tiling.getTileSize() + subgroup * tiling.getChunkSize(k);
  };
  U32 tile = takeTicket(k, target, tickets);
  U32 first = getFirst(tile, k.subgroupId());
  Runs runs = tiling.load(k, values, first, monoid);
  Scanned chunks =
      scanAcrossSubgroups(k, monoid, scanChunk(k, monoid, runs, isExclusive));

  // It associates as above, but a row at a time: the tile in hand already takes
  // most of the registers.
  auto recompute = [&](U32 missing) {
    Accumulator total(monoid);
    For(0, k.numSubgroups(), [&](U32 subgroup) {
      Accumulator rows(monoid);
      For(0, tiling.numRows, [&](U32 row) {
        std::vector<Value> run =
            tiling.loadRow(k, values, getFirst(missing, subgroup), row, monoid);
        rows.append(scanSubgroup(k, monoid, foldRun(monoid, run)).total);
      });
      total.append(rows.get());
    });
    return total.get();
  };
  Value shared =
      emit::array(monoid.type, 1, Space::Workgroup, /*isZeroed=*/false);
  If(k.subgroupId() == 0, [&] {
    Value prefix = LookBack(monoid.type, target)
                       .run(k, monoid, states, tile, chunks.total, recompute);
    If(k.laneId() == 0, [&] { storeAny(shared, 0, prefix); });
  });
  k.barrier(Ordered::Workgroup);

  Value base = monoid.combine(loadAny(shared, 0), chunks.before);
  for (std::vector<Value> &run : runs)
    for (Value &element : run)
      element = monoid.combine(base, element);
  tiling.store(k, results, first, runs);
}

void scanInto(Program &p, const Target &target, const Source &values,
              const Monoid &monoid, bool isExclusive, Sink &results) {
  Tiling tiling(monoid.type, /*bytesPerInvocation=*/128);
  U64 numTiles = divideCeil(values.capacity(), tiling.getTileSize());
  AnyArray states = LookBack(monoid.type, target).allocate(p, numTiles);
  Array<U32> tickets = p.alloc<U32>(1);
  p.launch({"scan", {tiling.workgroupSize}, /*fullSubgroups=*/true}, numTiles,
           [&](Kernel &k) {
             scanTile(k, monoid, tiling, target, isExclusive, values, results,
                      states.writeAny(), tickets.write());
           });
}

AnyArray scanArray(Program &p, const Target &target, const Source &values,
                   const Monoid &monoid, bool isExclusive) {
  Sink results(p, monoid.type, values);
  scanInto(p, target, values, monoid, isExclusive, results);
  return results.getBuffers().front();
}

} // namespace vyre::dsl
