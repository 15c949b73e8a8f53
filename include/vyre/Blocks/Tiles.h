//===- Tiles.h - Wide loads and stores of a tile ----------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_TILES_H
#define VYRE_BLOCKS_TILES_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// The elements that one invocation holds, run by run.
using Runs = std::vector<Run>;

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

  /// This lane's runs of the chunk that starts at element `first`. The identity
  /// stands in for elements past the end.
  Runs load(Kernel &k, const Source &source, U32 first,
            const Monoid &monoid) const;
  /// The same for one row, which takes fewer registers.
  Run loadRow(Kernel &k, const Source &source, U32 first, U32 row,
              const Monoid &monoid) const;
  void store(Kernel &k, Sink &sink, U32 first, const Runs &runs) const;

  uint32_t workgroupSize, runLength, numRows;
};

/// The combination of a run from left to right.
Value foldRun(const Monoid &monoid, std::span<const Value> run);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_TILES_H
