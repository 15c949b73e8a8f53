//===- Alphabet.h - What a set of patterns can tell apart -------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_ALPHABET_H
#define VYRE_STDLIB_MATCH_AUTOMATA_ALPHABET_H

#include "Nfa.h"

namespace vyre::automata {

/// The limit on the words that a construction's states and their rows take.
constexpr size_t maxStateWords = 1 << 25;
/// What it costs to look a state up, in the steps of a Budget.
constexpr uint64_t stepsPerLookup = 8;

Side getSide(uint8_t byte);

class Alphabet {
public:
  Alphabet(std::span<const Pattern> patterns, const Nfa &nfa, Budget &budget);

  /// It has the classes of bytes, and no states.
  Automaton makeAutomaton() const { return automaton; }

  /// A byte of each class.
  std::vector<uint8_t> examples;
  /// For each Side, the first that the patterns treat like it, before a
  /// position and after one. Using those saves states and closures.
  std::array<Side, numSides> alikeBefore, alikeAfter;

private:
  void findAlikeSides(const Nfa &nfa, bool isForUtf8);
  void findClasses(const Nfa &nfa, Budget &budget);

  Automaton automaton;
};

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_ALPHABET_H
