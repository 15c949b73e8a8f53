//===- Zstd.h - Zstandard (RFC 8878) ----------------------------*- C++ -*-===//
//
// A block's literals are decoded first, into scratch, by an invocation for each
// of their streams. Its sequences form one chain of states, which every
// invocation follows. Each decodes one in 32, and shares in the copying.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_ZSTD_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_ZSTD_H

#include "../Frames.h"
#include "../Tokens.h"
#include "ContentHash.h"
#include "Literals.h"

namespace vyre::decompress::zstd {

constexpr uint32_t maxBlockSize = 1 << 17;

class Zstd : public FrameDecoder {
public:
  Zstd(Kernel &k, const Stream &stream);

private:
  enum Phase : uint32_t {
    FrameHeader,
    BlockHeader,
    FrameEnd,
    LiteralsHeader,
    CodeHeader,
    CodeWeights,
    Literals,
    SequencesHeader,
    Table,
    FirstStates,
    Sequences,
    LastLiterals,
    BlockEnd
  };
  /// The rest of a frame's flags are those of its descriptor.
  enum Flag : uint32_t {
    HasChecksum = 4,
    Reserved = 8,
    IsSingleSegment = 32,
    HasContentSize = IsSingleSegment | 0xc0,
    IsLastBlock = 1 << 8,
    HasFourStreams = 1 << 9,
    /// `at` is an offset in the dictionary, whose tables are being read.
    IsInDictionary = 1 << 10
  };
  /// Where literals come from. A byte that repeats is above these bits.
  enum Source : uint32_t { FromInput, FromScratch, Repeated, SourceMask = 3 };
  /// The bits of `getBuilt`, which are those of alphabets and one more.
  static constexpr uint32_t literalCodeBit = 1 << NumAlphabets,
                            sequenceBits = (1 << Weights) - 1;
  static constexpr uint32_t maxStreams = 4, numRecent = 3;

  // Zstd.cpp
  void start() override { at = input.start; }
  void resume() override;
  void step() override;
  std::vector<emit::Body> getPhases() override;
  Bool isBetweenBlocks() const override { return phase <= FrameEnd; }
  /// The byte more shows whether the frame has outgrown its dictionary.
  U32 getWindowSize() const override { return windowSize + 1; }
  void readFrameHeader();
  void openDictionary(U32 id);
  void closeDictionary();
  void readBlockHeader();
  void endBlock();
  void endFrame();

  // Sections.cpp
  void readLiteralsHeader();
  void readCodeHeader();
  void readCodeWeights();
  void readLiterals();
  void readSequencesHeader();
  void readTable();

  // Sequences.cpp
  void readFirstStates();
  Bool isWithinReach(U32 distance, U32 offset) const;
  Bits stageBits();
  U32 resolveDistances(U32 count);
  void readSequences();
  void copySequences();
  void copyLastLiterals();

  Bool has(Flag flag) const { return (flags & flag) != 0; }
  void set(Flag flag, Bool value) {
    flags = (flags & ~flag) | U32(value) * uint32_t(flag);
  }
  /// The tables that are in `tableMemory`. To spare a register, these bits are
  /// the high half of `flags`.
  U32 getBuilt() const { return flags >> 16; }
  void setBuilt(U32 built) { flags = (flags & 0xffff) | built << 16; }
  /// A range of the input.
  Bits getBits(Range range) const;
  /// From `at` to `end`, in the input or the dictionary.
  Bits getDescription(U32 end) const;
  void refuseIf(Bool condition);
  /// Fails unless the block can give `count` more bytes.
  void needRoom(U32 count);

  Buffer<U8> literals;
  U32 literalsStart;
  std::optional<Bytes> dictionary;

  Var<U32> &flags = registers.add(), &windowSize = registers.add();
  /// The offset of the current block's header, which is where damage is said to
  /// be.
  Var<U32> &header = registers.add();

  Var<U32> &source = registers.add(), &nextLiteral = registers.add(),
           &numLiterals = registers.add();
  /// These two serve each section in turn. For literals they are the section's
  /// end and how many each stream has given; for tables, their modes and the
  /// current alphabet; for sequences, the position in their bits.
  Var<U32> &section = registers.add(), &progress = registers.add();
  Var<U32> &numSequences = registers.add();

  /// A GPU has few scalar registers, so the next three are in workgroup memory,
  /// which one invocation writes. These are the latest distances.
  Buffer<U32> recent = registers.addArray(numRecent);
  /// Ten bits for each alphabet of a sequence.
  Buffer<U32> states = registers.addArray(1);
  /// The offset of the dictionary's content.
  Buffer<U32> dictionaryStart = registers.addArray(1);

  /// Each stream of literals' position in its bits.
  Buffer<U32> positions = registers.addArray(maxStreams);
  Buffer<U32> scratch = k.shared<U32>(LiteralCode::scratchWords, uninit);
  /// Workgroup memory limits how many streams a GPU decodes at once, so the
  /// literals' table and the sequences' take turns in this.
  Buffer<U32> tableMemory = k.shared<U32>(FseTables::numStates, uninit);
  FseTables tables{k, registers, tableMemory};
  LiteralCode literalCode{k, registers, tableMemory};
  ContentHash hash{k, registers};
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_ZSTD_H
