//===- Zstd.cpp - Zstandard's frames, dictionaries and blocks -------------===//

#include "Zstd.h"
#include "../Expansions.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress::zstd {

constexpr uint32_t frameMagic = 0xfd2fb528, dictionaryMagic = 0xec30a437;
constexpr uint32_t maxWindowLog = 31;

Zstd::Zstd(Kernel &k, const Stream &stream, Workspace &workspace, U32 slot)
    : FrameDecoder(k, stream), workspace(workspace), slot(slot) {
  if (workspace.dictionary)
    dictionary = workspace.dictionary->read();
  out.readInput = [this](U32 from) -> U8 {
    Var<U8> byte = U8(repeatedByte.get());
    If(source == FromInput, [&] { byte = data[from]; });
    return byte;
  };
}

Bits Zstd::getDescription(U32 end) const {
  Bits bits = Bits::of(data, {at, subtractSaturating(end, at.get())});
  if (dictionary)
    bits.load = [this, words = *dictionary, load = bits.load](U32 offset) {
      return select(has(IsInDictionary), words.loadWords<U32>(offset & ~3U),
                    load(offset));
    };
  return bits;
}

void Zstd::refuseIf(Bool condition) {
  failIf(condition, select(has(IsInDictionary), U32(BadHeader), BadData),
         header);
}

void Zstd::needRoom(U32 count) {
  refuseIf(count > min(windowSize.get(), maxBlockSize) -
                       (out.count.get() - blockStart));
  failIf(count > out.getLeft(), OutputFull, header);
}

/// The weights' table lasts for a dispatch, and the others for a piece.
void Zstd::resume() {
  FrameDecoder::resume();
  setBuilt(getBuilt() & ~weightsBit);
  if (piece)
    If(piece->isFirstDispatch, [&] { setBuilt(0); });
  If(isWaiting() && isRunning(), [&] { takeBack(); });
}

void Zstd::buildTable(U32 which) {
  If(which < NumAlphabets, [&] {
    tables.build(which, scratch);
    If(which != Weights, [&] {
      tables.publish(which, workspace.stateTables.write(),
                     slot * FseTables::numStates);
    });
  }).Else([&] {
    literalCode.build(scratch, workspace.codeTables.write(),
                      slot * LiteralCode::numEntries);
  });
  setBuilt(getBuilt() | U32(1) << which);
}

void Zstd::step() {
  U32 needed = U32(phase == CodeWeights && numSequences == 0) * weightsBit |
               U32(phase == Handover && source == FromCode) * literalCodeBit |
               U32(phase == Handover && numSequences != 0) * sequenceBits;
  If((needed & ~getBuilt()) != 0, [&] {
    buildTable(trailingZeros(needed & ~getBuilt()));
  }).Else([&] { FrameDecoder::step(); });
}

std::vector<emit::Body> Zstd::getPhases() {
  return {[&] { findFrame({frameMagic}, [&] { readFrameHeader(); }); },
          [&] { readBlockHeader(); },
          [&] { endFrame(); },
          [&] { readLiteralsHeader(); },
          [&] { readCodeHeader(); },
          [&] { readCodeWeights(); },
          [&] { skipLiterals(); },
          [&] { readSequencesHeader(); },
          [&] { readTable(); },
          [&] { handOver(); },
          /*Waiting*/ [] {},
          [&] { endBlock(); }};
}

void Zstd::readFrameHeader() {
  header = at;
  flags = peek(4) % 256;
  U32 idOffset = 5 + U32(!has(IsSingleSegment)),
      idSize = U32(1) << flags % 4 >> 1;
  U32 sizeOffset = idOffset + idSize, sizeSize = U32(has(HasContentSize))
                                                 << flags / 64;
  need(sizeOffset + sizeSize);

  U32 low = (peek(sizeOffset) & getLowMask(8 * sizeSize)) +
            U32(sizeSize == 2) * 256,
      high = select(sizeSize == 8, peek(sizeOffset + 4), 0);
  declared.set(low, high);
  U32 windowLog = 10 + peek(5) % 256 / 8;
  failIf(has(Reserved) || (!has(IsSingleSegment) && windowLog > maxWindowLog),
         BadHeader, at);
  U32 stated = select(has(IsSingleSegment), select(high == 0, low, UINT32_MAX),
                      (8 + peek(5) % 8) << (windowLog - 3));
  windowSize = min(stated, 1U << maxWindowLog);

  tables.forget();
  literalCode.forget();
  hash.reset();
  If(k.localIndex() == 0,
     [&] { recent.store(0, std::array{U32(1), U32(4), U32(8)}); });
  U32 id = peek(idOffset) & getLowMask(8 * idSize);
  at += sizeOffset + sizeSize;
  phase = BlockHeader;
  openDictionary(id);
}

/// A dictionary with the magic number describes its tables as a block does, so
/// the same phases read them. Meanwhile `blockStart` keeps the input's offset.
void Zstd::openDictionary(U32 id) {
  constexpr uint32_t headerSize = 8;
  if (!dictionary)
    return failIf(id != 0, BadHeader, header);
  Bool hasTables = dictionary->length() >= headerSize &&
                   dictionary->loadWords<U32>(0) == dictionaryMagic;
  failIf(id != 0 && !(hasTables && id == dictionary->loadWords<U32>(4)),
         BadHeader, header);
  If(hasTables, [&] {
    set(IsInDictionary, true);
    blockStart = at;
    at = headerSize;
    blockEnd = dictionary->length();
    section = blockEnd;
    phase = CodeHeader;
  });
}

void Zstd::closeDictionary() {
  Bits bits = getDescription(blockEnd);
  uint32_t size = 4 * numRecent;
  refuseIf(bits.range.length < size);
  for (uint32_t i = 0; i < numRecent; ++i) {
    U32 distance = bits.peek(32 * i);
    refuseIf(distance - 1 >= bits.range.length - size);
    If(k.localIndex() == 0, [&] { recent[i] = distance; });
  }
  If(k.localIndex() == 0, [&] { dictionaryStart[0] = at + size; });
  at = blockStart;
  set(IsInDictionary, false);
  phase = BlockHeader;
}

void Zstd::readBlockHeader() {
  constexpr uint32_t stored = 0, repeated = 1, compressed = 2;
  header = at;
  need(3);
  U32 word = peek(), type = word / 2 % 4, size = (word & 0xffffff) / 8;
  refuseIf(type > compressed || size > maxBlockSize);
  set(IsLastBlock, word % 2 != 0);
  at += 3;
  U32 inputSize = select(type == repeated, 1, size);
  need(inputSize);
  beginBlock(inputSize, min(windowSize.get(), maxBlockSize));
  phase = LiteralsHeader;
  If(type != compressed, [&] {
    source = select(type == stored, U32(FromInput), Repeated);
    repeatedByte = word >> 24;
    needRoom(size);
    If(isRunning(), [&] { out.copyInput(at, size); });
    phase = BlockEnd;
  });
}

/// Each step sums some more of the block.
void Zstd::endBlock() {
  constexpr uint32_t bytesPerStep = 1 << 14;
  Range unsummed = Range{out.room.start, out.count}.slice(summed, bytesPerStep);
  If(has(HasChecksum), [&] {
    hash.absorb(out.bytes, unsummed, scratch);
    summed += unsummed.length & -ContentHash::stripeSize;
  });
  If(!has(HasChecksum) || unsummed.length < bytesPerStep, [&] {
    countBlock();
    at = blockEnd;
    phase = select(has(IsLastBlock), U32(FrameEnd), BlockHeader);
  });
}

void Zstd::endFrame() {
  failIf(has(HasContentSize) && declared.get() != produced.get(), BadChecksum,
         at);
  If(has(HasChecksum), [&] {
    need(4);
    failIf(hash.finish(out.bytes, out.room.start + out.count, produced.get()) !=
               peek(),
           BadChecksum, at);
    at += 4;
  });
  phase = FrameHeader;
}

/// The streams go in waves, which bounds the scratch for their tables.
static void decodeInWaves(Expansion &e, std::string_view name,
                          const Decoding &decoding) {
  constexpr uint32_t maxSlots = 1 << 14;
  U64 numSlots = min(decoding.numStreams, U64(maxSlots));
  auto decodeWave = [&](U64 wave) {
    U32 first(wave * numSlots);
    Workspace workspace(e, decoding, numSlots);
    auto decode = [&](Kernel &k, Bool isFirstDispatch, uint32_t numSteps) {
      U32 index = capture(first) + k.workgroupId();
      If(index >= decoding.countStreams(), [] { Return(); });
      Zstd decoder(k, decoding.getStream(index), workspace, k.workgroupId());
      decoding.run(decoder, index, isFirstDispatch, numSteps);
      return decoder.isRunning();
    };
    runDecoders(e, name, numSlots, workspace.getCarried(), decode,
                [&] { workspace.advance(first); });
  };
  e.repeat(divideCeil(decoding.numStreams, maxSlots),
           {.carry = {decoding.bytes, decoding.saved}}, decodeWave);
}

} // namespace vyre::decompress::zstd

namespace vyre::decompress {

Format getZstd() { return {"zstd", zstd::decodeInWaves, /*savedWords=*/224}; }

void expandZstd(Expansion &e) { replaceWithDecoder(e, getZstd()); }

} // namespace vyre::decompress
