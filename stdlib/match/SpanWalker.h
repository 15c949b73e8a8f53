//===- SpanWalker.h - Following matches forwards ----------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_SPANWALKER_H
#define VYRE_STDLIB_MATCH_SPANWALKER_H

#include "SpanMarks.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::match {

/// What a walk tells its caller. A decoy's matches are left out.
struct Visitor {
  std::function<void(U32 offset)> start = [](U32) {};
  std::function<void(U32 offset, U32 id)> end = [](U32, U32) {};
};

/// What a walk over a piece gives.
struct Crossing {
  /// The node that reads the piece's last byte, if a match does.
  U32 exit;
  /// The matches that start in the piece.
  U32 count;
  VYRE_FIELDS(Crossing, exit, count)
};

/// Here pieces count forwards. All but the constructor is for the body of a
/// `launch`.
class SpanWalker {
public:
  SpanWalker(Expansion &e, const SpanTable &table, const Text &reversed)
      : table(table), text(reversed), marks(markStarts(e, table, reversed)) {}

  U32 getLastPiece() const { return text.getLength() / pieceSize; }
  /// It is false for a piece after the last.
  Bool mayHaveStart(U32 piece) const {
    return marks.pieces.read()[getLastPiece() - piece] != 0;
  }
  /// The backward state whose viable nodes are a piece's possible exits.
  U32 getExitState(U32 piece) const { return getState(getQuads(piece).start); }

  /// Gives the exit.
  U32 walk(Kernel &k, U32 piece, U32 entry, const Visitor &visitor) const;
  /// It walks only until it is in step with the walk from no node, which gave
  /// `tried`.
  Crossing cross(Kernel &k, U32 piece, U32 entry, const Crossing &tried) const;

private:
  struct Quad {
    /// The offset in the text of the first position.
    U32 lastOffset;
    /// For each position, its state, and above that the byte before it.
    Input<U32> positions;
    /// A bit for each position at which a match may start.
    U32 starts;
  };

  Range getQuads(U32 piece) const {
    constexpr uint32_t quadsPerPiece = pieceSize / quadSize;
    return Range{0, text.getLength() / quadSize + 1}.slice(
        (getLastPiece() - piece) * quadsPerPiece, quadsPerPiece);
  }
  U32 getMark(U32 quad) const {
    return U32(marks.quads.read()[text.locate(quad * quadSize) / quadSize]);
  }
  U32 getState(U32 quad) const {
    return table.backward.getState(getMark(quad));
  }
  Quad loadQuad(Kernel &k, U32 quad) const;
  void walkQuad(const Quad &quad, Var<U32> &node, const Visitor &visitor) const;

  const SpanTable &table;
  Text text;
  SpanMarks marks;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_SPANWALKER_H
