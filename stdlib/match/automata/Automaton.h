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
};

/// The automaton, or why there is none.
using Compiled = std::variant<Automaton, std::string>;
using Patterns = std::span<const std::string_view>;

constexpr uint32_t maxLiteralStates = 1 << 16, maxRegexStates = 1 << 12;

/// The reference of the vyre.match ops has the syntax. Case is ASCII's.
Compiled compileLiterals(Patterns patterns, bool ignoresCase);
Compiled compileRegexes(Patterns patterns, bool ignoresCase);
Compiled compileGlobs(Patterns patterns, bool ignoresCase);

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_AUTOMATON_H
