//===- Stages.h - Running an automaton after its stages ---------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_STAGES_H
#define VYRE_STDLIB_MATCH_STAGES_H

#include "Scanner.h"

namespace vyre::match {

/// Scans the op's `text`, which the automaton's stages, if any, first rewrite,
/// and the same for each of its branches.
Matches scanInStages(Expansion &e, const automata::Automaton &automaton);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_STAGES_H
