//===- Base64Dense.cpp - Base64 with no white space -----------------------===//
//
// Each character's place in the output is known, so one pass does it all.
//
//===----------------------------------------------------------------------===//

#include "Base64.h"

namespace vyre::decode::base64 {

/// Larger tiles leave room for fewer workgroups at once, and are slower.
static constexpr uint32_t quadsPerInvocation = 2;
static constexpr uint32_t quadsPerTile = workgroupSize * quadsPerInvocation;

/// Gives the twelve bytes of a quad, and ORs its characters' classes into
/// `seen`.
static std::array<U32, 3> decodeQuad(Bytes classes, const U32x4 &quad,
                                     U32 &seen) {
  // Each has its 24 bits above the flags of its last character.
  auto groups = U32x4::generate([&](unsigned word) {
    U32 group = 0;
    for (uint32_t i = 0; i < 4; ++i) {
      U32 found(classes[getByte(quad[word], i)]);
      seen |= found;
      group = group * 64 + found;
    }
    return group;
  });
  return {swapBytes((groups[0] << 6) + (groups[1] >> 18)),
          swapBytes((groups[1] << 14) + (groups[2] >> 10)),
          swapBytes((groups[2] << 22) + (groups[3] >> 2))};
}

static void decodeTile(Kernel &k, const Classes &table, Bytes text,
                       Buffer<U8> bytes, Buffer<U32> notes) {
  U32 me = k.localIndex(), tile = k.workgroupId();
  auto getOffset = [&](U32 i) {
    return (tile * quadsPerTile + i * workgroupSize + me) * quadSize;
  };
  std::vector<U32x4> quads;
  for (uint32_t i = 0; i < quadsPerInvocation; ++i)
    quads.push_back(text.loadWords(getOffset(i)));
  Bytes classes = shareTable(k, table);

  // The bytes pass through workgroup memory, to leave in 128-bit stores.
  constexpr uint32_t numStores = quadsPerTile * 3 / 4;
  auto staged = k.shared<U32>(numStores * 4, uninit);
  U32 seen = 0;
  for (uint32_t i = 0; i < quadsPerInvocation; ++i)
    staged.store((i * workgroupSize + me) * 3,
                 decodeQuad(classes, quads[i], seen));
  k.barrier(Ordered::Workgroup);
  for (uint32_t first = 0; first < numStores; first += workgroupSize)
    If(first + me < numStores, [&] {
      bytes.storeWords((tile * numStores + first + me) * 16,
                       staged.loadWords((first + me) * 4));
    });

  If((seen & oddFlag) != 0, [&] {
    For(0, quadsPerInvocation, [&](U32 i) {
      noteOddities(k, text, classes, getOffset(i), quadSize, notes);
    });
  });
}

void decodeDense(Program &p, const Classes &table, const Array<U8> &text,
                 Array<U8> &bytes, Array<U32> &notes) {
  auto decode = [&](Kernel &k, Bytes text, Buffer<U8> bytes,
                    Buffer<U32> notes) {
    decodeTile(k, table, text, bytes, notes);
  };
  p.dispatch(p.kernel({"base64_decode", {workgroupSize}}, decode),
             divideCeil(text.capacity(), quadsPerTile * quadSize), text, bytes,
             notes);
}

} // namespace vyre::decode::base64
