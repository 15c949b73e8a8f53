//===- Decode.h - What the decoders' kernels share --------------*- C++ -*-===//

#ifndef VYRE_STDLIB_CODEC_DECODE_H
#define VYRE_STDLIB_CODEC_DECODE_H

#include "Alphabet.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

namespace vyre::codec {

enum Code : uint32_t { BadLength = 1, BadCharacter = 2, BadPadding = 3 };

constexpr uint32_t workgroupSize = 256;
/// The grid of the kernels that have nothing to do on ordinary text: enough
/// workgroups to fill a device, and few enough to cost nothing when idle.
constexpr uint32_t maxSearchers = 512;

/// A character's class is a byte, with the digit's value in its top bits and
/// two flags in its lowest. The decoders add up classes shifted one digit
/// apart, without masking, so a flag can corrupt only the bits of later
/// characters.
constexpr uint32_t notDataFlag = 1;
/// The character is padding or is invalid, so its offset must be noted.
constexpr uint32_t oddFlag = 2;
constexpr uint32_t spaceClass = notDataFlag;
constexpr uint32_t invalidClass = oddFlag;
constexpr uint32_t padClass = notDataFlag | oddFlag;

struct Table {
  uint32_t getValueShift() const { return 8 - alphabet.bits; }

  const Alphabet &alphabet;
  /// The class of each byte.
  std::array<uint8_t, 256> classes;
};

/// The words of the buffer in which kernels note what is not plain data.
enum Note : uint32_t {
  FirstPad,
  FirstInvalid,
  FirstAfterPad,
  PadCount,
  JoinedLength,
  /// One word for each status code: the first offset with that fault, in a text
  /// that is several padded texts joined.
  JoinedFaults,
  NumNotes = JoinedFaults + 1 + uint32_t(OutputFull)
};

/// The slow path: notes the padding and invalid characters among the `count`
/// from `first` on.
void noteOddities(Kernel &k, Bytes text, Bytes classes, U32 first, U32 count,
                  Buffer<U32> notes);

/// Notes the first data that follows padding. In most texts the padding is at
/// the very end, so this reads almost nothing.
void findDataAfterPad(Kernel &k, const Table &table, Bytes text,
                      Buffer<U32> notes);

/// Measures the data in some text: its characters other than white space and
/// padding.
struct Extent {
  U32 count;
  /// The offset just past its last character.
  U32 end;
};

/// Decodes text in which every character counts.
void decodeDense(Program &p, const Table &table, const Array<U8> &text,
                 Array<U8> &bytes, Array<U32> &notes);

/// Decodes text with white space, and gives the index that `measureSparse`
/// needs.
Array<U32> decodeSparse(Program &p, const Table &table, const Array<U8> &text,
                        Array<U8> &bytes, Array<U32> &notes);

/// The extent of the data before `offset`. The whole workgroup calls it.
Extent measureSparse(Kernel &k, const Table &table, Bytes text,
                     Input<U32> index, U32 offset);

/// Does `findDataAfterPad`, and decodes the text anew if there is such data.
void decodeJoined(Program &p, const Table &table, bool skipsSpace,
                  const Array<U8> &text, U32 capacity, Array<U8> &bytes,
                  Array<U32> &notes);
/// The status of a text that `decodeJoined` has decoded.
Status judgeJoined(Input<U32> notes);

/// The length of the byte-order mark that the text starts with, or 0.
inline U32 measureByteOrderMark(Bytes text) {
  return select((text.loadWords<U32>(0) & 0xffffff) == 0xbfbbef, U32(3), 0);
}

} // namespace vyre::codec

#endif // VYRE_STDLIB_CODEC_DECODE_H
