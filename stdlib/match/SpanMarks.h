//===- SpanMarks.h - Running the backward automaton -------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_SPANMARKS_H
#define VYRE_STDLIB_MATCH_SPANMARKS_H

#include "SpanTable.h"

namespace vyre::match {

struct SpanMarks {
  /// A word for each quad of the reversed text, up to that of the position
  /// after its last byte. It has a bit for each position at which a match may
  /// start, and above those the state at the quad's first position.
  Array<U32> quads;
  /// For each piece, 0 if no match can start in it.
  Array<U32> pieces;
};

SpanMarks markStarts(Expansion &e, const SpanTable &table,
                     const Array<U8> &reversed);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_SPANMARKS_H
