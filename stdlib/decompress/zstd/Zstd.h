//===- Zstd.h - Zstandard (RFC 8878) ----------------------------*- C++ -*-===//
//
// The decoder reads frames and the headers of blocks, copies blocks that are
// not compressed, and verifies checksums. Blocks.h has the rest.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_ZSTD_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_ZSTD_H

#include "../Frames.h"
#include "Blocks.h"
#include "ContentHash.h"
#include "Literals.h"

namespace vyre::decompress::zstd {

class Zstd : public FrameDecoder {
public:
  Zstd(Kernel &k, const Stream &stream, Workspace &workspace, U32 slot);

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
    Handover,
    Waiting,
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
  /// The bits of `getBuilt`, which are those of alphabets and one more.
  static constexpr uint32_t literalCodeBit = 1 << NumAlphabets,
                            weightsBit = 1 << Weights,
                            sequenceBits = weightsBit - 1;
  static constexpr uint32_t numRecent = 3;

  // Zstd.cpp
  void start() override { at = input.start; }
  void resume() override;
  void step() override;
  Bool isWaiting() const override { return phase == Waiting; }
  std::vector<emit::Body> getPhases() override;
  Bool isBetweenBlocks() const override { return phase <= FrameEnd; }
  /// The byte more shows whether the frame has outgrown its dictionary.
  U32 getWindowSize() const override { return windowSize + 1; }
  /// `which` is the number of a bit of `getBuilt`.
  void buildTable(U32 which);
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
  void skipLiterals();
  void readSequencesHeader();
  void readTable();
  void handOver();
  void takeBack();

  Bool has(Flag flag) const { return (flags & flag) != 0; }
  void set(Flag flag, Bool value) {
    flags = (flags & ~flag) | U32(value) * uint32_t(flag);
  }
  /// The tables that match their descriptions. To spare a register, these bits
  /// are the high half of `flags`.
  U32 getBuilt() const { return flags >> 16; }
  void setBuilt(U32 built) { flags = (flags & 0xffff) | built << 16; }
  /// From `at` to `end`, in the input or the dictionary.
  Bits getDescription(U32 end) const;
  void refuseIf(Bool condition);
  /// Fails unless the block can give `count` more bytes.
  void needRoom(U32 count);

  Workspace &workspace;
  U32 slot;
  std::optional<Bytes> dictionary;

  Var<U32> &flags = registers.add(), &windowSize = registers.add();
  /// The offset of the current block's header, which is where damage is said to
  /// be.
  Var<U32> &header = registers.add();

  Var<U32> &source = registers.add(), &literalsStart = registers.add(),
           &literalsEnd = registers.add(), &numLiterals = registers.add();
  /// A block that only repeats a byte has no literals.
  Var<U32> &repeatedByte = numLiterals;
  /// These two serve each section in turn. For literals they are the section's
  /// end and that of the weights; for tables, their modes and the current
  /// alphabet.
  Var<U32> &section = registers.add(), &progress = registers.add();
  Var<U32> &numSequences = registers.add();

  /// A GPU has few scalar registers, so the next two are in workgroup memory,
  /// which one invocation writes. These are the latest distances.
  Buffer<U32> recent = registers.addArray(numRecent);
  /// The offset of the dictionary's content.
  Buffer<U32> dictionaryStart = registers.addArray(1);

  Buffer<U32> scratch = k.shared<U32>(LiteralCode::scratchWords, uninit);
  FseTables tables{k, registers};
  LiteralCode literalCode{k, registers};
  ContentHash hash{k, registers};
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_ZSTD_H
