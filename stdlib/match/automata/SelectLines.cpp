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

/// What stands for a line feed or a carriage return in an automaton's input.
static ByteSet findCodes(const Automaton &automaton, uint8_t byte) {
  if (automaton.stages.empty())
    return makeByteRange(byte, byte);
  uint8_t code = 2 * automaton.stages.front().classes[byte];
  return makeByteRange(code, code + 1);
}

/// Has each stage start again after a line feed.
static std::vector<Automaton> restartStages(const Automaton &automaton) {
  std::vector<Automaton> stages = automaton.stages;
  for (auto [number, stage] : llvm::enumerate(stages)) {
    ByteSet lineFeeds =
        number == 0 ? findCodes(stage, '\n') : findCodes(automaton, '\n');
    for (auto [byte, column] : llvm::enumerate(stage.classes))
      for (size_t row = 0; lineFeeds[byte] && row < stage.next.size();
           row += stage.numClasses + 1)
        stage.next[row + column] = 0;
  }
  return stages;
}

namespace {
class LineSelector {
public:
  explicit LineSelector(const Automaton &original)
      : original(original), lineFeeds(findCodes(original, '\n')),
        carriageReturns(findCodes(original, '\r')) {}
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
  static uint32_t endLine(State state) {
    return state.isHitAtEnd ? afterHit : afterMiss;
  }
  uint32_t getNext(State state, uint8_t byte);

  const Automaton &original;
  ByteSet lineFeeds, carriageReturns;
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
  if (lineFeeds[byte])
    return endLine(state);
  uint32_t inner = follow(state.inner, original.classes[byte]);
  return intern(
      {inner, matchesAtEnd(carriageReturns[byte] ? state.inner : inner)});
}

Automaton LineSelector::run() {
  std::vector<ByteSet> sets(original.numClasses);
  for (auto [byte, byteClass] : llvm::enumerate(original.classes))
    sets[byteClass].set(byte);
  sets.push_back(lineFeeds);
  sets.push_back(carriageReturns);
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
    lines.next.push_back(number > afterHit ? endLine(state) : afterMiss);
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
    selectors.back().stages = restartStages(automaton);
    if (selectors.back().countStates() > maxTableStates)
      return "a search by line for these patterns needs more than " +
             std::to_string(maxTableStates) +
             " states; use fewer, or shorter counted repeats";
    Compiled branches = selectLines(automaton.branches);
    if (std::holds_alternative<std::string>(branches))
      return branches;
    selectors.back().branches =
        std::get<std::vector<Automaton>>(std::move(branches));
  }
  return selectors;
}
