//===- Quads.cpp - Visiting bytes sixteen at a time -----------------------===//

#include "vyre/Blocks/Quads.h"

namespace vyre::dsl {

static constexpr uint32_t workgroupSize = 256, quadsPerTrip = 4;
static constexpr uint32_t tileSize = workgroupSize * quadsPerTrip * quadSize;

U64 coverQuads(U64 capacity, uint32_t maxWorkgroups) {
  U64 numTiles = max(divideCeil(capacity, tileSize), 1);
  return divideCeil(numTiles, divideCeil(numTiles, maxWorkgroups));
}

void forEachQuad(Kernel &k, std::span<const Bytes> buffers, U32 length,
                 const QuadVisitor &visit) {
  For(k.workgroupId(), divideCeil(length, tileSize), k.numWorkgroups(),
      [&](U32 tile) {
        auto getOffset = [&](uint32_t row) {
          return tile * tileSize +
                 (row * workgroupSize + k.localIndex()) * quadSize;
        };
        std::array<std::vector<U32x4>, quadsPerTrip> rows;
        for (uint32_t row = 0; row < quadsPerTrip; ++row)
          for (const Bytes &buffer : buffers)
            rows[row].push_back(buffer.loadWords(getOffset(row)));
        for (uint32_t row = 0; row < quadsPerTrip; ++row)
          If(getOffset(row) < length,
             [&] { visit(rows[row], getOffset(row)); });
      });
}

void addAcrossLanes(Kernel &k, Buffer<U32> sums, U32 index, U32 x) {
  U32 sum = k.subgroupReduce(Combiner::Add, x);
  // A subgroup that is not full may lack any given lane.
  If(k.laneId() == k.subgroupReduce(Combiner::MinU, k.laneId()),
     [&] { sums.atomicAdd(index, sum); });
}

} // namespace vyre::dsl
