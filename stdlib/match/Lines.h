//===- Lines.h - The searches, with the flag `by_line` ----------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_LINES_H
#define VYRE_STDLIB_MATCH_LINES_H

#include "automata/Automaton.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::match {

/// Whether the op has `by_line`, or a port that needs it.
bool asksForLines(dsl::Expansion &e);

/// `compiled` has the automata that find the patterns within one line.
void expandByLine(dsl::Expansion &e, const automata::Compiled &compiled,
                  bool givesIds);
void expandLiteralsByLine(dsl::Expansion &e, automata::Patterns literals,
                          bool givesIds);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_LINES_H
