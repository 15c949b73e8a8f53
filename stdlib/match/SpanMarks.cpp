//===- SpanMarks.cpp - Running the backward automaton ---------------------===//
//
// A chunk is too long for a large automaton to fill a GPU, so it is cut into
// pieces. Most automata have bytes, such as a line feed, after which the
// earlier state soon has no effect. A piece with such a reset near its end has
// a known last state, so an invocation can start after it. One that starts goes
// on through the pieces at which none does. Only a chunk with no reset at all
// is run from every state.
//
//===----------------------------------------------------------------------===//

#include "SpanMarks.h"
#include "Chunks.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

namespace vyre::match {

constexpr uint32_t pieceSize = 1024, longestLookBack = 512;

/// The state after a piece, if it has a reset near its end, or else `nowhere`.
static U32 findEndState(const SpanTable &table, Bytes text, Range piece) {
  Var<U32> back = divideCeil(table.getResetDelay(), blockSize) * blockSize,
           state = nowhere;
  Var<Bool> hasReset = false;
  While(
      [&] {
        return !hasReset.get() && back < min(piece.length, longestLookBack);
      },
      [&] {
        back += blockSize;
        visitBlocks(text, {piece.getEnd() - back, blockSize},
                    [&](const U32x4 &quad) {
                      for (uint32_t i = 0; i < quadSize; ++i)
                        hasReset |= table.isReset(getByte(quad[i / 4], i % 4));
                      return Mark();
                    });
      });
  If(hasReset, [&] {
    state = table.backward.getState(
        walkBlocks(table.backward, 0, text, {piece.getEnd() - back, back}));
  });
  return state;
}

static void markBlocks(const Table &backward, U32 first, Bytes text,
                       Range blocks, Buffer<U32> marks) {
  Var<U32> step = first;
  auto markQuad = [&](const U32x4 &quad) {
    U32 word = backward.getState(step) << 16;
    for (uint32_t i = 0; i < quadSize; ++i) {
      word |= U32(backward.accepts(step)) << i;
      step =
          backward.follow(step, backward.classify(getByte(quad[i / 4], i % 4)));
    }
    return Mark{word};
  };
  visitBlocks(text, blocks, markQuad, marks);
}

Array<U32> markQuads(Expansion &e, const SpanTable &table,
                     const Array<U8> &text) {
  const Table &backward = table.backward;
  U32 chunkSize = Chunks::chooseSize(backward),
      piecesPerChunk = divideCeil(chunkSize, pieceSize);
  U64 numChunks = text.capacity() / U64(chunkSize) + 1;
  // The text is taken in whole blocks, which go past its end.
  auto getBlocks = [&](U32 chunk, U32 firstPiece, U32 numPieces) {
    U32 length = (text.read().length() & -blockSize) + blockSize;
    return Range{0, length}
        .slice(chunk * capture(chunkSize), capture(chunkSize))
        .slice(firstPiece * pieceSize, numPieces * pieceSize);
  };
  Array<U32> endStates = e.alloc<U32>(numChunks * U64(piecesPerChunk), uninit);
  e.launchEach("spans_resets", endStates.capacity(), [&](Kernel &, U32 i) {
    U32 count = capture(piecesPerChunk);
    endStates.write()[i] =
        findEndState(table, text.read(), getBlocks(i / count, i % count, 1));
  });

  Array<U32> chunkEnds = e.alloc<U32>(numChunks, uninit);
  e.launchEach("spans_ends", numChunks, [&](Kernel &, U32 chunk) {
    If(chunk >= text.read().length() / capture(chunkSize), [&] {
      chunkEnds.write()[chunk] = nowhere;
      Return();
    });
    U32 count = capture(piecesPerChunk);
    Var<U32> next = count + 1, state = nowhere;
    While([&] { return state == nowhere && next > 1; },
          [&] {
            next -= 1;
            state = endStates.read()[chunk * count + next - 1];
          });
    If(state != nowhere, [&] {
      state = backward.getState(walkBlocks(backward, state, text.read(),
                                           getBlocks(chunk, next, count)));
    });
    chunkEnds.write()[chunk] = state;
  });

  Chunks chunks(e, backward, text, chunkEnds);
  Array<U32> marks = e.alloc<U32>(
      (text.capacity() / blockSize + 1) * (blockSize / quadSize), uninit);
  e.launchEach("spans_mark", endStates.capacity(), [&](Kernel &, U32 i) {
    U32 count = capture(piecesPerChunk), chunk = i / count, first = i % count;
    U32 state =
        select(first == 0, chunks.findStart(chunk), endStates.read()[i - 1]);
    If(chunk > chunks.getLast() || state == nowhere, [] { Return(); });
    Var<U32> numPieces = 1;
    While(
        [&] {
          return first + numPieces < count &&
                 endStates.read()[i + numPieces - 1] == nowhere;
        },
        [&] { numPieces += 1; });
    markBlocks(backward, table.getStep(state), text.read(),
               getBlocks(chunk, first, numPieces), marks.write());
  });
  return marks;
}

} // namespace vyre::match
