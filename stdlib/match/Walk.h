//===- Walk.h - Running an automaton over blocks of a text ------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_WALK_H
#define VYRE_STDLIB_MATCH_WALK_H

#include "Table.h"

namespace vyre::match {

/// The bytes that an invocation loads at once. Neighbouring invocations read
/// far apart, so a smaller load would waste most of each memory transaction.
constexpr uint32_t blockSize = 64;

/// The least that an invocation walks.
constexpr uint32_t pieceSize = 1024;

/// A text, which may be stored in a form that is faster to walk.
struct Text {
  /// In that form, the pieces of each band take turns to give a block, so
  /// invocations that walk them read neighbouring blocks.
  static constexpr uint32_t piecesPerBand = 32,
                            bandSize = piecesPerBand * pieceSize;

  U64 getCapacity() const { return bytes.capacity(); }

  /// The rest is for the body of a `launch`.
  U32 getLength() const { return bytes.read().length(); }
  /// Where the byte at `offset` is stored.
  U32 locate(U32 offset) const;
  Bytes read() const { return interleaved.value_or(bytes).read(); }

  Array<U8> bytes;
  /// If it is set, `bytes` gives only the length.
  std::optional<Array<U8>> interleaved = std::nullopt;
};

/// A quad's matches in one word: a bit for each byte whose step accepts, and
/// the first such step.
struct Mark {
  U32 getBits() const { return word & UINT16_MAX; }
  U32 getFirstStep() const { return word >> 16; }
  void noteIf(Bool accepts, U32 step, U32 position) {
    U32 withStep = select(word == 0, step << 16, word);
    word = select(accepts, withStep | U32(1) << position, word);
  }

  U32 word = 0;
};

/// Visits the quads of `range`, which is whole blocks, in order. If there are
/// `marks`, it stores those that `visit` gives, in the quads' stored order.
/// `Word` is U32, or U16 for marks that have no more bits.
template <typename Word = U32>
void visitBlocks(const Text &text, const Range &range,
                 const std::function<Mark(const U32x4 &quad)> &visit,
                 std::optional<Buffer<Word>> marks = std::nullopt);

/// Gives the step after such a range.
U32 walkBlocks(const Table &table, U32 step, const Text &text,
               const Range &range,
               std::optional<Buffer<U32>> marks = std::nullopt);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_WALK_H
