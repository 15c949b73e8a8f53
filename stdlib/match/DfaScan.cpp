//===- DfaScan.cpp - vyre.match.dfa_scan ----------------------------------===//

#include "Expansions.h"
#include "Scanner.h"

namespace vyre::match {

constexpr uint32_t numBytes = 256;

namespace {
enum Code : uint32_t { BadTransition = 1 };
} // namespace

/// Each state's list is itself. A bad transition leads to state 0.
static Table makeTable(Expansion &e, Array<U32> &fault) {
  Array<U32> transitions = e.input<U32>("transitions"),
             accepting = e.input<U32>("accepting");
  U64 numStates = accepting.capacity();
  U32 start = e.scalar<U32>("start").value_or(0);
  e.require(numStates != 0, "'accepting' is empty, so there is no state");
  e.require(numStates <= automata::maxRegexStates,
            "'accepting' has more than " +
                std::to_string(automata::maxRegexStates) + " states");
  e.require(transitions.capacity() == numStates * numBytes,
            "'transitions' needs 256 elements for each element of 'accepting'");
  e.require(U64(start) < numStates, "'start' is not a state");

  Table table = {Array<U32>(Value()), numBytes, U32(numStates), start};
  table.words = e.alloc<U32>(table.getRow(numStates) + numStates);
  e.launchEach("dfa_table", transitions.capacity(), [&](Kernel &k, U32 i) {
    Buffer<U32> words = table.words.write();
    U32 state = i / numBytes, given = transitions.read()[i];
    Bool isValid =
        i < transitions.read().length() && given < accepting.read().length();
    noteFirst(k, fault.write(), 0, select(isValid, nowhere, i));
    U32 next = select(isValid, given, 0);
    words[table.getRow(state) + i % numBytes] =
        table.getRow(next) |
        select(accepting.read()[next] != 0, U32(Table::hasList), 0);
    If(i % numBytes == 0, [&] {
      U32 list = table.getRow(capture(table.numStates)) + state;
      words.store(table.getRow(state) + table.getListColumn(),
                  std::array{list, U32(1)});
      words[list] = state;
    });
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
