//===- Minimize.cpp - Hopcroft's algorithm --------------------------------===//

#include "Construction.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <numeric>

using namespace vyre::automata;

namespace {
/// The states, in blocks that nothing has told apart yet.
class Partition {
public:
  /// Starts as one block.
  explicit Partition(uint32_t numStates)
      : states(numStates), positions(numStates), owners(numStates),
        blocks{{0, numStates}} {
    std::iota(states.begin(), states.end(), 0);
    positions = states;
  }

  uint32_t countBlocks() const { return blocks.size(); }
  uint32_t getBlock(uint32_t state) const { return owners[state]; }
  llvm::ArrayRef<uint32_t> getStates(uint32_t block) const {
    return llvm::ArrayRef(states).slice(blocks[block].start,
                                        blocks[block].size);
  }
  /// Splits each block that has states both in `chosen` and outside it. The
  /// smaller part becomes a new block, at the end.
  void split(llvm::ArrayRef<uint32_t> chosen);

private:
  /// A run of `states`, in which the chosen ones come first.
  struct Block {
    uint32_t start, size, numChosen = 0;
  };

  std::vector<uint32_t> states, positions, owners;
  std::vector<Block> blocks;
};

/// The transitions into each state, as indices of `Automaton::next`.
class Arrivals {
public:
  explicit Arrivals(const Automaton &automaton)
      : starts(automaton.countStates() + 1), indices(automaton.next.size()) {
    for (uint32_t state : automaton.next)
      ++starts[state];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (auto [index, state] : llvm::enumerate(automaton.next))
      indices[--starts[state]] = index;
  }

  llvm::ArrayRef<uint32_t> get(uint32_t state) const {
    return llvm::ArrayRef(indices).slice(starts[state],
                                         starts[state + 1] - starts[state]);
  }

private:
  std::vector<uint32_t> starts, indices;
};
} // namespace

void Partition::split(llvm::ArrayRef<uint32_t> chosen) {
  llvm::SmallVector<uint32_t> touched;
  for (uint32_t state : chosen) {
    Block &block = blocks[owners[state]];
    if (block.numChosen == 0)
      touched.push_back(owners[state]);
    uint32_t displaced = states[block.start + block.numChosen++];
    std::swap(states[positions[state]], states[positions[displaced]]);
    std::swap(positions[state], positions[displaced]);
  }
  for (uint32_t number : touched) {
    auto [start, size, numChosen] = blocks[number];
    Block larger = {start, numChosen},
          smaller = {start + numChosen, size - numChosen};
    if (larger.size < smaller.size)
      std::swap(larger, smaller);
    blocks[number] = larger;
    if (smaller.size == 0)
      continue;
    blocks.push_back(smaller);
    for (uint32_t state : getStates(blocks.size() - 1))
      owners[state] = blocks.size() - 1;
  }
}

static Partition findEquivalentStates(const Automaton &automaton,
                                      Budget &budget) {
  Partition partition(automaton.countStates());
  std::map<std::vector<uint32_t>, std::vector<uint32_t>> byMatches;
  for (auto [state, matches] : llvm::enumerate(automaton.matches))
    byMatches[matches].push_back(state);
  for (const auto &alike : llvm::make_second_range(byMatches))
    partition.split(alike);

  // Each new block splits the others by which states lead to it. The larger
  // part of a split need not: what leads to it is all that is left.
  Arrivals arrivals(automaton);
  uint32_t width = automaton.numClasses + 1;
  std::vector<std::vector<uint32_t>> sourcesByColumn(width);
  for (uint32_t block = 1; block < partition.countBlocks(); ++block) {
    for (uint32_t state : partition.getStates(block))
      for (uint32_t index : arrivals.get(state))
        sourcesByColumn[index % width].push_back(index / width);
    for (std::vector<uint32_t> &sources : sourcesByColumn) {
      budget.spend(1 + sources.size());
      partition.split(sources);
      sources.clear();
    }
  }
  return partition;
}

Automaton vyre::automata::minimize(const Automaton &automaton, Budget &budget) {
  Partition partition = findEquivalentStates(automaton, budget);
  // A block's first state stands for it, which keeps the states in order.
  constexpr uint32_t unnumbered = UINT32_MAX;
  std::vector<uint32_t> numbers(partition.countBlocks(), unnumbered), kept;
  for (uint32_t state = 0; state < automaton.countStates(); ++state) {
    if (uint32_t &number = numbers[partition.getBlock(state)];
        number == unnumbered) {
      number = kept.size();
      kept.push_back(state);
    }
  }
  Automaton minimal;
  minimal.classes = automaton.classes;
  minimal.numClasses = automaton.numClasses;
  minimal.looksAhead = automaton.looksAhead;
  for (uint32_t state : kept) {
    minimal.matches.push_back(automaton.matches[state]);
    for (uint32_t next : automaton.getRow(state))
      minimal.next.push_back(numbers[partition.getBlock(next)]);
  }
  return minimal;
}
