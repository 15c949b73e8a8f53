//===- Lz4.cpp - LZ4's blocks and frames ----------------------------------===//

#include "Expansions.h"
#include "Frames.h"
#include "Tokens.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/XXHash.h"

namespace vyre::decompress {

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

/// The format ends a block with a token and at least five literals.
constexpr uint32_t minMatch = 4, minTail = 6;

namespace {
class Lz4Block : public FrameDecoder {
public:
  using FrameDecoder::FrameDecoder;

protected:
  enum Phase : uint32_t { Sequences, AfterBlock, NumPhases };

  void start() override {
    at = input.start;
    blockEnd = input.getEnd();
    mostOutput = out.room.length;
  }
  std::vector<emit::Body> getPhases() override {
    return {[&] { readSequences(Truncated); },
            [&] { failIf(true, Success, 0); }};
  }

  /// `overrun` is the code for a sequence that the block's end cuts short.
  void readSequences(Code overrun);
  /// Whether a match may reach into a dictionary, which no op is given.
  virtual Bool hasDictionary() const { return false; }

  Buffer<U32> scratch = k.shared<U32>(tokenScratchWords, uninit);

private:
  Token peekSequence(U32 ahead) const;
  U32 readLength(U32 nibble);
  void readOneSequence(Code overrun);
};
} // namespace

/// The sequence that would start `ahead` bytes on. The block's last sequence,
/// and one whose length takes several extra bytes, get a size of 0, which
/// leaves them to `readOneSequence`.
Token Lz4Block::peekSequence(U32 ahead) const {
  auto peek = [&](U32 offset) { return U32(data[at + offset]); };
  U32 token = peek(ahead);
  Bool isWordy = token >= 0xf0, isLong = token % 16 == 15;
  U32 moreLiterals = select(isWordy, peek(ahead + 1), 0);
  U32 first = ahead + 1 + U32(isWordy),
      numLiterals = (token >> 4) + moreLiterals, tail = first + numLiterals;
  U32 moreLength = select(isLong, peek(tail + 2), 0),
      end = tail + 2 + U32(isLong);
  Bool isPlain = max(moreLiterals, moreLength) != 255 &&
                 end + minTail <= blockEnd.get() - at;
  return {select(isPlain, end - ahead, 0), numLiterals, first,
          minMatch + token % 16 + moreLength, peek(tail) | peek(tail + 1) << 8};
}

/// If the block ends first, `at` is left past its end. It gives up on a length
/// that the output has no room for.
U32 Lz4Block::readLength(U32 nibble) {
  Var<U32> length = nibble;
  If(nibble == 15, [&] {
    Loop([&] {
      U32 byte(data[at]);
      at = addSaturating(at.get(), U32(1));
      length = addSaturating(length.get(), byte);
      If(byte != 255 || at > blockEnd.get() || length > out.getLeft(),
         [] { Break(); });
    });
  });
  return length;
}

void Lz4Block::readOneSequence(Code overrun) {
  U32 first = at, token(data[first]);
  auto stop = [&](Bool isOverrun, U32 length) {
    failIf(isOverrun, overrun,
           select(overrun == Truncated, blockEnd.get(), first));
    failIf(length > out.getLeft(), OutputFull, first);
    failIf(true, BadData, first);
  };
  at += 1;
  U32 numLiterals = readLength(token >> 4);
  U32 left = subtractSaturating(blockEnd.get(), at.get()),
      room = mostOutput.get() - out.count;
  Bool isLast = numLiterals == left && at <= blockEnd.get();
  Bool hasMatch = subtractSaturating(left, numLiterals) >= 2 + minTail;
  If((hasMatch || isLast) && numLiterals <= room, [&] {
    out.copyInput(at, numLiterals);
    at += numLiterals;
    If(hasMatch, [&] {
      U32 distance = U32(data[at]) | U32(data[at + 1]) << 8;
      at += 2;
      U32 length = addSaturating(readLength(token % 16), U32(minMatch));
      Bool isNear = distance - 1 < out.count.get() - windowStart,
           isInside = subtractSaturating(blockEnd.get(), at.get()) >= minTail;
      If(isNear && isInside && length <= room - numLiterals, [&] {
        out.copyMatch(distance, length);
      }).Else([&] {
        failIf(hasDictionary() && isInside && !isNear && distance != 0,
               BadHeader, first);
        stop(!isInside, select(isNear, length, 0));
      });
    }).Else([&] { phase = AfterBlock; });
  }).Else([&] { stop(!hasMatch && !isLast, numLiterals); });
}

void Lz4Block::readSequences(Code overrun) {
  constexpr uint32_t numPositions = 5 * workgroupSize;
  auto measure = [&](uint32_t row) {
    U32 ahead = row * workgroupSize + k.localIndex();
    U32 token(data[at + ahead]), moreLiterals(data[at + ahead + 1]);
    return 3 + (token >> 4) + select(token >= 0xf0, 1 + moreLiterals, 0) +
           U32(token % 16 == 15);
  };
  TokenFormat format = {numPositions, scratch,
                        [&](U32 ahead) { return peekSequence(ahead); },
                        [&](U32 ahead) { return data[at + ahead]; },
                        [&](const TakeSize &take) {
                          measureEach(k, numPositions, measure, take);
                        }};
  U32 size = writeTokens(k, format, out, mostOutput.get() - out.count,
                         out.count.get() - windowStart);
  at += size;
  If(size == 0, [&] { readOneSequence(overrun); });
}

//===----------------------------------------------------------------------===//
// Frames
//===----------------------------------------------------------------------===//

constexpr uint32_t legacyBlockSize = 8 << 20;

namespace {
/// XXH32 with a seed of 0. Every invocation computes all of it.
class XXHash32 {
public:
  static constexpr uint32_t stripeSize = 16;

  explicit XXHash32(Registers &registers)
      : lanes{&registers.add(), &registers.add(), &registers.add(),
              &registers.add()} {}

  void reset() {
    using namespace xxhash;
    for (uint32_t i = 0; uint32_t value : {shortPrime1 + shortPrime2,
                                           shortPrime2, 0U, -shortPrime1})
      *lanes[i++] = value;
  }
  /// Takes the whole stripes of `piece`.
  void absorb(Kernel &k, Bytes bytes, Range piece, Buffer<U32> scratch);
  /// The `total` bytes end at `end`, and their whole stripes have been
  /// absorbed.
  U32 finish(Kernel &k, Bytes bytes, U32 end, U64 total) const;

private:
  std::array<Var<U32> *, 4> lanes;
};

class Lz4Frames : public Lz4Block {
public:
  using Lz4Block::Lz4Block;

private:
  enum OuterPhase : uint32_t { FrameHeader = NumPhases, BlockHeader, Summing };
  enum Flag : uint32_t {
    HasDictionary = 1,
    Reserved = 2,
    HasContentChecksum = 4,
    HasContentSize = 8,
    HasBlockChecksums = 16,
    HasIndependentBlocks = 32,
    /// No descriptor has this one.
    IsLegacy = 256
  };

  void start() override {
    at = input.start;
    phase = FrameHeader;
  }
  std::vector<emit::Body> getPhases() override {
    return {[&] { readSequences(BadData); }, [&] { endBlock(); },
            [&] { readFrameHeader(); }, [&] { readBlockHeader(); },
            [&] { sumContent(); }};
  }
  Bool isBetweenBlocks() const override {
    return phase == FrameHeader || phase == BlockHeader;
  }
  U32 getWindowSize() const override { return 1 << 16; }

  Bool hasDictionary() const override { return has(HasDictionary); }
  Bool has(Flag flag) const { return (flags & flag) != 0; }
  U32 hashInput(Range range);

  void readFrameHeader();
  void readDescriptor();
  void readBlockHeader();
  void readBlock(U32 size, Bool isStored);
  void endBlock();
  void endFrame();
  void sumContent();

  Var<U32> &flags = registers.add(), &maxBlockSize = registers.add();
  XXHash32 hash{registers};
};
} // namespace

void XXHash32::absorb(Kernel &k, Bytes bytes, Range piece,
                      Buffer<U32> scratch) {
  stageWords(k, bytes, {piece.start, piece.length & -stripeSize}, scratch,
             [&](U32 numWords) {
               For(0, numWords, lanes.size(), [&](U32 first) {
                 for (uint32_t i = 0; i < lanes.size(); ++i)
                   *lanes[i] =
                       rotl(*lanes[i] + k.assumeUniform(scratch[first + i]) *
                                            xxhash::shortPrime2,
                            13) *
                       xxhash::shortPrime1;
               });
             });
}

U32 XXHash32::finish(Kernel &k, Bytes bytes, U32 end, U64 wideTotal) const {
  using namespace xxhash;
  U32 total(wideTotal);
  U32 merged = rotl(lanes[0]->get(), 1) + rotl(lanes[1]->get(), 7) +
               rotl(lanes[2]->get(), 12) + rotl(lanes[3]->get(), 18);
  Var<U32> hash = total + select(wideTotal < stripeSize, shortPrime5, merged);
  U32 firstByte = end - total % 4;
  For(end - total % stripeSize, firstByte, 4, [&](U32 at) {
    hash =
        rotl(hash + loadUnaligned(bytes, at) * shortPrime3, 17) * shortPrime4;
  });
  For(firstByte, end, [&](U32 at) {
    hash = rotl(hash + U32(bytes[at]) * shortPrime5, 11) * shortPrime1;
  });
  hash = (hash ^ hash >> 15) * shortPrime2;
  hash = (hash ^ hash >> 13) * shortPrime3;
  return k.assumeUniform(hash ^ hash >> 16);
}

U32 Lz4Frames::hashInput(Range range) {
  Registers unsaved(k);
  XXHash32 own(unsaved);
  own.reset();
  own.absorb(k, data, range, scratch);
  return own.finish(k, data, range.getEnd(), U64(range.length));
}

void Lz4Frames::readDescriptor() {
  constexpr uint32_t version = 1, smallestSizeCode = 4;
  flags = peek(4) % 256;
  U32 sizes = peek(4) / 256 % 256;
  U32 length = 2 + U32(has(HasContentSize)) * 8 + U32(has(HasDictionary)) * 4;
  need(4 + length + 1);
  failIf((flags >> 6) != version || has(Reserved) || (sizes & 0x8f) != 0 ||
             sizes / 16 < smallestSizeCode,
         BadHeader, at);
  failIf(hashInput({at + 4, length}) / 256 % 256 != U32(data[at + 4 + length]),
         BadChecksum, at + 4 + length);
  maxBlockSize = U32(1) << (8 + sizes / 8);
  declared.set(peek(6), peek(10));
  at += 4 + length + 1;
}

void Lz4Frames::readFrameHeader() {
  constexpr uint32_t magic = 0x184d2204, legacyMagic = 0x184c2102;
  findFrame({magic, legacyMagic}, [&] {
    If(peek() == magic, [&] { readDescriptor(); }).Else([&] {
      flags = IsLegacy | HasIndependentBlocks;
      maxBlockSize = legacyBlockSize;
      at += 4;
    });
    hash.reset();
    phase = BlockHeader;
  });
}

void Lz4Frames::endFrame() {
  failIf(has(HasContentSize) && declared.get() != produced.get(), BadChecksum,
         at);
  If(has(HasContentChecksum), [&] {
    need(8);
    failIf(hash.finish(k, out.bytes, out.room.start + out.count,
                       produced.get()) != peek(4),
           BadChecksum, at + 4);
    at += 4;
  });
  at += 4;
  phase = FrameHeader;
}

void Lz4Frames::readBlock(U32 size, Bool isStored) {
  U32 first = at;
  at += 4;
  need(size + U32(has(HasBlockChecksums)) * 4);
  beginBlock(size, maxBlockSize);
  If(has(HasBlockChecksums) && isRunning(), [&] {
    failIf(hashInput({at, size}) != peek(size), BadChecksum, blockEnd);
  });
  windowStart = select(has(HasIndependentBlocks), out.count.get(), windowStart);
  phase = Sequences;
  If(isStored, [&] {
    failIf(size > out.getLeft(), OutputFull, first);
    If(isRunning(), [&] { out.copyInput(at, size); });
    phase = AfterBlock;
  });
}

/// A legacy frame has no end mark. It lasts until the input ends, or until a
/// size is too large to be one, as every magic number is.
void Lz4Frames::readBlockHeader() {
  constexpr uint32_t largestLegacy =
      legacyBlockSize + legacyBlockSize / 255 + 16;
  failIf(has(IsLegacy) && at.get() == input.getEnd(), Success, 0);
  need(4);
  U32 header = peek(), size = header & INT32_MAX;
  If(select(has(IsLegacy), header > largestLegacy, header == 0), [&] {
    If(has(IsLegacy), [&] { phase = FrameHeader; }).Else([&] { endFrame(); });
  }).Else([&] {
    failIf(!has(IsLegacy) && size > maxBlockSize, BadData, at);
    readBlock(size, /*isStored=*/header != size);
  });
}

void Lz4Frames::endBlock() {
  at = blockEnd + U32(has(HasBlockChecksums)) * 4;
  countBlock();
  phase = select(has(HasContentChecksum), U32(Summing), BlockHeader);
}

void Lz4Frames::sumContent() {
  constexpr uint32_t bytesPerStep = 4096;
  Range piece = Range{out.room.start, out.count}.slice(summed, bytesPerStep);
  hash.absorb(k, out.bytes, piece, scratch);
  summed += piece.length & -XXHash32::stripeSize;
  If(piece.length < bytesPerStep, [&] { phase = BlockHeader; });
}

Format getLz4Frames() { return {"lz4", decodeWith<Lz4Frames>}; }

void expandLz4(Expansion &e) {
  replaceWithDecoder(e, e.flag("block") ? Format{"lz4", decodeWith<Lz4Block>}
                                        : getLz4Frames());
}

} // namespace vyre::decompress
