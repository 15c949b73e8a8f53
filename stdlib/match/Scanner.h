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

/// Scans a text, by default the op's, for up to the op's `capacity` of matches.
Matches scanText(Expansion &e, const Table &table,
                 const std::optional<Array<U8>> &text = std::nullopt);

/// A table that looks ahead, and the text or the codes that it reads.
struct Branch {
  Table table;
  Array<U8> text;
};
/// Gives one match of `id` wherever any of the branches has one.
Matches scanBranches(Expansion &e, std::span<const Branch> branches,
                     uint32_t id);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_SCANNER_H
