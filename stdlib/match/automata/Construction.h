//===- Construction.h - From expressions to automata ------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_CONSTRUCTION_H
#define VYRE_STDLIB_MATCH_AUTOMATA_CONSTRUCTION_H

#include "Automaton.h"
#include "Expression.h"

namespace vyre::automata {

/// Bounds the time that a construction takes. A step is about one visit to a
/// node or a transition.
class Budget {
public:
  explicit Budget(uint64_t numSteps) : numLeft(numSteps) {}

  void spend(uint64_t numSteps) { numLeft -= std::min(numLeft, numSteps); }
  bool isSpent() const { return numLeft == 0; }

private:
  uint64_t numLeft;
};

/// The limit on a pattern's states before they are minimised.
constexpr uint32_t maxRawStates = 4 * maxTableStates;

/// Why a construction stopped.
enum class Excess { Nodes, States, Steps };

/// Gives the automaton the fewest classes that tell these sets apart, numbered
/// in the order of their first bytes.
void classifyBytes(Automaton &automaton, std::span<const ByteSet> sets);

/// An automaton that looks ahead, by the subset construction.
std::variant<Automaton, Excess> determinize(std::span<const Pattern> patterns,
                                            uint32_t maxStates, Budget &budget);

class Alphabet;
/// The same for one of an automaton's `stages`, or for that automaton. Unless
/// it is the first, it reads codes, and a match can start only at an odd one.
std::variant<Automaton, Excess>
determinizeStage(const Pattern &pattern, const Alphabet &alphabet, bool isFirst,
                 uint32_t maxStates, Budget &budget);

/// An automaton with `stages`, if the pattern can be cut into small enough
/// parts.
std::optional<Automaton> buildInStages(const Pattern &pattern, Budget &budget);

/// Expressions that between them match what `whole` does, if it has a choice
/// with a long counted repeat inside. Otherwise there are none.
std::vector<Expression> splitIntoBranches(const Expression &whole);

/// The automaton with the fewest states that finds the same matches.
Automaton minimize(const Automaton &automaton, Budget &budget);

/// An automaton that finds the matches of both, which have different patterns,
/// unless it would be too large or one is not a single table. It is minimal if
/// they are.
std::optional<Automaton> combine(const Automaton &left, const Automaton &right,
                                 uint32_t maxStates, Budget &budget);

/// One automaton for all the patterns if that is small, and otherwise several.
Compiled buildAutomata(std::span<const Pattern> patterns);

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_CONSTRUCTION_H
