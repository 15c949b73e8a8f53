//===- AhoCorasick.cpp - The automaton of some literals -------------------===//

#include "Syntax.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <map>

using namespace vyre::automata;

namespace {
struct TrieNode {
  std::map<uint8_t, uint32_t> children;
  std::vector<uint32_t> patterns;
};
} // namespace

/// Numbers the states breadth first, so the ones most visited come first. A
/// state's row of transitions starts as a copy of the row of its longest proper
/// suffix, which is complete by then.
static Compiled addFallbacks(Automaton automaton,
                             const std::vector<TrieNode> &trie) {
  struct State {
    uint32_t node, suffix;
  };
  size_t stride = automaton.numClasses + 1, numListed = 0;
  automaton.next.resize(trie.size() * stride);
  automaton.matches.resize(trie.size());
  std::vector<State> states = {{0, 0}};
  for (size_t state = 0; state < states.size(); ++state) {
    auto [node, suffix] = states[state];
    uint32_t *row = &automaton.next[state * stride];
    if (state) {
      std::copy_n(&automaton.next[suffix * stride], stride, row);
      std::ranges::merge(trie[node].patterns, automaton.matches[suffix],
                         std::back_inserter(automaton.matches[state]));
    }
    numListed += automaton.matches[state].size();
    if (numListed > maxListedMatches)
      return "the patterns occur within one another more than " +
             std::to_string(maxListedMatches) + " times";
    for (auto [byteClass, child] : trie[node].children)
      states.push_back({child, std::exchange(row[byteClass], states.size())});
  }
  std::vector<Automaton> automata;
  automata.push_back(std::move(automaton));
  return automata;
}

Compiled vyre::automata::compileLiterals(Patterns patterns, bool ignoresCase) {
  if (std::optional<std::string> fault = findEmpty(patterns))
    return *fault;
  ByteSet used;
  for (std::string_view pattern : patterns)
    for (uint8_t byte : pattern)
      used.set(byte);
  std::vector<ByteSet> sets;
  for (size_t byte = 0; byte < used.size(); ++byte)
    if (CharacterSet set = CharacterSet::ofByte(byte); used[byte])
      sets.push_back(
          (ignoresCase ? set.withOtherAsciiCase() : set).getSingleBytes());
  Automaton automaton;
  classifyBytes(automaton, sets);

  std::vector<TrieNode> trie(1);
  for (auto [index, pattern] : llvm::enumerate(patterns)) {
    uint32_t node = 0;
    for (uint8_t byte : pattern) {
      node = trie[node]
                 .children.emplace(automaton.classes[byte], trie.size())
                 .first->second;
      if (node == trie.size())
        trie.emplace_back();
      if (trie.size() > maxTableStates)
        return "the patterns need more than " + std::to_string(maxTableStates) +
               " states, from pattern " + std::to_string(index) + " on";
    }
    trie[node].patterns.push_back(index);
    automaton.memory = std::max<size_t>(automaton.memory, pattern.size());
  }
  return addFallbacks(std::move(automaton), trie);
}
