//===- Encode.cpp - Bytes to the digits of an alphabet --------------------===//

#include "Alphabet.h"
#include "Expansions.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::codec {

static constexpr uint32_t workgroupSize = 256, quadsPerInvocation = 4;
static constexpr uint32_t tileSize =
    workgroupSize * quadsPerInvocation * quadSize;

namespace {
struct Encoder {
  template <typename T>
  T countDigits(T numBytes) const {
    return numBytes / alphabet.bits * 8 +
           divideCeil(numBytes % alphabet.bits * 8, alphabet.bits);
  }
  template <typename T>
  T measure(T numBytes) const {
    return isPadded ? divideCeil(numBytes, alphabet.getGroupBytes()) *
                          alphabet.getGroupLength()
                    : countDigits(numBytes);
  }
  U32x4 encodeQuad(Bytes table, std::span<const U32> bits) const;
  void encodeTile(Kernel &k, Bytes bytes, Buffer<U8> text) const;

  const Alphabet &alphabet;
  std::vector<uint8_t> digits;
  bool isPadded;
};
} // namespace

/// `bits` are big-endian words.
U32x4 Encoder::encodeQuad(Bytes table, std::span<const U32> bits) const {
  U32x4 quad;
  for (uint32_t i = 0; i < quadSize; ++i) {
    uint32_t end = (i + 1) * alphabet.bits, word = (end - 1) / 32;
    uint32_t below = 32 * (word + 1) - end;
    U32 value = below + alphabet.bits > 32
                    ? shiftAcross(bits[word], bits[word - 1], below)
                    : bits[word] >> below;
    quad[i / 4] += U32(table[value % digits.size()]) << 8 * (i % 4);
  }
  return quad;
}

void Encoder::encodeTile(Kernel &k, Bytes bytes, Buffer<U8> text) const {
  uint32_t bytesPerQuad = 2 * alphabet.bits;
  auto getQuad = [&](uint32_t i) {
    return (k.workgroupId() * quadsPerInvocation + i) * workgroupSize +
           k.localIndex();
  };
  std::vector<std::vector<U32>> runs(quadsPerInvocation);
  for (uint32_t i = 0; i < quadsPerInvocation; ++i) {
    U32 first = getQuad(i) * bytesPerQuad;
    if (bytesPerQuad == 8)
      std::ranges::copy(bytes.loadWords<Vec<U32, 2>>(first),
                        std::back_inserter(runs[i]));
    while (4 * runs[i].size() < bytesPerQuad)
      runs[i].push_back(
          bytes.loadWords<U32>((first & ~3U) + 4 * runs[i].size()));
  }
  Bytes table = shareTable(k, digits);

  U32 numDigits = countDigits(bytes.length());
  for (uint32_t i = 0; i < quadsPerInvocation; ++i) {
    std::vector<U32> &run = runs[i];
    // Every other quad of base32 starts in the middle of a word.
    for (size_t j = 0; j < run.size(); ++j)
      run[j] = swapBytes(bytesPerQuad % 4 == 0
                             ? run[j]
                             : shiftAcross(run[j],
                                           j + 1 < run.size() ? run[j + 1] : 0,
                                           16 * k.localIndex()));
    U32 offset = getQuad(i) * quadSize;
    Var<U32x4> quad = encodeQuad(table, run);
    if (isPadded)
      If(offset + (quadSize - 1) >= numDigits, [&] {
        quad = U32x4::generate([&](unsigned word) {
          U32 kept = getLowMask(
              8 * min(subtractSaturating(numDigits, offset + 4 * word), 4));
          return (quad.get()[word] & kept) | (~kept & '=' * 0x01010101);
        });
      });
    text.storeWords(offset, quad.get());
  }
}

void expandEncode(Expansion &e) {
  const Alphabet &alphabet = Alphabet::find(e.getName());
  Encoder encoder = {alphabet,
                     {alphabet.digits.begin(), alphabet.digits.end()},
                     alphabet.hasPadding() && !e.flag("unpadded")};
  if (e.flag("uppercase"))
    std::ranges::transform(encoder.digits, encoder.digits.begin(), toupper);

  Array<U8> bytes = e.input<U8>("bytes");
  Array<U8> text = e.alloc<U8>(encoder.measure(bytes.capacity()), uninit);
  Array<U32> length = e.alloc<U32>(1, uninit);
  e.launch({"encode", {workgroupSize}},
           max(divideCeil(text.capacity(), tileSize), 1), [&](Kernel &k) {
             encoder.encodeTile(k, bytes.read(), text.write());
             If(k.globalId() == 0, [&] {
               length.write()[0] = encoder.measure(bytes.read().length());
             });
           });
  text.setLength(length);
  e.replaceWith({text});
}

} // namespace vyre::codec
