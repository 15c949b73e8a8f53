//===- Determinize.cpp - Expressions to an automaton ----------------------===//
//
// Whether an assertion holds depends on the next byte, so a state keeps the
// nodes from before their assertions are followed, and a match is known one
// byte late.
//
// In `a.{0,40}b`, every `a` of the last 40 bytes has a node in the gap, which
// would make 2^40 states. But the latest `a` can match all that the others can,
// so a state keeps only its node.
//
//===----------------------------------------------------------------------===//

#include "Alphabet.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Allocator.h"

using namespace vyre::automata;

namespace {
struct State {
  /// Both ascend. `matches` has the ids of patterns.
  llvm::ArrayRef<uint32_t> nodes, matches;
  Side before;
};

/// What a state reaches without reading a byte.
struct Closure {
  NodeIds byteNodes, matches;
};

class Determinizer {
public:
  Determinizer(std::span<const Pattern> patterns, const Nfa &nfa,
               const Alphabet &alphabet, bool readsCodes, Budget &budget);
  std::variant<Automaton, Excess> run(uint32_t maxStates);

private:
  void follow(llvm::ArrayRef<uint32_t> from, Side before, Side after,
              bool isWithinCharacter, Closure &closure);
  void close(const State &state, Side after, bool mayStart, Closure &closure);
  /// Drops the nodes from which others of `ids` can match all that they can.
  void prune(NodeIds &ids);
  uint32_t intern(NodeIds &ids, llvm::ArrayRef<uint32_t> matches, Side before);
  void addRow(State state);

  std::span<const Pattern> patterns;
  const Nfa &nfa;
  Budget &budget;
  const Alphabet &alphabet;
  bool readsCodes;
  Automaton automaton;

  llvm::BumpPtrAllocator keyStorage;
  llvm::DenseMap<llvm::ArrayRef<uint32_t>, uint32_t> numbers;
  std::vector<State> states;
  size_t numWords = 0;

  /// A node is marked if its element is `currentMark`.
  std::vector<uint64_t> marks;
  uint64_t currentMark = 0;
  /// Scratch, which is kept to save allocations.
  std::array<std::array<Closure, numSides>, 2> closures;
  NodeIds pending, key;
};
} // namespace

Determinizer::Determinizer(std::span<const Pattern> patterns, const Nfa &nfa,
                           const Alphabet &alphabet, bool readsCodes,
                           Budget &budget)
    : patterns(patterns), nfa(nfa), budget(budget), alphabet(alphabet),
      readsCodes(readsCodes), automaton(alphabet.makeAutomaton()),
      marks(nfa.nodes.size()) {
  automaton.looksAhead = true;
  if (!readsCodes)
    return;
  automaton.numClasses *= 2;
  for (auto [code, codeClass] : llvm::enumerate(automaton.classes))
    codeClass = code % automaton.numClasses;
}

void Determinizer::follow(llvm::ArrayRef<uint32_t> from, Side before,
                          Side after, bool isWithinCharacter,
                          Closure &closure) {
  for (pending = from; !pending.empty(); budget.spend(1)) {
    uint32_t id = pending.back();
    pending.pop_back();
    if (std::exchange(marks[id], currentMark) == currentMark)
      continue;
    const Node &node = nfa.nodes[id];
    if (node.kind == Node::Kind::Byte)
      closure.byteNodes.push_back(id);
    else if (node.kind == Node::Kind::Fork ||
             node.assertion.holds(before, after))
      llvm::append_range(pending, node.next);
    else if (node.kind == Node::Kind::End &&
             !(isWithinCharacter && patterns[id].isForUtf8))
      closure.matches.push_back(patterns[id].id);
  }
}

void Determinizer::close(const State &state, Side after, bool mayStart,
                         Closure &closure) {
  closure.byteNodes.clear();
  closure.matches.clear();
  ++currentMark;
  follow(state.nodes, state.before, after, /*isWithinCharacter=*/false,
         closure);
  // The ends that only the starts reach are those of empty matches.
  if (mayStart)
    follow(nfa.starts, state.before, after, after == Side::Continuation,
           closure);
  sortNodes(closure.matches, budget);
}

void Determinizer::prune(NodeIds &ids) {
  struct Member : PlaceInSeries {
    uint32_t node;
  };
  llvm::SmallVector<Member, 32> members;
  for (uint32_t id : ids)
    for (const PlaceInSeries &place : nfa.nodes[id].places)
      members.push_back({place, id});
  budget.spend(4 * members.size());
  llvm::sort(members, [](const Member &a, const Member &b) {
    return std::tie(a.series, a.least, b.most) <
           std::tie(b.series, b.least, a.most);
  });

  // Of each series, keep the fewest nodes that cover the same counts. A node
  // that was dropped from one series covers nothing in another.
  ++currentMark;
  llvm::SmallVector<Member, 32> kept;
  for (const Member &member : members) {
    if (marks[member.node] == currentMark)
      continue;
    if (!kept.empty() && kept.back().series != member.series)
      kept.clear();
    if (!kept.empty() && member.most <= kept.back().most) {
      marks[member.node] = currentMark;
      continue;
    }
    if (kept.size() >= 2 && member.least <= kept[kept.size() - 2].most + 1)
      marks[kept.pop_back_val().node] = currentMark;
    kept.push_back(member);
  }
  llvm::erase_if(ids, [&](uint32_t id) { return marks[id] == currentMark; });
}

uint32_t Determinizer::intern(NodeIds &ids, llvm::ArrayRef<uint32_t> matches,
                              Side before) {
  budget.spend(stepsPerLookup + 2 * ids.size() + matches.size());
  sortNodes(ids, budget);
  ids.erase(llvm::unique(ids), ids.end());
  prune(ids);
  key = ids;
  llvm::append_range(key, matches);
  key.push_back(matches.size() * numSides + size_t(before));
  if (auto known = numbers.find(key); known != numbers.end())
    return known->second;

  llvm::ArrayRef<uint32_t> stored = llvm::ArrayRef(key).copy(keyStorage);
  numbers[stored] = states.size();
  states.push_back({stored.take_front(ids.size()),
                    stored.slice(ids.size(), matches.size()), before});
  numWords += key.size() + matches.size() + automaton.numClasses + 1;
  return states.size() - 1;
}

void Determinizer::addRow(State state) {
  automaton.matches.push_back(state.matches);
  auto mayStarts = llvm::seq(readsCodes ? 0 : 1, 2);
  for (int mayStart : mayStarts)
    for (size_t after : llvm::seq(numSides))
      if (alphabet.alikeAfter[after] == Side(after))
        close(state, Side(after), mayStart, closures[mayStart][after]);
  NodeIds next;
  for (uint8_t byte : alphabet.examples) {
    auto side = size_t(getSide(byte));
    for (int mayStart : mayStarts) {
      const Closure &closure =
          closures[mayStart][size_t(alphabet.alikeAfter[side])];
      next.clear();
      for (uint32_t id : closure.byteNodes)
        if (nfa.nodes[id].bytes[byte])
          next.push_back(nfa.nodes[id].next.front());
      budget.spend(closure.byteNodes.size() / 4);
      automaton.next.push_back(
          intern(next, closure.matches, alphabet.alikeBefore[side]));
    }
  }
  next.clear();
  automaton.next.push_back(intern(
      next, closures[!readsCodes][size_t(Side::Edge)].matches, Side::Edge));
}

std::variant<Automaton, Excess> Determinizer::run(uint32_t maxStates) {
  NodeIds none;
  intern(none, {}, Side::Edge);
  for (size_t number = 0; number < states.size(); ++number) {
    if (budget.isSpent())
      return Excess::Steps;
    if (states.size() > maxStates || numWords > maxStateWords)
      return Excess::States;
    addRow(states[number]);
  }
  return std::move(automaton);
}

std::variant<Automaton, Excess>
vyre::automata::determinize(std::span<const Pattern> patterns,
                            uint32_t maxStates, Budget &budget) {
  std::variant<Nfa, Excess> nfa = Nfa::build(patterns, budget);
  if (const auto *excess = std::get_if<Excess>(&nfa))
    return *excess;
  Alphabet alphabet(patterns, std::get<Nfa>(nfa), budget);
  return Determinizer(patterns, std::get<Nfa>(nfa), alphabet,
                      /*readsCodes=*/false, budget)
      .run(maxStates);
}

std::variant<Automaton, Excess>
vyre::automata::determinizeStage(const Pattern &pattern,
                                 const Alphabet &alphabet, bool isFirst,
                                 uint32_t maxStates, Budget &budget) {
  std::variant<Nfa, Excess> nfa = Nfa::build({&pattern, 1}, budget);
  if (const auto *excess = std::get_if<Excess>(&nfa))
    return *excess;
  return Determinizer({&pattern, 1}, std::get<Nfa>(nfa), alphabet, !isFirst,
                      budget)
      .run(maxStates);
}
