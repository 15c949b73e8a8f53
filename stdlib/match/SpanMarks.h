//===- SpanMarks.h - Running the backward automaton -------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_SPANMARKS_H
#define VYRE_STDLIB_MATCH_SPANMARKS_H

#include "SpanTable.h"
#include "Walk.h"

namespace vyre::match {

/// A text from its last byte to its first.
Text reverseText(Program &p, const Array<U8> &text);

struct SpanMarks {
  /// A step for each quad of the reversed text, up to that of the position
  /// after its last byte, in their stored order. It leads to the state at the
  /// quad's first position, and accepts if a match may start anywhere in the
  /// quad.
  Array<U16> quads;
  /// For each piece, 0 if no match can start in it.
  Array<U32> pieces;
};

SpanMarks markStarts(Expansion &e, const SpanTable &table,
                     const Text &reversed);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_SPANMARKS_H
