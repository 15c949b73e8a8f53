//===- Base64.h - What base64's kernels share -------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECODE_BASE64_H
#define VYRE_STDLIB_DECODE_BASE64_H

#include "vyre/Blocks/Status.h"

namespace vyre::decode::base64 {

using namespace dsl;

enum Code : uint32_t { BadLength = 1, BadCharacter = 2, BadPadding = 3 };

constexpr uint32_t workgroupSize = 256;
/// A quad is the characters of one 128-bit load.
constexpr uint32_t quadSize = 16;

/// A character's class is its value above two flags. With the flags at the
/// bottom, adding classes 6 bits apart can spoil only the bits of later
/// characters.
constexpr uint32_t notDataFlag = 1;
/// The character needs a note.
constexpr uint32_t oddFlag = 2;
constexpr uint32_t spaceClass = notDataFlag;
constexpr uint32_t invalidClass = oddFlag;
constexpr uint32_t padClass = notDataFlag | oddFlag;
constexpr uint32_t valueShift = 2;

/// The class of each byte.
using Classes = std::array<uint8_t, 256>;

/// Copies a table to workgroup memory, where lookups are fastest. It ends with
/// a barrier.
inline Bytes shareTable(Kernel &k, const Classes &table) {
  static_assert(workgroupSize == Classes().size());
  auto shared = k.shared<U8>(workgroupSize, uninit);
  shared[k.localIndex()] = k.table(table)[k.localIndex()];
  k.barrier(Ordered::Workgroup);
  return shared;
}

inline U32 getByte(U32 word, uint32_t position) {
  return word >> 8 * position & 0xff;
}

/// The whole bytes in `count` characters.
inline U32 countBytes(U32 count) { return count / 4 * 3 + count % 4 * 3 / 4; }

/// Swaps between the order of base64's bits and that of memory.
inline U32 swapBytes(U32 word) {
  return (rotl(word, 8) & 0x00ff00ff) | (rotr(word, 8) & 0xff00ff00);
}

/// The words of the buffer in which kernels note what is not plain data.
enum Note : uint32_t {
  FirstPad,
  FirstInvalid,
  FirstAfterPad,
  PadCount,
  NumNotes
};

/// The slow path: notes the padding and invalid characters among the `count`
/// from `first` on.
void noteOddities(Kernel &k, Bytes text, Bytes classes, U32 first, U32 count,
                  Buffer<U32> notes);

/// The data, which is what is neither white space nor padding, in some text.
struct Extent {
  U32 count;
  /// The offset just past its last character.
  U32 end;
};

/// Decodes text in which every character counts.
void decodeDense(Program &p, const Classes &classes, const Array<U8> &text,
                 Array<U8> &bytes, Array<U32> &notes);

/// Decodes text with white space, and gives the index that `measureSparse`
/// needs.
Array<U32> decodeSparse(Program &p, const Classes &classes,
                        const Array<U8> &text, Array<U8> &bytes,
                        Array<U32> &notes);

/// The extent of the data before `offset`. The whole workgroup calls it.
Extent measureSparse(Kernel &k, const Classes &table, Bytes text,
                     Input<U32> index, U32 offset);

/// The length of the byte-order mark that the text starts with, or 0.
inline U32 measureByteOrderMark(Bytes text) {
  return select((text.loadWords<U32>(0) & 0xffffff) == 0xbfbbef, U32(3), 0);
}

} // namespace vyre::decode::base64

#endif // VYRE_STDLIB_DECODE_BASE64_H
