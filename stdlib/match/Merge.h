//===- Merge.h - The matches of several automata ----------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_MERGE_H
#define VYRE_STDLIB_MATCH_MERGE_H

#include "Scanner.h"

namespace vyre::match {

/// Scans the op's `text` with each automaton, and gives the matches that one
/// automaton for all their patterns would. `finalState` is the first one's.
Matches scanWithEach(Expansion &e,
                     std::span<const automata::Automaton> automata);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_MERGE_H
