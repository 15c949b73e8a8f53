//===- Pieces.h - Parts of chunks, and their first states -------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_PIECES_H
#define VYRE_STDLIB_MATCH_PIECES_H

#include "Chunks.h"

namespace vyre::match {

/// A text's chunks, cut further, since those of a large automaton are too few
/// to fill a GPU. The state after a piece seldom depends on more than its last
/// bytes. An invocation starts after each piece where it does not, and goes on
/// through the pieces where it does. Only a chunk that has no piece of the
/// first kind is run from every state.
class Pieces {
public:
  /// The state after a whole piece, or `nowhere` if its bytes do not settle
  /// that.
  using FindEndState = std::function<U32(const Range &piece)>;

  Pieces(Expansion &e, const Table &table, const Text &text,
         const FindEndState &findEndState);

  U64 getCapacity() const { return endStates.capacity(); }

  /// The rest is for the body of a `launch`. The last piece is not full.
  U32 getLast() const { return text.getLength() / pieceSize; }
  /// The state before `piece`, or `nowhere` if no walk starts there.
  U32 findStart(U32 piece) const;
  /// The number of pieces in the walk that starts at `first`.
  U32 countWalked(U32 first) const;

private:
  Array<U32> findEndStates(Expansion &e, const FindEndState &findEach) const;
  KnownEnds findChunkEnds(Expansion &e, const Table &table) const;

  Text text;
  U32 piecesPerChunk;
  Array<U32> endStates;
  Chunks chunks;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_PIECES_H
