//===- Spans.h - Leftmost-first matches that do not overlap -----*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_SPANS_H
#define VYRE_STDLIB_MATCH_SPANS_H

#include "SpanMarks.h"
#include "automata/SpanFinder.h"
#include "vyre/Blocks/Status.h"

namespace vyre::match {

using namespace dsl;

/// A list that counts those that it has no room for.
struct Spans {
  Spans(Program &p, U64 capacity);

  /// Appends a finder's matches, in order.
  void find(Expansion &e, const Text &reversed,
            const automata::SpanFinder &finder);

  /// Their lengths are not set.
  Array<U32> starts, ends, ids;
  /// One word.
  Array<U32> count;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_SPANS_H
