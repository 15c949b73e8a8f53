//===- SpanMarks.cpp - Running the backward automaton ---------------------===//
//
// A chunk is too long for a large automaton to fill a GPU, so it is cut into
// pieces. The state after a piece seldom depends on more than its last bytes:
// runs over those from the finder's two bounds meet. An invocation starts after
// each piece where they do, and goes on through the pieces where they do not.
// Only a chunk in which they never meet is run from every state.
//
//===----------------------------------------------------------------------===//

#include "SpanMarks.h"
#include "Chunks.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

namespace vyre::match {

constexpr uint32_t longestLookBack = 512;

Text reverseText(Program &p, const Array<U8> &text) {
  Text reversed = {
      text,
      p.alloc<U8>(divideCeil(text.capacity(), Text::bandSize) * Text::bandSize,
                  uninit)};
  Array<U8> &bytes = *reversed.interleaved;
  p.launchEach(
      "spans_reverse", bytes.capacity() / quadSize, [&](Kernel &, U32 quad) {
        // Walks take whole blocks, and go past the end.
        If(quad / (blockSize / quadSize) > text.read().length() / blockSize,
           [] { Return(); });
        // Before the text's start, offsets wrap to where there are only zeros.
        U32 end = text.read().length() - quad * quadSize;
        std::vector<U32> words;
        for (uint32_t i = 0; i <= 4; ++i)
          words.push_back(text.read().loadWords<U32>((end & ~3U) - 4 * i));
        bytes.write().storeWords(
            reversed.locate(quad * quadSize), U32x4::generate([&](unsigned i) {
              return swapBytes(shiftAcross(words[i + 1], words[i], 8 * end));
            }));
      });
  return reversed;
}

/// The state after a piece, or `nowhere` if its last bytes do not settle that.
static U32 findEndState(const SpanTable &table, const Text &text, Range piece) {
  const Table &backward = table.backward;
  Var<U32> back = blockSize, state = nowhere;
  While(
      [&] {
        return state == nowhere && back <= min(piece.length, longestLookBack);
      },
      [&] {
        Var<U32> lower = table.getLowerBound(), upper = table.getUpperBound();
        visitBlocks(
            text, {piece.getEnd() - back, back}, [&](const U32x4 &quad) {
              for (uint32_t i = 0; i < quadSize; ++i) {
                U32 column = backward.classify(getByte(quad[i / 4], i % 4));
                lower = backward.follow(lower, column);
                upper = backward.follow(upper, column);
              }
              return Mark();
            });
        state = select(lower.get() == upper, backward.getState(lower), nowhere);
        back *= 2;
      });
  return state;
}

/// Gives whether a match may start in the blocks.
static Bool markBlocks(const Table &backward, Var<U32> &step, const Text &text,
                       Range blocks, Buffer<U16> marks) {
  Var<U32> all;
  auto markQuad = [&](const U32x4 &quad) {
    U32 state = backward.getState(step), steps = 0;
    for (uint32_t i = 0; i < quadSize; ++i) {
      steps |= step;
      step =
          backward.follow(step, backward.classify(getByte(quad[i / 4], i % 4)));
    }
    all |= steps;
    return Mark{state | (steps & ~backward.stateMask)};
  };
  visitBlocks<U16>(text, blocks, markQuad, marks);
  return backward.accepts(all);
}

SpanMarks markStarts(Expansion &e, const SpanTable &table, const Text &text) {
  const Table &backward = table.backward;
  U32 chunkSize = Chunks::chooseSize(backward, text),
      piecesPerChunk = chunkSize / pieceSize;
  U64 numChunks = text.getCapacity() / U64(chunkSize) + 1,
      numPieces = text.getCapacity() / pieceSize + 1;
  // The text is taken in whole blocks, which go past its end.
  auto getBlocks = [&](U32 firstPiece, U32 count) {
    return Range{0, (text.getLength() & -blockSize) + blockSize}.slice(
        firstPiece * pieceSize, count * pieceSize);
  };
  auto getLastPiece = [&] { return text.getLength() / pieceSize; };
  Array<U32> endStates = e.alloc<U32>(numPieces, uninit);
  e.launchEach("spans_bounds", numPieces, [&](Kernel &, U32 piece) {
    endStates.write()[piece] = findEndState(table, text, getBlocks(piece, 1));
  });

  KnownEnds ends = {e.alloc<U32>(numChunks, uninit), e.alloc<U32>(1)};
  e.launchEach("spans_ends", numChunks, [&](Kernel &, U32 chunk) {
    If(chunk >= text.getLength() / capture(chunkSize), [&] {
      ends.states.write()[chunk] = nowhere;
      Return();
    });
    U32 first = chunk * capture(piecesPerChunk),
        end = first + capture(piecesPerChunk);
    Var<U32> next = end + 1, state = nowhere;
    While([&] { return state == nowhere && next > first + 1; },
          [&] {
            next -= 1;
            state = endStates.read()[next - 1];
          });
    If(state != nowhere, [&] {
      state = backward.getState(
          walkBlocks(backward, state, text, getBlocks(next, end - next)));
    }).Else([&] { ends.isAnyMissing.write().atomicStore(0, 1); });
    ends.states.write()[chunk] = state;
  });

  Chunks chunks(e, backward, text, ends);
  SpanMarks marks = {e.alloc<U16>((text.getCapacity() / Text::bandSize + 1) *
                                      (Text::bandSize / quadSize),
                                  uninit),
                     e.alloc<U32>(numPieces, uninit)};
  e.launchEach("spans_mark", numPieces, [&](Kernel &, U32 first) {
    If(first > getLastPiece(), [] { Return(); });
    U32 count = capture(piecesPerChunk);
    U32 state = select(first % count == 0, chunks.findStart(first / count),
                       endStates.read()[first - 1]);
    If(state == nowhere, [] { Return(); });
    Var<U32> step = table.getStep(state);
    For(first, min(first - first % count + count, getLastPiece() + 1),
        [&](U32 piece) {
          marks.pieces.write()[piece] = U32(markBlocks(
              backward, step, text, getBlocks(piece, 1), marks.quads.write()));
          If(endStates.read()[piece] != nowhere, [] { Break(); });
        });
  });
  return marks;
}

} // namespace vyre::match
