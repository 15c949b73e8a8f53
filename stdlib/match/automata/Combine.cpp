//===- Combine.cpp - The product of two automata --------------------------===//

#include "Construction.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace vyre::automata;

namespace {
/// Numbers pairs in the order in which they are first seen.
struct PairNumbering {
  uint32_t intern(uint32_t left, uint32_t right) {
    auto [entry, isNew] = numbers.try_emplace({left, right}, pairs.size());
    if (isNew)
      pairs.emplace_back(left, right);
    return entry->second;
  }

  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> numbers;
};
} // namespace

std::optional<Automaton> vyre::automata::combine(const Automaton &left,
                                                 const Automaton &right,
                                                 uint32_t maxStates,
                                                 Budget &budget) {
  if (std::max(left.countStates(), right.countStates()) > maxStates ||
      !left.isOneTable() || !right.isOneTable())
    return std::nullopt;
  Automaton product;
  product.looksAhead = left.looksAhead;
  PairNumbering columns, states;
  for (auto [byte, byteClass] : llvm::enumerate(product.classes))
    byteClass = columns.intern(left.classes[byte], right.classes[byte]);
  product.numClasses = columns.pairs.size();
  columns.intern(left.numClasses, right.numClasses);

  size_t numListed = 0;
  states.intern(0, 0);
  for (size_t state = 0; state < states.pairs.size(); ++state) {
    auto [leftState, rightState] = states.pairs[state];
    std::vector<uint32_t> &matches = product.matches.emplace_back();
    std::ranges::merge(left.matches[leftState], right.matches[rightState],
                       std::back_inserter(matches));
    for (auto [leftColumn, rightColumn] : columns.pairs)
      product.next.push_back(
          states.intern(left.getRow(leftState)[leftColumn],
                        right.getRow(rightState)[rightColumn]));
    numListed += matches.size();
    budget.spend(2 * columns.pairs.size() + matches.size());
    if (states.pairs.size() > maxStates || numListed > maxListedMatches)
      return std::nullopt;
  }
  return product;
}
