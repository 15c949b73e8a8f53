//===- DecodeDense.cpp - Digits with no white space -----------------------===//
//
// Each character's place in the output is known, so one pass does it all.
//
//===----------------------------------------------------------------------===//

#include "Decode.h"

namespace vyre::codec {

/// Larger tiles leave room for fewer workgroups at once, and are slower.
static constexpr uint32_t quadsPerInvocation = 2;
static constexpr uint32_t quadsPerTile = workgroupSize * quadsPerInvocation;

/// Gives the bytes of some quads as words, and ORs their characters' classes
/// into `seen`.
static std::vector<Value> decodeRun(const Table &table, Bytes classes,
                                    std::span<const U32x4> quads, U32 &seen) {
  int groupBits = 4 * table.alphabet.bits;
  std::vector<U32> words(quads.size() * groupBits / 8);
  for (int position = 0; position < int(4 * quads.size()); ++position) {
    U32 group = 0;
    for (uint32_t i = 0; i < 4; ++i) {
      U32 found(classes[getByte(quads[position / 4][position % 4], i)]);
      seen |= found;
      group = group * (1 << table.alphabet.bits) + found;
    }
    int begin = position * groupBits, end = begin + groupBits;
    for (int word = begin / 32; word <= (end - 1) / 32; ++word)
      words[word] +=
          shiftBy(group, 32 * (word + 1) - end - int(table.getValueShift()));
  }
  std::vector<Value> bytes;
  for (const U32 &word : words)
    bytes.push_back(swapBytes(word).toValue());
  return bytes;
}

static void decodeTile(Kernel &k, const Table &table, Bytes text,
                       Buffer<U8> bytes, Buffer<U32> notes) {
  U32 me = k.localIndex(), tile = k.workgroupId();
  uint32_t bits = table.alphabet.bits,
           runLength = table.alphabet.getQuadsPerRun();
  auto getQuad = [&](U32 i) {
    return (i / runLength * workgroupSize + me) * runLength + i % runLength;
  };
  auto getOffset = [&](U32 i) {
    return (tile * quadsPerTile + getQuad(i)) * quadSize;
  };
  std::vector<U32x4> quads;
  for (uint32_t i = 0; i < quadsPerInvocation; ++i)
    quads.push_back(text.loadWords(getOffset(i)));
  Bytes classes = shareTable(k, table.classes);

  // The bytes pass through workgroup memory, to leave in 128-bit stores.
  uint32_t numStores = quadsPerTile * bits / 8;
  auto staged = k.shared<U32>(numStores * 4, uninit);
  U32 seen = 0;
  for (uint32_t i = 0; i < quadsPerInvocation; i += runLength)
    emit::store(staged.toValue(),
                ((i / runLength * workgroupSize + me) * (runLength * bits / 2))
                    .toValue(),
                decodeRun(table, classes,
                          std::span(quads).subspan(i, runLength), seen));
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

void decodeDense(Program &p, const Table &table, const Array<U8> &text,
                 Array<U8> &bytes, Array<U32> &notes) {
  auto decode = [&](Kernel &k, Bytes text, Buffer<U8> bytes,
                    Buffer<U32> notes) {
    decodeTile(k, table, text, bytes, notes);
  };
  p.dispatch(p.kernel({"decode_decode", {workgroupSize}}, decode),
             divideCeil(text.capacity(), quadsPerTile * quadSize), text, bytes,
             notes);
}

} // namespace vyre::codec
