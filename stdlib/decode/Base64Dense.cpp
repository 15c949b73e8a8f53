//===- Base64Dense.cpp - Base64 with no white space -----------------------===//
//
// Each character's place in the output is known, so one pass does it all.
//
//===----------------------------------------------------------------------===//

#include "Base64.h"

#include <cstdlib>

namespace vyre::decode::base64 {

static int knob(const char *name, int fallback) {
  const char *value = std::getenv(name);
  return value ? std::atoi(value) : fallback;
}

/// Decodes sixteen characters, and ORs their classes into `seen`.
static std::array<U32, 3> decodeQuad(Bytes classes, const U32x4 &quad,
                                     U32 &seen) {
  // Each holds three bytes, the first of them in bits 16 to 23.
  auto groups = U32x4::generate([&](unsigned word) {
    U32 group = 0;
    for (uint32_t i = 0; i < 4; ++i) {
      U32 value(classes[getByte(quad[word], i)]);
      seen |= value;
      group = group * 64 + value;
    }
    return group;
  });
  if (knob("MASK", 1))
    for (U32 &group : groups)
      group &= 0xffffff;
  return {swapBytes(groups[0] << 8 | groups[1] >> 16),
          swapBytes(groups[1] << 16 | groups[2] >> 8),
          swapBytes(groups[2] << 24 | groups[3])};
}

void decodeDense(Program &p, const Classes &table, const Array<U8> &text,
                 Array<U8> &bytes, Array<U32> &notes) {
  uint32_t quadsPerInvocation = knob("QUADS", 4);
  uint32_t tileSize = workgroupSize * quadsPerInvocation * quadSize;
  int mode = knob("MODE", 0);
  auto decode = [&](Kernel &k, Bytes text, Buffer<U8> bytes,
                    Buffer<U32> notes) {
    U32 me = k.localIndex(), tile = k.workgroupId();
    auto getPosition = [&](uint32_t i) {
      return mode == 1 ? me * quadsPerInvocation + i : me + i * workgroupSize;
    };
    auto getOffset = [&](uint32_t i) {
      return tile * tileSize + getPosition(i) * quadSize;
    };
    std::vector<U32x4> quads;
    for (uint32_t i = 0; i < quadsPerInvocation; ++i)
      quads.push_back(text.loadWords(getOffset(i)));
    Bytes classes = shareTable(k, table);

    // The bytes pass through workgroup memory, to leave in 128-bit stores.
    auto staged =
        k.shared<U32>(mode == 0 ? tileSize / quadSize * 3 : 1, uninit);
    U32 seen = 0;
    std::vector<U32> all;
    for (uint32_t i = 0; i < quadsPerInvocation; ++i) {
      auto words = decodeQuad(classes, quads[i], seen);
      if (mode == 0)
        staged.store(getPosition(i) * 3, words);
      for (uint32_t j = 0; j < 3; ++j) {
        all.push_back(words[j]);
        if (mode == 2)
          bytes.storeWords(tile * (tileSize / 4 * 3) + getPosition(i) * 12 +
                               j * 4,
                           words[j]);
      }
    }
    if (mode == 1)
      for (uint32_t j = 0; j < all.size(); j += 4)
        bytes.storeWords(tile * (tileSize / 4 * 3) +
                             me * (quadsPerInvocation * 12) + j * 4,
                         U32x4{{all[j], all[j + 1], all[j + 2], all[j + 3]}});
    if (mode == 0) {
      k.barrier(Ordered::Workgroup);
      for (uint32_t base = 0; base < tileSize / quadSize * 3 / 4;
           base += workgroupSize) {
        U32 position = me + base;
        If(position < tileSize / quadSize * 3 / 4, [&] {
          bytes.storeWords(tile * (tileSize / 4 * 3) + position * 16,
                           staged.loadWords(position * 4));
        });
      }
    }

    If(seen >= 64, [&] {
      For(0, quadsPerInvocation, [&](U32 i) {
        noteOddities(k, text, classes,
                     tile * tileSize + (mode == 1 ? me * quadsPerInvocation + i
                                                  : me + i * workgroupSize) *
                                           quadSize,
                     quadSize, notes);
      });
    });
  };
  p.dispatch(p.kernel({"base64_decode", {workgroupSize}}, decode),
             divideCeil(text.capacity(), tileSize), text, bytes, notes);
}

} // namespace vyre::decode::base64
