//===- Bits.h - Zstandard's streams of bits ---------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_BITS_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_BITS_H

#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::decompress::zstd {

using namespace dsl;

/// Gives the word at an offset that is a multiple of 4.
using LoadWord = std::function<U32(U32)>;

inline U32 findTopBit(U32 x) { return 31 - leadingZeros(x); }

/// A range of bytes, as bits from the lowest up. Reads may go past either end,
/// so a user checks its position afterwards.
struct Bits {
  static Bits of(Bytes bytes, Range range) {
    return {[bytes](U32 offset) { return bytes.loadWords<U32>(offset & ~3U); },
            range};
  }

  /// The offset of the word that has a position, which may be negative.
  U32 locateWord(U32 position) const {
    return (range.start & ~3U) +
           U32(I32(range.start % 4 * 8 + position) >> 5) * 4;
  }
  /// The 32 bits from `position` on.
  U32 peek(U32 position) const {
    U32 offset = locateWord(position);
    return shiftAcross(load(offset), load(offset + 4),
                       range.start % 4 * 8 + position);
  }
  /// `count` is below 32.
  U32 peek(U32 position, U32 count) const {
    return peek(position) & ((U32(1) << count) - 1);
  }
  /// The words of bits that end at `position`, from the highest down.
  template <size_t count>
  std::array<U32, count> peekBelow(U32 position) const {
    std::array<U32, count + 1> loaded;
    for (uint32_t i = 0; i <= count; ++i)
      loaded[i] = load(locateWord(position) - 4 * i);
    std::array<U32, count> words;
    for (uint32_t i = 0; i < count; ++i)
      words[i] =
          shiftAcross(loaded[i + 1], loaded[i], range.start % 4 * 8 + position);
    return words;
  }

  /// Most streams are read backwards, from below the top set bit of their last
  /// byte. If there is none, this is far below 0.
  U32 findEnd() const {
    constexpr uint32_t invalid = 0xc0000000;
    U32 last = 8 * (range.length - 1), byte = peek(last, 8);
    return select(range.length == 0 || byte == 0, invalid,
                  last + findTopBit(byte));
  }
  U32 readBack(Var<U32> &position, U32 count) const {
    position -= count;
    return peek(position, count);
  }

  LoadWord load;
  Range range;
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_BITS_H
