//===- Pieces.cpp - Parts of chunks, and their first states ---------------===//

#include "Pieces.h"
#include "vyre/Blocks/Status.h"

namespace vyre::match {

Pieces::Pieces(Expansion &e, const Table &table, const Text &text,
               const FindEndState &findEndState)
    : text(text), piecesPerChunk(Chunks::chooseSize(table, text) / pieceSize),
      endStates(findEndStates(e, findEndState)),
      chunks(e, table, text, findChunkEnds(e, table)) {}

Array<U32> Pieces::findEndStates(Expansion &e,
                                 const FindEndState &findEach) const {
  Array<U32> states = e.alloc<U32>(text.getCapacity() / pieceSize + 1, uninit);
  e.launchEach("match_piece_ends", states.capacity(), [&](Kernel &, U32 piece) {
    Var<U32> state = nowhere;
    If(piece < getLast(),
       [&] { state = findEach({piece * pieceSize, pieceSize}); });
    states.write()[piece] = state;
  });
  return states;
}

KnownEnds Pieces::findChunkEnds(Expansion &e, const Table &table) const {
  U64 numChunks = text.getCapacity() / U64(piecesPerChunk * pieceSize) + 1;
  KnownEnds ends = {e.alloc<U32>(numChunks, uninit), e.alloc<U32>(1)};
  e.launchEach("match_chunk_ends", numChunks, [&](Kernel &, U32 chunk) {
    U32 count = capture(piecesPerChunk);
    If(chunk >= getLast() / count, [&] {
      ends.states.write()[chunk] = nowhere;
      Return();
    });
    U32 first = chunk * count, end = first + count;
    Var<U32> next = end + 1, state = nowhere;
    While([&] { return state == nowhere && next > first + 1; },
          [&] {
            next -= 1;
            state = endStates.read()[next - 1];
          });
    If(state != nowhere, [&] {
      state = table.getState(walkBlocks(
          table, state, text, {next * pieceSize, (end - next) * pieceSize}));
    }).Else([&] { ends.isAnyMissing.write().atomicStore(0, 1); });
    ends.states.write()[chunk] = state;
  });
  return ends;
}

U32 Pieces::findStart(U32 piece) const {
  U32 count = capture(piecesPerChunk);
  U32 state = select(piece % count == 0, chunks.findStart(piece / count),
                     endStates.read()[piece - 1]);
  return select(piece <= getLast(), state, nowhere);
}

U32 Pieces::countWalked(U32 first) const {
  U32 count = capture(piecesPerChunk),
      limit = min(first - first % count + count - 1, getLast());
  Var<U32> last = first;
  While([&] { return last < limit && endStates.read()[last] == nowhere; },
        [&] { last += 1; });
  return last - first + 1;
}

} // namespace vyre::match
