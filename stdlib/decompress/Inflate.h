//===- Inflate.h - DEFLATE (RFC 1951) ---------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_INFLATE_H
#define VYRE_STDLIB_DECOMPRESS_INFLATE_H

#include "BitReader.h"
#include "Huffman.h"
#include "Tokens.h"

namespace vyre::decompress {

constexpr uint32_t endOfBlock = 256, maxLiterals = 286, maxDistances = 30;
/// The farthest that a match reaches back.
constexpr uint32_t deflateWindow = 1 << 15;
/// The order in which a block's header has the code for its codes' lengths.
constexpr std::array<uint8_t, 19> orderOfLengths = {
    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

/// Decodes a bare stream. A container adds phases around it.
class Inflater : public Decoder {
public:
  using Decoder::Decoder;
  enum Phase : uint32_t { BlockHeader, Symbols, AfterLastBlock, NumPhases };

protected:
  void start() override { bits.seek(input.start); }
  void resume() override;
  void step() override;

  /// The bodies of `AfterLastBlock` and of any later phases.
  virtual std::vector<emit::Body> getOuterPhases();
  /// Whether a container's header that comes next is the stream's first.
  virtual Bool isFirstMember() const { return bits.getOffset() == input.start; }
  /// Ends with success, unless the input goes on.
  void finish();

  BitReader bits{registers, data};
  /// Where the current block starts. Its tables are rebuilt from there.
  Var<U32> &headerOffset = registers.add(), &headerBit = registers.add();
  /// Where to resume once the tables are rebuilt. The offset is stored plus 1,
  /// so that 0 means that there is nothing to resume.
  Var<U32> &resumeOffset = registers.add(), &resumeBit = registers.add();

private:
  static constexpr uint32_t numLengths = 288 + 32;

  void readBlockHeader();
  void readStoredBlock();
  void readCodeLengths(Var<U32> &numLiterals, Var<U32> &numDistances);
  Token peekToken(U32 ahead) const;
  void measureRow(const TakeSize &take) const;
  void readSymbols();
  void endBlock();

  /// Workgroup memory limits how many streams a GPU decodes at once. So the
  /// tables are small, and once they are built, `lengths` is free for tokens.
  Buffer<U32> lengths = k.shared<U32>(numLengths, uninit);
  HuffmanCode literals{k, 288, 9}, distances{k, 32, 6};
};

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_INFLATE_H
