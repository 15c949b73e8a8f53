//===- Table.cpp - An automaton on the device -----------------------------===//

#include "Table.h"

#include <algorithm>

namespace vyre::match {

static bool restartsAtLineFeeds(const automata::Automaton &automaton) {
  // States that have the same row differ only in what has just matched.
  auto getRowAfter = [&](uint32_t state) {
    return automaton.getRow(automaton.getRow(state)[automaton.classes['\n']]);
  };
  for (uint32_t state = 1; state < automaton.countStates(); ++state)
    if (!std::ranges::equal(getRowAfter(state), getRowAfter(0)))
      return false;
  return true;
}

Table Table::embed(Program &p, const automata::Automaton &automaton) {
  // The accepting states get the highest numbers.
  std::vector<uint32_t> states, accepting;
  for (uint32_t state = 0; state < automaton.countStates(); ++state)
    (automaton.matches[state].empty() ? states : accepting).push_back(state);
  uint32_t firstAccepting = states.size();
  std::ranges::copy(accepting, std::back_inserter(states));
  std::vector<uint16_t> numbers(states.size());
  for (size_t i = 0; i < states.size(); ++i)
    numbers[states[i]] = i;

  std::vector<uint16_t> steps(automaton.classes.begin(),
                              automaton.classes.end());
  size_t width = automaton.numClasses + 1;
  for (uint32_t state : states)
    for (size_t column = 0; column < width; ++column)
      steps.push_back(numbers[automaton.next[state * width + column]]);

  std::vector<uint32_t> lists(accepting.size() + 1);
  for (size_t i = 0; i < accepting.size(); ++i) {
    lists[i] = lists.size();
    std::ranges::copy(automaton.matches[accepting[i]],
                      std::back_inserter(lists));
  }
  lists[accepting.size()] = lists.size();
  // The lists go at the end of `steps`: with a buffer of their own, a kernel
  // would bind more than `portable` allows.
  uint32_t firstWord = (steps.size() + 1) / 2;
  steps.resize(2 * size_t(firstWord));
  for (uint32_t word : lists)
    steps.insert(steps.end(), {uint16_t(word), uint16_t(word >> 16)});

  return {.steps = p.embed(steps),
          .numClasses = automaton.numClasses,
          .numStates = automaton.countStates(),
          .start = numbers[0],
          .firstAccepting = firstAccepting,
          .lists = firstWord,
          .memory = automaton.memory,
          .looksAhead = automaton.looksAhead,
          .forgetsLines = !automaton.memory && restartsAtLineFeeds(automaton)};
}

U32 Table::advance(U32 step, Bytes text, U32 offset) const {
  U32 column = classify(U32(text[offset]));
  if (looksAhead)
    column = select(offset < text.length(), column, numClasses);
  return follow(step, column);
}

static U32 readLists(const Table &table, U32 index) {
  return table.steps.read().loadWords<U32>(2 *
                                           (table.lists.value_or(0) + index));
}

static Range getList(const Table &table, U32 step) {
  U32 index = step - table.firstAccepting, start = readLists(table, index);
  return {start, readLists(table, index + 1) - start};
}

U32 Table::countIds(U32 step) const {
  return lists ? getList(*this, step).length : 1;
}

void Table::forEachId(U32 step, const std::function<void(U32)> &visit) const {
  if (!lists)
    return visit(getState(step));
  Range list = getList(*this, step);
  For(list.start, list.getEnd(), [&](U32 i) { visit(readLists(*this, i)); });
}

} // namespace vyre::match
