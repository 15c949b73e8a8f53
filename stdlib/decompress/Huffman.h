//===- Huffman.h - A canonical code in workgroup memory ---------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_HUFFMAN_H
#define VYRE_STDLIB_DECOMPRESS_HUFFMAN_H

#include "Decoder.h"

namespace vyre::decompress {

/// A symbol's entry is 16 bits that its user defines, but for the lowest four
/// bits, which get the length of its code. An entry of 0 is no code at all.
class HuffmanCode {
public:
  static constexpr uint32_t maxLength = 15;

  /// Codes of up to `tableBits` take one lookup; that is at most 12 bits.
  HuffmanCode(Kernel &k, uint32_t maxSymbols, uint32_t tableBits);

  /// The whole workgroup calls it, with each symbol's length in a range of
  /// `lengths`. It tells whether the code is complete, is empty, or if
  /// `mayBeSingle` has just one code of one bit.
  Bool build(Input<U32> lengths, Range symbols, Bool mayBeSingle,
             const std::function<U32(U32)> &getEntry);

  /// The entry for the code at the bottom of `bits`.
  U32 lookUp(U32 bits) const;
  /// The same, except that a code of more than `tableBits` gives 0.
  U32 lookUpIfShort(U32 bits) const {
    return U32(table[bits % (1 << tableBits)]);
  }

private:
  U32 search(U32 bits) const;

  Kernel &k;
  uint32_t tableBits;
  /// For each length, the number of codes that are no longer, and in the high
  /// half the first code after them, padded to the greatest length.
  Buffer<U32> bounds;
  /// `sorted` has the entries in the order of their codes.
  Buffer<U16> sorted, table;
};

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_HUFFMAN_H
