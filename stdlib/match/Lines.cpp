//===- Lines.cpp - The searches, with the flag `by_line` ------------------===//

#include "Lines.h"
#include "Merge.h"

namespace vyre::match {

static bool continuesLine(Expansion &e) {
  return e.flag("partial") || e.scalar<U32>("resume");
}

bool asksForLines(Expansion &e) {
  return e.flag("by_line") || continuesLine(e);
}

static Matches scanPartOfLine(Expansion &e,
                              const automata::Automaton &automaton) {
  Table table = Table::embed(e, automaton);
  if (std::optional<U32> state = e.scalar<U32>("resume")) {
    e.require(U64(*state) < U64(table.numStates),
              "'resume' is no state of these patterns");
    table.start = *state;
  }
  // With no state that accepts, a partial run has no matches, and cannot fail.
  if (e.flag("partial"))
    table.firstAccepting = automaton.countStates();
  return scanText(e, table);
}

void expandByLine(Expansion &e, const automata::Compiled &compiled,
                  bool givesIds) {
  using Automata = std::vector<automata::Automaton>;
  if (!e.flag("by_line"))
    return emit::error("'partial' and 'resume' need 'by_line'");
  if (const auto *error = std::get_if<std::string>(&compiled))
    return emit::error(*error);
  automata::Compiled selected =
      automata::selectLines(std::get<Automata>(compiled));
  if (const auto *error = std::get_if<std::string>(&selected))
    return emit::error(*error);
  const Automata &selectors = std::get<Automata>(selected);
  if (continuesLine(e) &&
      (selectors.size() > 1 || !selectors.front().isOneTable()))
    return emit::error(
        "these patterns need several automata, stages or branches, so a "
        "line must be in one run");

  Matches matches = continuesLine(e) ? scanPartOfLine(e, selectors.front())
                                     : scanWithEach(e, selectors);
  Array<U32> status = conclude(e, {&matches.ends, &matches.ids},
                               [&] { return matches.judge(); });
  Array<U32> first = e.flag("partial") ? matches.finalState : matches.ends;
  if (givesIds)
    e.replaceWith({first, matches.ids, status});
  else
    e.replaceWith({first, status});
}

void expandLiteralsByLine(Expansion &e, automata::Patterns literals,
                          bool givesIds) {
  for (size_t id = 0; id < literals.size(); ++id)
    if (literals[id].find('\n') != std::string_view::npos)
      return emit::error("pattern " + std::to_string(id) +
                         " has a line feed, which no line has");
  expandByLine(e, automata::compileLiterals(literals, e.flag("ignore_case")),
               givesIds);
}

} // namespace vyre::match
