//===- DfaScan.cpp - vyre.match.dfa_scan ----------------------------------===//

#include "Expansions.h"
#include "Scanner.h"

namespace vyre::match {

constexpr uint32_t numBytes = Table::numBytes;

namespace {
enum Code : uint32_t { BadTransition = 1 };
} // namespace

/// A bad transition leads to state 0.
static Table makeTable(Expansion &e, Array<U32> &fault) {
  Array<U32> transitions = e.input<U32>("transitions"),
             accepting = e.input<U32>("accepting");
  U64 numStates = accepting.capacity();
  U32 start = e.scalar<U32>("start").value_or(0);
  e.require(numStates != 0, "'accepting' is empty, so there is no state");
  e.require(numStates <= automata::maxSharedStates,
            "'accepting' has more than " +
                std::to_string(automata::maxSharedStates) + " states");
  e.require(transitions.capacity() == numStates * numBytes,
            "'transitions' needs 256 elements for each element of 'accepting'");
  e.require(U64(start) < numStates, "'start' is not a state");

  constexpr uint32_t accepts = automata::maxSharedStates;
  Table table = {.steps = Array<U16>(Value()),
                 .numClasses = numBytes,
                 .numStates = U32(numStates),
                 .start = start,
                 .firstAccepting = accepts,
                 .stateMask = accepts - 1};
  table.steps = e.alloc<U16>(table.getRow(numStates));
  e.launchEach("dfa_table", transitions.capacity(), [&](Kernel &k, U32 i) {
    U32 given = transitions.read()[i];
    Bool isValid =
        i < transitions.read().length() && given < accepting.read().length();
    noteFirst(k, fault.write(), 0, select(isValid, nowhere, i));
    U32 next = select(isValid, given, 0);
    table.steps.write()[table.getRow(i / numBytes) + i % numBytes] =
        U16(next | select(accepting.read()[next] != 0, U32(accepts), 0));
  });
  return table;
}

void expandDfaScan(Expansion &e) {
  Array<U32> fault = e.alloc<U32>(1);
  Matches matches = scanText(e, makeTable(e, fault));
  Array<U32> status = conclude(e, {&matches.ends, &matches.ids}, [&] {
    Verdict verdict = matches.judge();
    verdict.status.failAt(getFirst(fault.read(), 0), BadTransition);
    return verdict;
  });
  matches.finalState.setLength(
      computeWord(e, [&] { return U32(status.read()[0] == Success); }));
  e.replaceWith({matches.ends, matches.ids, matches.finalState, status});
}

std::string explainDfaScan(const Failure &failure) {
  if (failure.code != BadTransition)
    return explainMatches(failure);
  return "the transition from state " +
         std::to_string(failure.detail / numBytes) + " on byte " +
         std::to_string(failure.detail % numBytes) + " leads to no state";
}

} // namespace vyre::match
