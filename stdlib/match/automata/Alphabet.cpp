//===- Alphabet.cpp - What a set of patterns can tell apart ---------------===//

#include "Alphabet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <map>
#include <unordered_set>

using namespace vyre::automata;

void vyre::automata::classifyBytes(Automaton &automaton,
                                   std::span<const ByteSet> sets) {
  std::map<std::string, uint8_t> classes;
  for (auto [byte, byteClass] : llvm::enumerate(automaton.classes)) {
    std::string memberships;
    for (const ByteSet &set : sets)
      memberships.push_back(set[byte]);
    byteClass = classes.emplace(memberships, classes.size()).first->second;
  }
  automaton.numClasses = classes.size();
}

Side vyre::automata::getSide(uint8_t byte) {
  if (byte == '\n')
    return Side::Newline;
  if (byte == '\r')
    return Side::CarriageReturn;
  if (llvm::isAlnum(byte) || byte == '_')
    return Side::Word;
  return (byte & 0xc0) == 0x80 ? Side::Continuation : Side::Other;
}

Alphabet::Alphabet(std::span<const Pattern> patterns, const Nfa &nfa,
                   Budget &budget) {
  findAlikeSides(nfa, std::ranges::any_of(patterns, &Pattern::isForUtf8));
  findClasses(nfa, budget);
}

void Alphabet::findAlikeSides(const Nfa &nfa, bool isForUtf8) {
  std::vector<Assertion> assertions;
  for (const Node &node : nfa.nodes)
    if (node.kind == Node::Kind::Assert &&
        !llvm::is_contained(assertions, node.assertion))
      assertions.push_back(node.assertion);
  if (isForUtf8)
    assertions.emplace_back(
        [](Side, Side after) { return after != Side::Continuation; });
  auto findAlike = [&](Side side, bool isBefore) {
    auto differs = [&](Side other) {
      for (const Assertion &test : assertions)
        for (size_t far : llvm::seq(numSides))
          if (isBefore
                  ? test.holds(side, Side(far)) != test.holds(other, Side(far))
                  : test.holds(Side(far), side) != test.holds(Side(far), other))
            return true;
      return false;
    };
    unsigned first = 0;
    while (differs(Side(first)))
      ++first;
    return Side(first);
  };
  for (size_t side : llvm::seq(numSides)) {
    alikeBefore[side] = findAlike(Side(side), /*isBefore=*/true);
    alikeAfter[side] = findAlike(Side(side), /*isBefore=*/false);
  }
}

void Alphabet::findClasses(const Nfa &nfa, Budget &budget) {
  std::unordered_set<ByteSet> sets;
  for (const Node &node : nfa.nodes)
    sets.insert(node.bytes);
  std::array<ByteSet, numSides> bytesOfSide;
  for (unsigned byte : llvm::seq(256))
    bytesOfSide[size_t(getSide(byte))].set(byte);
  for (size_t side : llvm::seq(numSides))
    if (size_t other = size_t(Side::Other);
        side < other || alikeBefore[side] != alikeBefore[other] ||
        alikeAfter[side] != alikeAfter[other])
      sets.insert(bytesOfSide[side]);
  classifyBytes(automaton, std::vector(sets.begin(), sets.end()));
  budget.spend(automaton.classes.size() * (sets.size() + stepsPerLookup));
  examples.resize(automaton.numClasses);
  for (auto [byte, byteClass] : llvm::enumerate(automaton.classes))
    examples[byteClass] = byte;
}
