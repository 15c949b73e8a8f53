//===- Scanner.h - Running an automaton over a whole text -------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_SCANNER_H
#define VYRE_STDLIB_MATCH_SCANNER_H

#include "Table.h"
#include "vyre/Blocks/Status.h"

namespace vyre::match {

struct Matches {
  /// For the body of a `launch`.
  Verdict judge() const;

  /// In order of their ends, and then of their ids. Their lengths are not set.
  Array<U32> ends, ids;
  /// One word each.
  Array<U32> count, finalState;
};

/// Scans the op's `text` for up to `capacity` matches.
Matches scanText(Expansion &e, const Table &table);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_SCANNER_H
