//===- Resets.cpp - Bytes that make an automaton forget -------------------===//

#include "Automaton.h"

#include <map>
#include <numeric>
#include <utility>

namespace vyre::automata {

constexpr uint32_t maxResetDelay = 64;

// In round n, two states are in one group if any n bytes lead from both to the
// same state. It looks no further once a line feed resets, since most texts
// have many.
Resets findResets(const Automaton &automaton) {
  uint32_t numStates = automaton.countStates(), numGroups = numStates;
  std::vector<uint32_t> groups(numStates);
  std::iota(groups.begin(), groups.end(), 0);
  Resets best;
  for (uint32_t delay = 0; delay <= maxResetDelay; ++delay) {
    std::map<std::vector<uint32_t>, uint32_t> rows;
    std::vector<uint32_t> merged;
    for (uint32_t state = 0; state < numStates; ++state) {
      std::vector<uint32_t> row;
      for (uint32_t column = 0; column < automaton.numClasses; ++column)
        row.push_back(groups[automaton.getRow(state)[column]]);
      merged.push_back(rows.emplace(std::move(row), rows.size()).first->second);
    }
    std::vector<bool> resets(automaton.numClasses, true);
    for (const auto &[row, _] : rows)
      for (uint32_t column = 0; column < row.size(); ++column)
        resets[column] =
            resets[column] && row[column] == rows.begin()->first[column];
    if (resets != best.classes)
      best = {delay, resets};
    if (std::exchange(numGroups, rows.size()) == rows.size() ||
        resets[automaton.classes['\n']])
      break;
    groups = std::move(merged);
  }
  return best;
}

} // namespace vyre::automata
