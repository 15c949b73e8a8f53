//===- Tiles.h - Wide loads and stores of a tile ----------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_TILES_H
#define VYRE_BLOCKS_TILES_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// The elements that one invocation holds, run by run.
using Runs = std::vector<Run>;

/// Whether an invocation can hold dozens of elements with a condition for each.
/// Where a subgroup may have 64 lanes, as on AMD's GPUs, each condition takes
/// two of its few scalar registers.
inline bool holdsManyConditions(const Target &target) {
  return target.subgroupSize == 32;
}

/// How a workgroup with full subgroups divides a tile. Each subgroup has a
/// chunk of consecutive elements, which is a number of rows. In a row, each
/// lane has one run, so a row is read in neighbouring 128-bit accesses.
struct Tiling {
  /// Each invocation holds about `bytesPerInvocation`, and at least one
  /// element.
  Tiling(Type element, uint32_t bytesPerInvocation,
         uint32_t workgroupSize = 256);

  uint32_t getTileSize() const { return workgroupSize * numRows * runLength; }
  U32 getChunkSize(Kernel &k) const {
    return k.subgroupSize() * (numRows * runLength);
  }

  U32 getChunkStart(Kernel &k, U32 tile, U32 subgroup) const {
    return tile * getTileSize() + subgroup * getChunkSize(k);
  }
  /// Where this lane's runs start, in the chunk that starts at `first`.
  std::vector<U32> getRunStarts(Kernel &k, U32 first) const;

  /// This lane's runs of that chunk. The identity stands in for elements
  /// outside `bounds`.
  Runs load(Kernel &k, const Source &source, U32 first, const Range &bounds,
            const Monoid &monoid) const;
  void store(Kernel &k, Sink &sink, U32 first, const Runs &runs) const;

  /// `reduce` and `recomputeTotal` are each called by one whole subgroup.
  Value reduce(Kernel &k, const Source &source, const Range &range,
               const Monoid &monoid) const;
  /// Exactly the total that `scanAcrossSubgroups` gives for a tile, but in few
  /// registers. Its chunks' totals are from `reduceChunk` if the monoid
  /// commutes, and else from `scanChunk`.
  Value recomputeTotal(Kernel &k, const Source &source, U32 tile,
                       const Range &bounds, const Monoid &monoid) const;
  /// The same, where `loadRow` gives this lane's run of the row that starts at
  /// an index.
  Value recomputeTotal(Kernel &k, U32 tile, const Monoid &monoid,
                       const std::function<Run(U32)> &loadRow) const;

  uint32_t workgroupSize, runLength, numRows;
};

/// The total of a chunk, for a monoid that commutes.
Value reduceChunk(Kernel &k, const Monoid &monoid, const Runs &runs);

/// Replaces each element of a chunk with its scan from the start of the chunk,
/// and gives the chunk's total.
Value scanChunk(Kernel &k, const Monoid &monoid, Runs &runs, bool isExclusive);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_TILES_H
