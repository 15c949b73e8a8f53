//===- Quads.cpp - Visiting bytes sixteen at a time -----------------------===//

#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Batch.h"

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

U32 loadUnaligned(Bytes data, U32 offset) {
  // For an aligned word, both loads are of that word and no other.
  return shiftAcross(data.loadWords<U32>(offset & ~3U),
                     data.loadWords<U32>((offset + 3) & ~3U), 8 * offset);
}

void copyBytes(Kernel &k, Bytes source, U32 from, Buffer<U8> target, Range to) {
  U32 head = min(-to.start % quadSize, to.length),
      numQuads = (to.length - head) / quadSize;
  For(k.localIndex(), numQuads, k.getNumInvocations(), [&](U32 quad) {
    U32 offset = head + quad * quadSize;
    Window window(source, {from + offset, quadSize}, quadSize);
    target.storeWords(
        (to.start + offset) & -quadSize,
        U32x4::generate([&](unsigned i) { return window.getWord(4 * i); }));
  });
  For(k.localIndex(), to.length - numQuads * quadSize, k.getNumInvocations(),
      [&](U32 i) {
        U32 offset = select(i < head, i, i + numQuads * quadSize);
        target[to.start + offset] = source[from + offset];
      });
}

void addAcrossLanes(Kernel &k, Buffer<U32> sums, U32 index, U32 x) {
  U32 sum = k.subgroupReduce(Combiner::Add, x);
  // A subgroup that is not full may lack any given lane.
  If(k.laneId() == k.subgroupReduce(Combiner::MinU, k.laneId()),
     [&] { sums.atomicAdd(index, sum); });
}

} // namespace vyre::dsl
