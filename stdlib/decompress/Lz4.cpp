//===- Lz4.cpp - LZ4's blocks and frames ----------------------------------===//

#include "Expansions.h"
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
class Lz4Block : public Decoder {
public:
  using Decoder::Decoder;

protected:
  enum Phase : uint32_t { Sequences, AfterBlock, NumPhases };

  void start() override {
    at = input.start;
    blockEnd = input.getEnd();
    mostOutput = out.room.length;
  }
  void step() override {
    dispatchPhase(
        {[&] { readSequences(Truncated); }, [&] { failIf(true, Success, 0); }});
  }

  /// `overrun` is the code for a sequence that the block's end cuts short.
  void readSequences(Code overrun);
  /// Whether a match may reach into a dictionary, which no op is given.
  virtual Bool hasDictionary() const { return false; }

  Var<U32> &at = registers.add(), &blockEnd = registers.add();
  /// The offset in the output that this block may not pass.
  Var<U32> &mostOutput = registers.add();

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
  return {select(isPlain, end - ahead, 0), numLiterals, at + first,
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
  TokenFormat format = {k.shared<U32>(5 * workgroupSize, uninit),
                        [&](U32 ahead) { return peekSequence(ahead); },
                        [&](U32 offset) -> U8 { return data[offset]; }};
  U32 size = writeTokens(k, format, out, mostOutput.get() - out.count,
                         out.count.get() - windowStart);
  at += size;
  If(size == 0, [&] { readOneSequence(overrun); });
}

//===----------------------------------------------------------------------===//
// Frames
//===----------------------------------------------------------------------===//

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
  void absorb(Kernel &k, Bytes bytes, Range piece);
  /// `piece` ends the `total` bytes, and has been absorbed.
  U32 finish(Kernel &k, Bytes bytes, Range piece, U32 total) const;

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
    HasIndependentBlocks = 32
  };

  void start() override {
    at = input.start;
    phase = FrameHeader;
  }
  void step() override {
    dispatchPhase({[&] { readSequences(BadData); }, [&] { endBlock(); },
                   [&] { readFrameHeader(); }, [&] { readBlockHeader(); },
                   [&] { sumContent(); }});
  }

  Bool hasDictionary() const override { return has(HasDictionary); }
  Bool has(Flag flag) const { return (flags & flag) != 0; }
  U32 peek(U32 ahead = 0) const { return loadUnaligned(data, at + ahead); }
  void need(U32 count) {
    failIf(count > input.getEnd() - at, Truncated, input.getEnd());
  }
  U32 hashInput(Range range);

  void readFrameHeader();
  void readDescriptor();
  void readBlockHeader();
  void endBlock();
  void sumContent();

  Var<U32> &flags = registers.add(), &maxBlockSize = registers.add(),
           &contentSize = registers.add();
  Var<U32> &frameStart = registers.add(), &summed = registers.add();
  XXHash32 hash{registers};
};
} // namespace

void XXHash32::absorb(Kernel &k, Bytes bytes, Range piece) {
  For(0, piece.length / stripeSize, [&](U32 stripe) {
    std::vector<U32> words;
    for (uint32_t i = 0; i < lanes.size(); ++i)
      words.push_back(k.assumeUniform(
          loadUnaligned(bytes, piece.start + stripe * stripeSize + 4 * i)));
    for (uint32_t i = 0; i < lanes.size(); ++i)
      *lanes[i] = rotl(*lanes[i] + words[i] * xxhash::shortPrime2, 13) *
                  xxhash::shortPrime1;
  });
}

U32 XXHash32::finish(Kernel &k, Bytes bytes, Range piece, U32 total) const {
  using namespace xxhash;
  U32 merged = rotl(lanes[0]->get(), 1) + rotl(lanes[1]->get(), 7) +
               rotl(lanes[2]->get(), 12) + rotl(lanes[3]->get(), 18);
  Var<U32> hash = total + select(total < stripeSize, shortPrime5, merged);
  U32 end = piece.getEnd(), firstByte = end - total % 4;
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
  hash.reset();
  hash.absorb(k, data, range);
  return hash.finish(k, data, range, range.length);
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
  // A declared size beyond 32 bits becomes 2^32 - 1, which no output can match.
  contentSize = select(peek(10) == 0, peek(6), UINT32_MAX);
  at += 4 + length + 1;
  for (Var<U32> *mark : {&windowStart, &frameStart, &summed})
    *mark = out.count;
  phase = BlockHeader;
}

void Lz4Frames::readFrameHeader() {
  constexpr uint32_t magic = 0x184d2204, skippableMagic = 0x184d2a50;
  Bool isFirst = at.get() == input.start, isWhole = input.getEnd() - at >= 4;
  Bool isFrame = isWhole && peek() == magic,
       isSkippable = isWhole && (peek() & ~15U) == skippableMagic;
  failIf(!isFirst && at.get() == input.getEnd(), Success, 0);
  failIf(endsWithin(at, peek(), magic, 4) ||
             endsWithin(at, peek() & ~15U, skippableMagic, 4),
         Truncated, input.getEnd());
  failIf(!isFirst && !isFrame && !isSkippable, TrailingData, at);
  need(4);
  failIf(!isFrame && !isSkippable, BadHeader, at);
  If(isSkippable, [&] {
    need(addSaturating(peek(4), U32(8)));
    at += peek(4) + 8;
  });
  If(isFrame, [&] { readDescriptor(); });
}

void Lz4Frames::readBlockHeader() {
  need(4);
  U32 first = at, header = peek(), size = header & INT32_MAX;
  at += 4;
  If(header == 0, [&] {
    failIf(has(HasContentSize) &&
               contentSize.get() != out.count.get() - frameStart,
           BadChecksum, first);
    hash.reset();
    phase = select(has(HasContentChecksum), U32(Summing), FrameHeader);
  }).Else([&] {
    failIf(size > maxBlockSize, BadData, first);
    need(size + U32(has(HasBlockChecksums)) * 4);
    blockEnd = at + size;
    If(has(HasBlockChecksums) && isRunning(), [&] {
      failIf(hashInput({at, size}) != peek(size), BadChecksum, blockEnd);
    });
    windowStart =
        select(has(HasIndependentBlocks), out.count.get(), windowStart);
    mostOutput = out.count + min(out.getLeft(), maxBlockSize);
    phase = Sequences;
    If(header != size, [&] {
      failIf(size > out.getLeft(), OutputFull, first);
      If(isRunning(), [&] { out.copyInput(at, size); });
      phase = AfterBlock;
    });
  });
}

void Lz4Frames::endBlock() {
  at = blockEnd + U32(has(HasBlockChecksums)) * 4;
  phase = BlockHeader;
}

void Lz4Frames::sumContent() {
  constexpr uint32_t bytesPerStep = 4096;
  Range piece = Range{out.room.start, out.count}.slice(summed, bytesPerStep);
  hash.absorb(k, out.bytes, piece);
  summed += piece.length;
  If(summed.get() == out.count, [&] {
    need(4);
    failIf(hash.finish(k, out.bytes, piece, out.count.get() - frameStart) !=
               peek(),
           BadChecksum, at);
    at += 4;
    phase = FrameHeader;
  });
}

void expandLz4(Expansion &e) {
  replaceWithDecoder(
      e, "lz4", e.flag("block") ? construct<Lz4Block> : construct<Lz4Frames>);
}

} // namespace vyre::decompress
