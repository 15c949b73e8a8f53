//===- BitReader.h - Bits of a stream, lowest first -------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_BITREADER_H
#define VYRE_STDLIB_DECOMPRESS_BITREADER_H

#include "Decoder.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::decompress {

/// It reads on past the end of a stream, so its user checks `getOffset`.
class BitReader {
public:
  BitReader(Registers &registers, Bytes data)
      : data(data), word(registers.add()), bit(registers.add()),
        low(registers.add()), high(registers.add()) {}

  /// The offsets of the byte that has the next bit, and of the first byte from
  /// which no bit has been read.
  U32 getOffset() const { return word + bit / 8; }
  U32 getNextByte() const { return word + (bit + 7) / 8; }
  U32 getBitInByte() const { return bit % 8; }

  void seek(U32 offset, U32 bitInByte = 0) {
    word = offset & ~3U;
    bit = offset % 4 * 8 + bitInByte;
    low = data.loadWords<U32>(word & ~3U);
    high = data.loadWords<U32>((word & ~3U) + 4);
  }

  /// The next 32 bits.
  U32 peek() const { return shiftAcross(low, high, bit); }

  /// The 64 bits that start `ahead` bits on, as a low and a high word.
  std::pair<U32, U32> peekAhead(U32 ahead) const {
    U32 first = bit + ahead;
    auto load = [&](uint32_t i) {
      return data.loadWords<U32>((word & ~3U) + 4 * (first / 32 + i));
    };
    U32 middle = load(1);
    return {shiftAcross(load(0), middle, first),
            shiftAcross(middle, load(2), first)};
  }

  void skipMany(U32 count) {
    seek(word + (bit + count) / 8, (bit + count) % 8);
  }

  /// `count` is at most 32.
  void skip(U32 count) {
    bit += count;
    If(bit >= 32, [&] {
      bit -= 32;
      word += 4;
      low = high;
      high = data.loadWords<U32>((word & ~3U) + 4);
    });
  }

  /// `count` is below 32.
  U32 read(U32 count) {
    U32 bits = peek() & ((U32(1) << count) - 1);
    skip(count);
    return bits;
  }

private:
  Bytes data;
  /// `low` and `high` are the words at `word`.
  Var<U32> &word, &bit, &low, &high;
};

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_BITREADER_H
