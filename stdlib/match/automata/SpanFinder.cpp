//===- SpanFinder.cpp - Tables that find leftmost-first matches -----------===//

#include "SpanFinder.h"
#include "Alphabet.h"
#include "Syntax.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Allocator.h"

using namespace vyre::automata;

constexpr uint64_t maxStepsForSpans = 1U << 30;
/// Beyond this many states of its own, the upper run starts again.
constexpr size_t maxUpperStates = 1 << 10;

namespace {
/// The sides that the patterns tell apart, numbered from 0.
struct Kinds {
  explicit Kinds(const std::array<Side, numSides> &alike) {
    for (size_t side : llvm::seq(numSides)) {
      if (alike[side] == Side(side))
        examples.push_back(Side(side));
      ofSide[side] = llvm::find(examples, alike[side]) - examples.begin();
    }
  }
  uint32_t of(Side side) const { return ofSide[size_t(side)]; }

  std::vector<Side> examples;
  std::array<uint32_t, numSides> ofSide;
};

/// How a match may start between two kinds of byte.
struct Openings {
  /// From the most preferred down. Only the last may end a match.
  NodeIds choices;
  /// For each node among them, its index.
  llvm::DenseMap<uint32_t, uint32_t> ranks;
};

class SpanFinderBuilder {
public:
  SpanFinderBuilder(std::span<const Pattern> patterns, const Nfa &nfa,
                    Budget &budget);
  std::variant<SpanFinder, Excess> run();

private:
  bool isTooLarge() const {
    return numWords > maxStateWords || budget.isSpent();
  }
  bool mark(uint32_t node) {
    return std::exchange(marks[node], currentMark) != currentMark;
  }

  /// The choices that lead on from a node, up to the first that ends a match.
  NodeIds listChoices(uint32_t from, Side before, Side after);
  Openings listOpenings(Side before, Side after);
  /// The nodes that would be viable one position earlier, if they took its
  /// byte.
  NodeIds stepBack(const NodeIds &viable, Side before, Side after);
  uint32_t intern(NodeIds &viable, uint32_t after);
  /// `earlier` has the result of `stepBack` for each kind of byte.
  void addRow(const std::vector<NodeIds> &earlier);
  void explore(SpanFinder::State &state);
  /// Adds a state whose next states may have any of `nodes` as viable.
  uint32_t addBound(const NodeIds &nodes);
  std::optional<Excess> exploreAll();
  void addUpperBound();

  std::span<const Pattern> patterns;
  const Nfa &nfa;
  Budget &budget;
  Alphabet alphabet;
  Kinds before, after;
  std::vector<NodeIds> sources;
  /// For each kind before, and within that each kind after.
  std::vector<Openings> openings;

  SpanFinder finder;
  llvm::BumpPtrAllocator keyStorage;
  llvm::DenseMap<llvm::ArrayRef<uint32_t>, uint32_t> numbers;
  size_t numWords = 0, mostStates = SIZE_MAX;
  /// A node is marked if its element is `currentMark`.
  std::vector<uint64_t> marks;
  uint64_t currentMark = 0;
};
} // namespace

SpanFinderBuilder::SpanFinderBuilder(std::span<const Pattern> patterns,
                                     const Nfa &nfa, Budget &budget)
    : patterns(patterns), nfa(nfa), budget(budget),
      alphabet(patterns, nfa, budget), before(alphabet.alikeBefore),
      after(alphabet.alikeAfter), sources(nfa.nodes.size()),
      marks(nfa.nodes.size()) {
  for (auto [id, node] : llvm::enumerate(nfa.nodes))
    for (uint32_t next : node.next)
      sources[next].push_back(id);
  finder.backward = alphabet.makeAutomaton();
  finder.numKindsBefore = before.examples.size();
  finder.numKindsAfter = after.examples.size();
  for (auto [byte, kind] : llvm::enumerate(finder.kindsBefore))
    kind = before.of(byte <= UINT8_MAX ? getSide(byte) : Side::Edge);
}

NodeIds SpanFinderBuilder::listChoices(uint32_t from, Side sideBefore,
                                       Side sideAfter) {
  NodeIds choices, pending = {from};
  for (++currentMark; !pending.empty(); budget.spend(1)) {
    uint32_t id = pending.back();
    pending.pop_back();
    if (!mark(id))
      continue;
    const Node &node = nfa.nodes[id];
    if (node.kind == Node::Kind::End) {
      choices.push_back(SpanFinder::endsMatch | patterns[id].id);
      break;
    }
    if (node.kind == Node::Kind::Byte)
      choices.push_back(id);
    else if (node.kind == Node::Kind::Fork ||
             node.assertion.holds(sideBefore, sideAfter))
      llvm::append_range(pending, llvm::reverse(node.next));
  }
  numWords += choices.size() + 1;
  return choices;
}

Openings SpanFinderBuilder::listOpenings(Side sideBefore, Side sideAfter) {
  Openings found;
  for (auto [pattern, start] : llvm::zip_equal(patterns, nfa.starts)) {
    for (uint32_t choice : listChoices(start, sideBefore, sideAfter)) {
      bool isEmpty = choice & SpanFinder::endsMatch;
      if (isEmpty && pattern.isForUtf8 && sideAfter == Side::Continuation)
        break;
      found.choices.push_back(choice | (pattern.id & SpanFinder::isSilent));
      if (isEmpty)
        return found;
      found.ranks[choice] = found.choices.size() - 1;
    }
  }
  return found;
}

NodeIds SpanFinderBuilder::stepBack(const NodeIds &viable, Side sideBefore,
                                    Side sideAfter) {
  NodeIds earlier, pending = viable;
  llvm::append_range(pending, llvm::seq<uint32_t>(patterns.size()));
  ++currentMark;
  while (!pending.empty()) {
    uint32_t id = pending.back();
    pending.pop_back();
    budget.spend(1 + sources[id].size());
    for (uint32_t source : sources[id]) {
      const Node &node = nfa.nodes[source];
      if (node.kind == Node::Kind::Byte)
        earlier.push_back(source);
      else if ((node.kind == Node::Kind::Fork ||
                node.assertion.holds(sideBefore, sideAfter)) &&
               mark(source))
        pending.push_back(source);
    }
  }
  sortNodes(earlier, budget);
  return earlier;
}

uint32_t SpanFinderBuilder::intern(NodeIds &viable, uint32_t kindAfter) {
  budget.spend(stepsPerLookup + viable.size());
  viable.push_back(kindAfter);
  if (auto known = numbers.find(viable); known != numbers.end())
    return known->second;
  if (finder.states.size() >= mostStates)
    return finder.upperBound;
  numbers[llvm::ArrayRef(viable).copy(keyStorage)] = finder.states.size();
  viable.pop_back();
  numWords += 2 * viable.size() + finder.backward.numClasses;
  finder.states.push_back({viable, kindAfter, {}});
  return finder.states.size() - 1;
}

static uint32_t chooseOpening(const Openings &openings, const NodeIds &viable) {
  size_t best = openings.choices.size();
  if (best != 0 && openings.choices.back() & SpanFinder::endsMatch)
    --best;
  for (uint32_t node : viable)
    if (auto rank = openings.ranks.find(node); rank != openings.ranks.end())
      best = std::min<size_t>(best, rank->second);
  return best < openings.choices.size() ? openings.choices[best]
                                        : SpanFinder::noChoice;
}

void SpanFinderBuilder::explore(SpanFinder::State &state) {
  std::vector<NodeIds> earlier;
  for (auto [kind, side] : llvm::enumerate(before.examples)) {
    state.starts.push_back(chooseOpening(
        openings[kind * finder.numKindsAfter + state.after], state.viable));
    earlier.push_back(
        stepBack(state.viable, side, after.examples[state.after]));
  }
  addRow(earlier);
}

void SpanFinderBuilder::addRow(const std::vector<NodeIds> &earlier) {
  NodeIds viable;
  for (uint8_t byte : alphabet.examples) {
    const NodeIds &candidates = earlier[before.of(getSide(byte))];
    budget.spend(candidates.size() / 4);
    viable.clear();
    llvm::copy_if(candidates, std::back_inserter(viable),
                  [&](uint32_t id) { return nfa.nodes[id].bytes[byte]; });
    finder.backward.next.push_back(intern(viable, after.of(getSide(byte))));
  }
  // Nothing is read before the start of the text.
  finder.backward.next.push_back(0);
  finder.backward.matches.emplace_back();
}

uint32_t SpanFinderBuilder::addBound(const NodeIds &nodes) {
  uint32_t number = finder.states.size();
  finder.states.push_back({{}, 0, {}});
  addRow(std::vector(before.examples.size(), nodes));
  return number;
}

std::optional<Excess> SpanFinderBuilder::exploreAll() {
  // One number must be left for the upper bound.
  while (finder.states.size() < SpanFinder::maxStates) {
    if (finder.backward.countStates() == finder.states.size())
      return std::nullopt;
    SpanFinder::State &state = finder.states[finder.backward.countStates()];
    if (state.viable.size() > SpanFinder::maxViable)
      return Excess::Nodes;
    if (isTooLarge())
      return Excess::Steps;
    explore(state);
  }
  return Excess::States;
}

// A state of the upper run may have every node as viable, so large patterns get
// fewer such states.
void SpanFinderBuilder::addUpperBound() {
  NodeIds readers;
  for (auto [id, node] : llvm::enumerate(nfa.nodes))
    if (node.kind == Node::Kind::Byte)
      readers.push_back(id);
  size_t numStates = finder.states.size(),
         affordable = maxStepsForSpans / 16 /
                      (nfa.nodes.size() * alphabet.examples.size() + 1);
  finder.upperBound = numStates;
  mostStates = std::min<size_t>(
      numStates + std::min(maxUpperStates, affordable), SpanFinder::maxStates);
  addBound(readers);
  while (finder.backward.countStates() < finder.states.size())
    explore(finder.states[finder.backward.countStates()]);
  finder.states.resize(numStates);
}

std::variant<SpanFinder, Excess> SpanFinderBuilder::run() {
  for (Side sideBefore : before.examples)
    for (Side sideAfter : after.examples)
      openings.push_back(listOpenings(sideBefore, sideAfter));
  for (const Node &node : nfa.nodes) {
    if (isTooLarge())
      return Excess::Steps;
    for (Side sideBefore : before.examples)
      for (Side sideAfter : after.examples)
        finder.choices.push_back(
            node.kind == Node::Kind::Byte
                ? listChoices(node.next.front(), sideBefore, sideAfter)
                : NodeIds());
  }

  NodeIds none;
  intern(none, after.of(Side::Edge));
  if (std::optional<Excess> excess = exploreAll())
    return *excess;
  finder.lowerBound = addBound({});
  if (std::optional<Excess> excess = exploreAll())
    return *excess;
  addUpperBound();
  return std::move(finder);
}

static std::string explainExcess(Excess excess) {
  std::string advice = "; use fewer, or shorter counted repeats";
  if (excess == Excess::States)
    return "the patterns need more than " +
           std::to_string(SpanFinder::maxStates - 2) +
           " states to find where matches start" + advice;
  return excess == Excess::Nodes
             ? "the patterns are too large once their repeats are written out" +
                   advice
             : "the patterns take too long to compile" + advice;
}

std::variant<SpanFinder, std::string>
vyre::automata::compileSpanFinder(Patterns regexes, bool ignoresCase,
                                  std::span<const uint32_t> ids) {
  Parsed parsed = parseRegexes(regexes, ignoresCase);
  if (const auto *error = std::get_if<std::string>(&parsed))
    return *error;
  auto &patterns = std::get<std::vector<Pattern>>(parsed);
  for (auto [id, pattern] : llvm::zip_first(ids, patterns))
    pattern.id = id;
  Budget budget(maxStepsForSpans);
  std::variant<Nfa, Excess> nfa =
      Nfa::build(patterns, budget, /*isOrdered=*/true);
  if (const auto *excess = std::get_if<Excess>(&nfa))
    return explainExcess(*excess);
  auto built = SpanFinderBuilder(patterns, std::get<Nfa>(nfa), budget).run();
  if (const auto *excess = std::get_if<Excess>(&built))
    return explainExcess(*excess);
  return std::get<SpanFinder>(std::move(built));
}
