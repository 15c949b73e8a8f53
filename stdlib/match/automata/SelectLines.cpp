//===- SelectLines.cpp - Automata that report lines -----------------------===//
//
// A line's automaton follows the original until that has a match, waits for the
// line feed, reports there, and starts again. So however many matches a line
// has, it gives one result, and nothing carries over to the next line.
//
//===----------------------------------------------------------------------===//

#include "Construction.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace vyre::automata;

namespace {
class LineSelector {
public:
  explicit LineSelector(const Automaton &original) : original(original) {}
  Automaton run();

private:
  /// Stands for the original's state once the line has a match.
  static constexpr uint32_t matched = 2 * maxTableStates;
  /// The two states between lines: after one with no match, and with one.
  static constexpr uint32_t afterMiss = 0, afterHit = 1;

  struct State {
    uint32_t inner;
    /// Whether the line has a match if it ends here. After a carriage return,
    /// that is as it was before it.
    bool isHitAtEnd;
  };

  uint32_t follow(uint32_t inner, uint32_t column) const;
  bool matchesAtEnd(uint32_t inner) const {
    return inner == matched || (original.looksAhead &&
                                follow(inner, original.numClasses) == matched);
  }
  uint32_t intern(State state);
  uint32_t getNext(State state, uint8_t byte);

  const Automaton &original;
  std::vector<State> states;
  llvm::DenseMap<uint32_t, uint32_t> numbers;
};
} // namespace

uint32_t LineSelector::follow(uint32_t inner, uint32_t column) const {
  if (inner == matched)
    return matched;
  uint32_t next = original.getRow(inner)[column];
  return original.matches[next].empty() ? next : matched;
}

uint32_t LineSelector::intern(State state) {
  auto [entry, isNew] =
      numbers.try_emplace(2 * state.inner + state.isHitAtEnd, states.size());
  if (isNew)
    states.push_back(state);
  return entry->second;
}

uint32_t LineSelector::getNext(State state, uint8_t byte) {
  if (byte == '\n')
    return state.isHitAtEnd ? afterHit : afterMiss;
  uint32_t inner = follow(state.inner, original.classes[byte]);
  return intern({inner, matchesAtEnd(byte == '\r' ? state.inner : inner)});
}

Automaton LineSelector::run() {
  std::vector<ByteSet> sets(original.numClasses);
  for (auto [byte, byteClass] : llvm::enumerate(original.classes))
    sets[byteClass].set(byte);
  sets.push_back(makeByteRange('\n', '\n'));
  sets.push_back(makeByteRange('\r', '\r'));
  Automaton lines;
  lines.looksAhead = true;
  classifyBytes(lines, sets);
  std::vector<uint8_t> examples(lines.numClasses);
  for (auto [byte, byteClass] : llvm::enumerate(lines.classes))
    examples[byteClass] = byte;

  states.assign(afterHit + 1, {0, matchesAtEnd(0)});
  for (size_t number = 0; number < states.size(); ++number) {
    State state = states[number];
    for (uint8_t byte : examples)
      lines.next.push_back(getNext(state, byte));
    // What follows the last line feed is no line if it is empty.
    lines.next.push_back(number > afterHit ? getNext(state, '\n') : afterMiss);
  }
  lines.matches.resize(states.size());
  lines.matches[afterHit] = {0};
  return lines;
}

Compiled vyre::automata::selectLines(std::span<const Automaton> automata) {
  // The originals were built within a budget, and these are at most twice as
  // large.
  Budget budget(UINT64_MAX);
  std::vector<Automaton> selectors;
  for (const Automaton &automaton : automata) {
    selectors.push_back(minimize(LineSelector(automaton).run(), budget));
    if (selectors.back().countStates() > maxTableStates)
      return "a search by line for these patterns needs more than " +
             std::to_string(maxTableStates) +
             " states; use fewer, or shorter counted repeats";
  }
  return selectors;
}
