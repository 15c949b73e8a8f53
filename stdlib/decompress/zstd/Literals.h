//===- Literals.h - The Huffman code of a block's literals ------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_LITERALS_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_LITERALS_H

#include "Fse.h"

namespace vyre::decompress::zstd {

/// A symbol of weight w has 2^(w - 1) entries of the table. Only the weights
/// outlive a dispatch. The whole workgroup calls each function but `decode`,
/// with a barrier between them.
class LiteralCode {
public:
  static constexpr uint32_t numBytes = 256, scratchWords = numBytes + 16;

  /// `table` is workgroup memory, of at least 1,024 words.
  LiteralCode(Kernel &k, Registers &registers, Buffer<U32> table);

  void forget() { shape = 0; }
  Bool exists() const { return shape != 0; }

  /// Reads `numPlain` weights of four bits or, if that is 0, a stream of them
  /// in the code that `tables` has. Gives whether they make a code.
  Bool readWeights(const Bits &bits, U32 numPlain, const FseTables &tables);
  void build(Buffer<U32> scratch);

  /// Reads a stream backwards from `position`, to fill a range of `bytes`.
  void decode(const Bits &bits, Var<U32> &position, Buffer<U8> bytes,
              Range range) const;

private:
  U32 countSymbols() const { return shape & 0xffff; }
  U32 getLongest() const { return shape >> 16; }

  Kernel &k;
  /// The number of symbols, and above that the bits of the longest code.
  Var<U32> &shape;
  /// Eight to a word.
  Buffer<U32> weights;
  /// Each half of a word has a symbol, and above it the length of its code.
  Buffer<U32> table;
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_LITERALS_H
