//===- Literals.h - The Huffman code of a block's literals ------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_LITERALS_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_LITERALS_H

#include "Fse.h"

namespace vyre::decompress::zstd {

/// A symbol of weight w has 2^(w - 1) entries of the table. The whole workgroup
/// calls each function, with a barrier between them.
class LiteralCode {
public:
  static constexpr uint32_t numBytes = 256, scratchWords = numBytes + 16;
  /// The table is indexed by the next `maxCodeLength` bits, and an entry has a
  /// symbol and above it the length of its code. The long codes come first.
  /// After those only every eighth entry is kept, so that the tables of many
  /// streams fit in a cache.
  static constexpr uint32_t maxCodeLength = 11, sparseShift = 3,
                            numEntries = 1280;

  LiteralCode(Kernel &k, Registers &registers);

  void forget() { shape = 0; }
  Bool exists() const { return shape != 0; }

  /// Reads `numPlain` weights of four bits or, if that is 0, a stream of them
  /// in the code that `tables` has. Gives whether they make a code.
  Bool readWeights(const Bits &bits, U32 numPlain, const FseTables &tables);
  /// Fills the entries of `table` from `first` on.
  void build(Buffer<U32> scratch, Buffer<U16> table, U32 first);
  /// Once the table is built, the entries of its long codes.
  U32 countDense() const { return shape >> 16; }
  static U32 locate(U32 index, U32 numDense) {
    return min(index, numDense + ((index - numDense) >> sparseShift));
  }

private:
  U32 getLongest() const { return shape >> 12 & 15; }
  U32 countSymbols() const { return shape & 0xfff; }

  Kernel &k;
  /// From the bottom up: the symbols, the longest code's bits, `countDense`.
  Var<U32> &shape;
  /// Eight to a word.
  Buffer<U32> weights;
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_LITERALS_H
