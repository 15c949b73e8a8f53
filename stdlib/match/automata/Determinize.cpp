//===- Determinize.cpp - Expressions to an automaton ----------------------===//
//
// Whether an assertion holds depends on the next byte, so a state keeps the
// nodes from before their assertions are followed, and a match is known one
// byte late.
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <map>
#include <unordered_set>

using namespace vyre::automata;

/// Limits on the nondeterministic automaton, and on the time to compile.
constexpr size_t maxNodes = 1 << 16, maxSteps = 1 << 27;

namespace {
using Ids = std::vector<uint32_t>;

/// A node of Thompson's nondeterministic automaton. Node i, for i below the
/// number of patterns, is the end of pattern i. Any other tests a byte or an
/// assertion, or with no `test` is a fork.
struct Node {
  const Expression *test;
  Ids next;
};

struct State {
  Ids nodes, matches;
  Side before;
  auto operator<=>(const State &) const = default;
};

class Determinizer {
public:
  explicit Determinizer(std::span<const Expression> patterns);
  Compiled run();

private:
  bool isTooLarge() const {
    return nodes.size() > maxNodes || numSteps > maxSteps;
  }
  uint32_t add(const Expression *test, Ids next);
  /// The node from which `expression` leads to `next`.
  uint32_t build(const Expression &expression, uint32_t next);
  uint32_t buildRepeat(const Expression &repeat, uint32_t next);
  /// The first Side that every assertion treats like `before`, when it precedes
  /// a position. Using it in place of `before` saves states.
  Side simplify(Side before) const;
  /// The epsilon closure of a state: the nodes that test a byte, and the ends
  /// of patterns, that it reaches without reading one.
  State close(const State &state, Side after);
  uint32_t intern(State state);

  std::vector<Node> nodes;
  size_t numPatterns, numSteps = 0;
  Ids starts;
  std::map<State, uint32_t> numbers;
  std::vector<const State *> states;
};
} // namespace

uint32_t Determinizer::add(const Expression *test, Ids next) {
  nodes.push_back({test, std::move(next)});
  return nodes.size() - 1;
}

uint32_t Determinizer::buildRepeat(const Expression &repeat, uint32_t next) {
  const Expression &part = repeat.parts.front();
  uint32_t first = next;
  if (repeat.most == Expression::unbounded) {
    first = add(nullptr, {next});
    uint32_t body = build(part, first);
    nodes[first].next.push_back(body);
  } else {
    for (uint32_t i = repeat.least; i < repeat.most; ++i)
      first = add(nullptr, {build(part, first), next});
  }
  for (uint32_t i = 0; i < repeat.least; ++i)
    first = build(part, first);
  return first;
}

uint32_t Determinizer::build(const Expression &expression, uint32_t next) {
  ++numSteps;
  if (isTooLarge())
    return next;
  switch (expression.kind) {
  case Expression::Kind::Sequence:
    for (const Expression &part : llvm::reverse(expression.parts))
      next = build(part, next);
    return next;
  case Expression::Kind::Choice: {
    Ids choices;
    for (const Expression &part : expression.parts)
      choices.push_back(build(part, next));
    return choices.size() == 1 ? choices.front() : add(nullptr, choices);
  }
  case Expression::Kind::Repeat:
    return buildRepeat(expression, next);
  default:
    return add(&expression, {next});
  }
}

Determinizer::Determinizer(std::span<const Expression> patterns)
    : nodes(patterns.size()), numPatterns(patterns.size()) {
  for (auto [index, pattern] : llvm::enumerate(patterns))
    starts.push_back(build(pattern, index));
}

Side Determinizer::simplify(Side before) const {
  auto isAlike = [&](Side other) {
    return llvm::all_of(nodes, [&](const Node &node) {
      return !node.test || llvm::all_of(llvm::seq(numSides), [&](size_t after) {
        return node.test->assertion.holds(before, Side(after)) ==
               node.test->assertion.holds(other, Side(after));
      });
    });
  };
  unsigned first = 0;
  while (!isAlike(Side(first)))
    ++first;
  return Side(first);
}

State Determinizer::close(const State &state, Side after) {
  State closed = {};
  std::vector<bool> isSeen(nodes.size());
  Ids pending = state.nodes;
  llvm::append_range(pending, starts);
  for (; !pending.empty(); ++numSteps) {
    uint32_t id = pending.back();
    pending.pop_back();
    if (isSeen[id])
      continue;
    isSeen[id] = true;
    const auto &[test, next] = nodes[id];
    if (id < numPatterns)
      closed.matches.push_back(id);
    else if (test && test->kind == Expression::Kind::Byte)
      closed.nodes.push_back(id);
    else if (!test || test->assertion.holds(state.before, after))
      llvm::append_range(pending, next);
  }
  llvm::sort(closed.matches);
  return closed;
}

uint32_t Determinizer::intern(State state) {
  llvm::sort(state.nodes);
  state.nodes.erase(llvm::unique(state.nodes), state.nodes.end());
  auto [entry, isNew] = numbers.emplace(std::move(state), states.size());
  if (isNew)
    states.push_back(&entry->first);
  return entry->second;
}

Compiled Determinizer::run() {
  ByteSet word = *findNamedSet("word");
  std::unordered_set<ByteSet> sets = {word, makeSet('\n')};
  for (const Node &node : nodes)
    if (node.test)
      sets.insert(node.test->set);
  Automaton automaton;
  automaton.looksAhead = true;
  classifyBytes(automaton, std::vector(sets.begin(), sets.end()));
  std::vector<uint8_t> examples(automaton.numClasses);
  for (auto [byte, byteClass] : llvm::enumerate(automaton.classes))
    examples[byteClass] = byte;
  std::array<Side, numSides> simplest;
  for (auto [side, result] : llvm::enumerate(simplest))
    result = simplify(Side(side));

  intern({{}, {}, Side::Edge});
  for (size_t number = 0; number < states.size(); ++number) {
    if (isTooLarge())
      return "the patterns are too large once their repeats are written out";
    if (states.size() > maxRegexStates)
      return "the patterns need more than " + std::to_string(maxRegexStates) +
             " states; use fewer, or shorter counted repeats";
    automaton.matches.push_back(states[number]->matches);
    std::array<State, numSides> closed;
    for (auto [after, result] : llvm::enumerate(closed))
      result = close(*states[number], Side(after));
    for (uint8_t byte : examples) {
      auto side = size_t(byte == '\n' ? Side::Newline
                         : word[byte] ? Side::Word
                                      : Side::Other);
      State next = {{}, closed[side].matches, simplest[side]};
      for (uint32_t id : closed[side].nodes)
        if (nodes[id].test->set[byte])
          next.nodes.push_back(nodes[id].next.front());
      numSteps += closed[side].nodes.size() + next.matches.size();
      automaton.next.push_back(intern(std::move(next)));
    }
    automaton.next.push_back(
        intern({{}, closed[size_t(Side::Edge)].matches, Side::Edge}));
  }
  return automaton;
}

Compiled vyre::automata::determinize(std::span<const Expression> patterns) {
  return Determinizer(patterns).run();
}
