//===- SpanMarks.cpp - Running the backward automaton ---------------------===//
//
// The state after a piece is known once runs over its last bytes from the
// finder's two bounds meet.
//
//===----------------------------------------------------------------------===//

#include "SpanMarks.h"
#include "Pieces.h"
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
  While([&] { return state == nowhere && back <= longestLookBack; },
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
          state =
              select(lower.get() == upper, backward.getState(lower), nowhere);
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
  Pieces pieces(e, backward, text, [&](const Range &piece) {
    return findEndState(table, text, piece);
  });
  SpanMarks marks = {e.alloc<U16>((text.getCapacity() / Text::bandSize + 1) *
                                      (Text::bandSize / quadSize),
                                  uninit),
                     e.alloc<U32>(pieces.getCapacity(), uninit)};
  e.launchEach("spans_mark", pieces.getCapacity(), [&](Kernel &, U32 first) {
    U32 state = pieces.findStart(first);
    If(state == nowhere, [] { Return(); });
    Var<U32> step = table.getStep(state);
    // The text is taken in whole blocks, which go past its end.
    Range blocks = {0, (text.getLength() & -blockSize) + blockSize};
    For(first, first + pieces.countWalked(first), [&](U32 piece) {
      marks.pieces.write()[piece] = U32(markBlocks(
          backward, step, text, blocks.slice(piece * pieceSize, pieceSize),
          marks.quads.write()));
    });
  });
  return marks;
}

} // namespace vyre::match
