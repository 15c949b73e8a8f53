//===- Patterns.cpp - The ops whose patterns become an automaton ----------===//

#include "Expansions.h"
#include "LineIndex.h"
#include "Lines.h"
#include "Merge.h"
#include "vyre/Blocks/Lists.h"

namespace vyre::match {

using Compile = automata::Compiled (*)(automata::Patterns, bool);
/// What an op reports in place of its matches' ends.
using Locate = Array<U32> (*)(Expansion &, const Array<U32> &ends);

static void expandPatterns(Expansion &e, Compile compile,
                           Locate locate = nullptr) {
  automata::Compiled compiled =
      compile(e.texts("patterns"), e.flag("ignore_case"));
  if (const auto *error = std::get_if<std::string>(&compiled))
    return emit::error(*error);
  Matches matches =
      scanWithEach(e, std::get<std::vector<automata::Automaton>>(compiled));
  Array<U32> status = conclude(e, {&matches.ends, &matches.ids},
                               [&] { return matches.judge(); });
  e.replaceWith(
      {locate ? locate(e, matches.ends) : matches.ends, matches.ids, status});
}

/// The number of line breaks before each of `ends`.
static Array<U32> findLines(Expansion &e, const Array<U32> &ends) {
  LineIndex index(e, e.input<U8>("text"));
  Array<U32> lines = e.allocLike<U32>(ends, uninit);
  e.launchEach("glob_lines", ends.capacity(), [&](Kernel &, U32 i) {
    lines.write()[i] = index.findLine(ends.read()[i]);
  });
  return lines;
}

void expandAhoCorasick(Expansion &e) {
  if (asksForLines(e))
    return expandLiteralsByLine(e, e.texts("patterns"), /*givesIds=*/true);
  expandPatterns(e, automata::compileLiterals);
}

void expandRegex(Expansion &e) {
  if (asksForLines(e))
    return expandByLine(
        e, automata::compileRegexes(e.texts("patterns"), e.flag("ignore_case")),
        /*givesIds=*/true);
  expandPatterns(e, automata::compileRegexes);
}

void expandGlob(Expansion &e) {
  if (asksForLines(e))
    return expandByLine(e,
                        automata::compileGlobsForOneLine(e.texts("patterns"),
                                                         e.flag("ignore_case")),
                        /*givesIds=*/true);
  expandPatterns(e, automata::compileGlobs, findLines);
}

std::string explainMatches(const Failure &failure) {
  return explainCount(failure.code, failure.detail);
}

} // namespace vyre::match
