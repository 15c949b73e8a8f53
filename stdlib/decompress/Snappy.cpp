//===- Snappy.cpp - Snappy's raw and framed formats -----------------------===//

#include "Expansions.h"
#include "Frames.h"
#include "Sums.h"
#include "Tokens.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress {

namespace {
/// A run of literals, or a copy.
struct SnappyElement {
  SnappyElement(Bytes data, U32 offset);

  Bool isLiteral;
  /// The bytes of its tag and its fields.
  U32 size;
  U32 length, distance;
};

class Snappy : public FrameDecoder {
public:
  using FrameDecoder::FrameDecoder;

private:
  enum Phase : uint32_t { Start, ChunkHeader, Elements, Summing };

  void start() override { at = input.start; }
  std::vector<emit::Body> getPhases() override {
    return {[&] { readStart(); }, [&] { readChunkHeader(); },
            [&] { readElements(); }, [&] { checkChunk(); }};
  }
  Bool isBetweenBlocks() const override { return phase <= ChunkHeader; }

  /// Whether as much of the identifier is here as the input has room for.
  Bool seemsIdentifier() const;
  void readStart();
  void readChunkHeader();
  /// The raw block has `size` bytes, and may give `most`.
  void readLength(U32 size, U32 most);
  void readElements();
  U32 readPairs();
  void readOneElement();
  void checkChunk();
  /// For what the end of the block cuts short.
  void failIfCut(Bool condition, U32 offset) {
    failIf(condition && isFramed == 0, Truncated, input.getEnd());
    failIf(condition, BadData, offset);
  }

  Var<U32> &isFramed = registers.add(), &checksumOffset = registers.add(),
           &checksum = registers.add();
};
} // namespace

constexpr std::string_view identifier("\xff\6\0\0sNaPpY", 10);
constexpr uint32_t maxChunkOutput = 1 << 16, longestInTag = 60;

SnappyElement::SnappyElement(Bytes data, U32 offset) {
  U32 tag(data[offset]), kind = tag % 4, upper = tag / 4;
  isLiteral = kind == 0;
  U32 numExtra =
      select(isLiteral, subtractSaturating(upper + 1, U32(longestInTag)),
             select(kind == 3, 4, kind));
  U32 field = loadUnaligned(data, offset + 1) & getLowMask(8 * numExtra);
  size = 1 + numExtra;
  length = select(isLiteral && numExtra != 0, addSaturating(field, U32(1)),
                  select(kind == 1, 4 + upper % 8, upper + 1));
  distance = select(kind == 1, upper / 8 << 8 | field, field);
}

Bool Snappy::seemsIdentifier() const {
  Bool isSame = true;
  for (uint32_t i = 0; i < identifier.size(); ++i)
    isSame &=
        i >= input.getEnd() - at || data[at + i] == uint8_t(identifier[i]);
  return isSame;
}

void Snappy::readStart() {
  isFramed = U32(seemsIdentifier());
  If(isFramed != 0, [&] {
    need(identifier.size());
    phase = ChunkHeader;
  }).Else([&] {
    if (piece)
      failIf(piece->hasMoreInput, Truncated, input.getEnd());
    readLength(input.length, UINT32_MAX);
  });
}

void Snappy::readChunkHeader() {
  constexpr uint32_t compressed = 0, stored = 1, firstSkippable = 0x80,
                     identifies = 0xff;
  failIf(at.get() == input.getEnd(), Success, 0);
  need(4);
  U32 first = at, type = peek() % 256, size = peek() >> 8;
  failIf(select(type == identifies, !seemsIdentifier(),
                type > stored && type < firstSkippable),
         BadHeader, first);
  failIf(type <= stored && size < 4, BadData, first);
  need(4 + size);
  If(type >= firstSkippable, [&] { at += 4 + size; });
  If(type <= stored && isRunning(), [&] {
    checksumOffset = first + 4;
    checksum = Checksum::getCrc32c().getInitial();
    summed = out.count;
    at += 8;
    If(type == compressed, [&] {
      readLength(size - 4, maxChunkOutput);
    }).Else([&] {
      failIf(size - 4 > maxChunkOutput, BadData, first);
      failIf(size - 4 > out.getLeft(), OutputFull, first);
      If(isRunning(), [&] { out.copyInput(at, size - 4); });
      at += size - 4;
      phase = Summing;
    });
  });
}

void Snappy::readLength(U32 size, U32 most) {
  constexpr uint32_t maxDigits = 5;
  U32 first = at;
  Var<U32> length, numDigits, digit = 0x80;
  While([&] { return digit >= 0x80 && numDigits < maxDigits; },
        [&] {
          digit = U32(data[first + numDigits]);
          length |= digit % 0x80 << 7 * numDigits;
          numDigits += 1;
        });
  failIfCut(numDigits > size, first);
  failIf((numDigits == maxDigits && digit >= 16) || length > most, BadData,
         first);
  // No element gives more than 64 bytes for every three, so a wild length need
  // not be given room.
  failIfCut(length / 32 > size, first);
  failIf(length > out.getLeft(), OutputFull, first);
  at += numDigits;
  beginBlock(size - numDigits, length);
  windowStart = out.count;
  phase = Elements;
}

/// Whether a tag starts a run whose length takes extra bytes, or a copy whose
/// distance takes four. Those are left to `readOneElement`.
static Bool isUnusual(U32 tag) {
  return select(tag % 4 == 0, tag / 4 >= longestInTag, tag % 4 == 3);
}

namespace {
/// A copy, with any run of literals before it; or else such a run alone. It is
/// wrong if either tag is unusual.
struct Pair {
  static constexpr uint32_t maxSize = 1 + longestInTag + 3;

  Pair(Input<U8> window, U32 position, U32 tag)
      : runSize(select(tag % 4 == 0, min(tag / 4 + 2, 1 + longestInTag), 0)),
        copyTag(window[position + runSize]),
        size(runSize + copyTag % 4 + min(copyTag % 4, 1)) {}

  U32 runSize, copyTag, size;
};
} // namespace

/// The pair at `position`, if it is usual and ends within `left` bytes.
static Token readPair(Input<U8> window, U32 position, U32 left) {
  U32 tag(window[position]);
  Pair pair(window, position, tag);
  U32 kind = pair.copyTag % 4, upper = pair.copyTag / 4,
      low(window[position + pair.runSize + 1]),
      high(window[position + pair.runSize + 2]);
  Bool isPlain = !isUnusual(tag) && kind != 3 && position + pair.size <= left;
  return {select(isPlain, pair.size, 0),
          subtractSaturating(pair.runSize, U32(1)), position + 1,
          select(kind == 1, 4 + upper % 8, select(kind == 0, 0, upper + 1)),
          select(kind == 1, upper / 8, high) << 8 | low};
}

/// Writes as many pairs as a step takes, and gives their size in the input.
U32 Snappy::readPairs() {
  constexpr uint32_t numPositions = 5 * workgroupSize,
                     numStaged = numPositions + Pair::maxSize,
                     windowSize = numStaged + workgroupSize;
  // Each byte is read several times, which takes far fewer instructions from
  // workgroup memory.
  Buffer<U8> window = k.shared<U8>(windowSize, uninit);
  U32 me = k.localIndex();
  std::vector<U8> bytes;
  for (uint32_t first = 0; first < numStaged; first += workgroupSize)
    bytes.push_back(data[at + me + first]);
  U8 prefetched = data[at + windowSize + 4 * me];
  for (uint32_t row = 0; row < bytes.size(); ++row)
    window[row * workgroupSize + me] = bytes[row];
  k.barrier(Ordered::Workgroup);

  auto measure = [&](uint32_t row) {
    return Pair(window, row * workgroupSize + me, U32(bytes[row])).size;
  };
  TokenFormat format = {
      numPositions, k.shared<U32>(tokenScratchWords, uninit),
      [&](U32 position) {
        return readPair(window, min(position, numPositions - 1),
                        blockEnd.get() - at);
      },
      [&](U32 position) { return window[position % windowSize].get(); },
      [&](const TakeSize &take) {
        measureEach(k, numPositions, measure, take);
      }};
  U32 size = writeTokens(k, format, out, mostOutput.get() - out.count,
                         out.count.get() - windowStart);
  // Loading it has brought the next step's input into the cache. Nothing reads
  // this copy, but without it the load would be dropped.
  window[numStaged + me] = prefetched;
  return size;
}

void Snappy::readOneElement() {
  U32 first = at, left = blockEnd.get() - at;
  SnappyElement element(data, first);
  U32 size =
      addSaturating(element.size, select(element.isLiteral, element.length, 0));
  failIfCut(size > left, first);
  failIf(element.length > mostOutput.get() - out.count ||
             (!element.isLiteral &&
              element.distance - 1 >= out.count.get() - windowStart),
         BadData, first);
  If(isRunning(), [&] {
    If(element.isLiteral, [&] {
      out.copyInput(first + element.size, element.length);
    }).Else([&] { out.copyMatch(element.distance, element.length); });
    at += size;
  });
}

void Snappy::readElements() {
  If(out.count.get() == mostOutput, [&] {
    failIf(at.get() != blockEnd,
           select(isFramed != 0, U32(BadData), TrailingData), at);
    failIf(isFramed == 0, Success, 0);
    phase = Summing;
  }).Else([&] {
    Var<U32> size;
    stepWhile([&] {
      size = 0;
      If(!isUnusual(U32(data[at])), [&] { size = readPairs(); });
      at += size;
      return size != 0 && out.count.get() != mostOutput;
    });
    If(size == 0, [&] { readOneElement(); });
  });
}

void Snappy::checkChunk() {
  constexpr uint32_t mask = 0xa282ead8;
  If(sumOutput(k, out, Checksum::getCrc32c(), summed, checksum), [&] {
    failIf(rotr(checksum.get(), 15) + mask !=
               loadUnaligned(data, checksumOffset),
           BadChecksum, checksumOffset);
    phase = ChunkHeader;
  });
}

Format getSnappy() { return {"snappy", decodeWith<Snappy>}; }

void expandSnappy(Expansion &e) { replaceWithDecoder(e, getSnappy()); }

} // namespace vyre::decompress
