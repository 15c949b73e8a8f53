//===- Automaton.h - Patterns to tables of states ---------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_AUTOMATON_H
#define VYRE_STDLIB_MATCH_AUTOMATA_AUTOMATON_H

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vyre::automata {

/// A deterministic automaton that finds where patterns end anywhere in a text.
/// It starts in state 0.
struct Automaton {
  uint32_t countStates() const { return matches.size(); }
  bool isOneTable() const { return stages.empty() && branches.empty(); }
  std::span<const uint32_t> getRow(size_t state) const {
    return std::span(next).subspan(state * (numClasses + 1), numClasses + 1);
  }

  /// Bytes that no state tells apart have one class. The end of the text is
  /// the class `numClasses`.
  std::array<uint8_t, 256> classes = {};
  uint32_t numClasses = 0;
  /// A row of `numClasses + 1` states for each state.
  std::vector<uint32_t> next;
  /// For each state, the patterns that have matched on entering it, ascending.
  std::vector<std::vector<uint32_t>> matches;
  /// If true, a state's matches end before the byte that led to the state, and
  /// not after it.
  bool looksAhead = false;
  /// The state depends on only this many of the last bytes; 0 if on all.
  uint32_t memory = 0;

  /// If there are any, the automaton reads not the text but what these make of
  /// it in turn. A stage gives a code for each byte: twice the class that the
  /// first stage has for that byte, plus 1 if a match of its own ends before
  /// it.
  std::vector<Automaton> stages;
  /// If there are any, the automaton has one pattern, which also matches where
  /// one of these does. They have no branches themselves.
  std::vector<Automaton> branches;
};

/// Automata that have each pattern once between them, or why there are none.
using Compiled = std::variant<std::vector<Automaton>, std::string>;
using Patterns = std::span<const std::string_view>;

/// A table on the device numbers its states in 16 bits.
constexpr uint32_t maxTableStates = 1 << 16;
/// An automaton with no bound on its memory is run from every state, so only a
/// single pattern that needs them gets more states than this.
constexpr uint32_t maxSharedStates = 1 << 12;
/// The limit on the total length of an automaton's lists of matches.
constexpr size_t maxListedMatches = 1 << 22;
/// Limits on a set of regular expressions or globs. Each pattern counts for a
/// byte more than it has.
constexpr size_t maxPatternBytes = 1 << 20, maxAutomata = 256;

/// The reference of the vyre.match ops has the syntax. Case is ASCII's.
Compiled compileLiterals(Patterns patterns, bool ignoresCase);
Compiled compileRegexes(Patterns patterns, bool ignoresCase);
Compiled compileGlobs(Patterns patterns, bool ignoresCase);
/// For `selectLines`: a glob must match the whole of a text, which may be
/// empty.
Compiled compileGlobsForOneLine(Patterns patterns, bool ignoresCase);

/// Automata that run these on each line as on a whole text. They report the id
/// 0 at the end of each line that has a match.
Compiled selectLines(std::span<const Automaton> automata);

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_AUTOMATON_H
