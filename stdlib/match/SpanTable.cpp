//===- SpanTable.cpp - A finder of spans on the device --------------------===//
//
// The words are the kinds of the bytes, a header, a row for each state, the
// bounds of each list of choices, and then those lists, the viable nodes, and a
// hash set of the pairs of a state and a viable node that a choice may ask for.
//
//===----------------------------------------------------------------------===//

#include "SpanTable.h"
#include "automata/Nfa.h"
#include "vyre/Blocks/Order.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MathExtras.h"

namespace vyre::match {

using automata::SpanFinder;

namespace {
enum HeaderWord : uint32_t {
  NumKindsBefore = Table::numBytes + 1,
  NumKindsAfter,
  FirstBound,
  LowerBound,
  UpperBound,
  FirstSlot,
  SlotShift,
  FirstRow
};
enum RowField : uint32_t { ViableStart, ViableLength, KindAfter, Step, Starts };
} // namespace

/// With room for a start after every kind of byte.
constexpr uint32_t rowWords = Starts + 6;
constexpr uint32_t leastWidth = 16, classesPerSize = 32,
                   maxStatesForBytes = 1 << 12;

static uint32_t makeStep(const SpanFinder &finder, uint32_t state) {
  bool mayStart =
      state < finder.states.size() &&
      std::ranges::any_of(finder.states[state].starts, std::identity());
  return state | (mayStart ? SpanFinder::maxStates : 0);
}

static Table embedBackward(Program &p, const SpanFinder &finder) {
  const automata::Automaton &automaton = finder.backward;
  // A column for each byte saves a lookup, if the table is small enough.
  uint32_t numClasses = llvm::alignTo(automaton.numClasses, classesPerSize);
  if (automaton.countStates() <= maxStatesForBytes)
    numClasses = Table::numBytes;
  std::vector<uint16_t> steps(automaton.classes.begin(),
                              automaton.classes.end());
  for (uint32_t state = 0; state < automaton.countStates(); ++state) {
    for (uint32_t column = 0; column <= numClasses; ++column) {
      uint32_t own = numClasses == Table::numBytes && column < numClasses
                         ? automaton.classes[column]
                         : std::min(column, automaton.numClasses);
      steps.push_back(makeStep(finder, automaton.getRow(state)[own]));
    }
  }
  Array<U16> embedded = p.embed(steps);
  return {.steps = embedded,
          .numClasses = numClasses,
          .numStates =
              U32((embedded.capacity() - Table::numBytes) / (numClasses + 1)) -
              uint32_t(automaton.countStates() - finder.states.size()),
          .start = 0,
          .firstAccepting = SpanFinder::maxStates,
          .stateMask = SpanFinder::maxStates - 1};
}

/// No key is 0, which stands for an empty slot, since no viable node is.
template <typename Word>
static Word makeKey(Word state, Word node) {
  static_assert(SpanFinder::maxStates * automata::Nfa::maxNodes - 1 <=
                UINT32_MAX);
  return node * SpanFinder::maxStates + state;
}

template <typename Word>
static Word hashKey(Word key, Word shift) {
  constexpr uint32_t goldenRatio = 0x9e3779b9;
  return key * goldenRatio >> shift;
}

/// A search goes up from a key's hash until it comes to an empty slot.
static void appendHashSet(const SpanFinder &finder,
                          std::vector<uint32_t> &words) {
  llvm::DenseSet<uint32_t> asked;
  for (llvm::ArrayRef<uint32_t> choices : finder.choices)
    if (!choices.empty())
      asked.insert_range(choices.drop_back());
  std::vector<uint32_t> keys;
  for (uint32_t state = 0; state < finder.states.size(); ++state)
    for (uint32_t node : finder.states[state].viable)
      if (asked.contains(node))
        keys.push_back(makeKey(state, node));

  uint32_t numBits = llvm::Log2_64_Ceil(keys.size() * 3 / 2 + 2),
           first = words.size();
  words[FirstSlot] = first;
  words[SlotShift] = 32 - numBits;
  words.resize(first + (size_t(1) << numBits));
  for (uint32_t key : keys) {
    auto slot = std::find(words.begin() + first + hashKey(key, 32 - numBits),
                          words.end(), 0);
    if (slot == words.end())
      words.push_back(key);
    else
      *slot = key;
  }
}

std::vector<uint32_t> SpanTable::layOut(const SpanFinder &finder) {
  uint32_t firstBound = FirstRow + finder.states.size() * rowWords;
  std::vector<uint32_t> words(finder.kindsBefore.begin(),
                              finder.kindsBefore.end());
  words.insert(words.end(),
               {finder.numKindsBefore, finder.numKindsAfter, firstBound,
                finder.lowerBound, finder.upperBound, 0, 0});
  words.resize(firstBound + finder.choices.size() + 1);
  for (size_t i = 0; i < finder.choices.size(); ++i) {
    words[firstBound + i] = words.size();
    std::ranges::copy(finder.choices[i], std::back_inserter(words));
  }
  words[firstBound + finder.choices.size()] = words.size();
  for (size_t number = 0; number < finder.states.size(); ++number) {
    const SpanFinder::State &state = finder.states[number];
    size_t row = FirstRow + number * rowWords;
    words[row + Step] = makeStep(finder, number);
    words[row + ViableStart] = words.size();
    words[row + ViableLength] = state.viable.size();
    words[row + KindAfter] = state.after;
    std::ranges::copy(state.starts, &words[row + Starts]);
    std::ranges::copy(state.viable, std::back_inserter(words));
  }
  // It comes last, so that a search which passes its end reads an empty slot.
  appendHashSet(finder, words);
  return words;
}

SpanTable::SpanTable(Program &p, const SpanFinder &finder)
    : backward(embedBackward(p, finder)), width(leastWidth),
      words(p.embed(layOut(finder))) {
  for (const SpanFinder::State &state : finder.states)
    while (width <= state.viable.size())
      width *= 4;
}

U32 SpanTable::readState(U32 state, U32 field) const {
  return words.read()[FirstRow + state * rowWords + field];
}

U32 SpanTable::getLowerBound() const { return words.read()[LowerBound]; }

U32 SpanTable::getUpperBound() const { return words.read()[UpperBound]; }

U32 SpanTable::getStep(U32 state) const { return readState(state, Step); }

Range SpanTable::getViable(U32 state) const {
  return {readState(state, ViableStart), readState(state, ViableLength)};
}

Bool SpanTable::isViable(U32 state, U32 node) const {
  Input<U32> table = words.read();
  U32 key = makeKey(state, node);
  Var<U32> slot = table[FirstSlot] + hashKey(key, table[SlotShift]), found;
  Loop([&] {
    found = table[slot];
    If(found == key || found == 0, [] { Break(); });
    slot += 1;
  });
  return found == key;
}

U32 SpanTable::getNode(U32 state, U32 number) const {
  return select(number == 0, SpanFinder::noChoice,
                words.read()[getViable(state).start + number - 1]);
}

U32 SpanTable::getNumber(U32 state, U32 node) const {
  Range viable = getViable(state);
  U32 index = findBoundary(viable.start, viable.getEnd(),
                           [&](U32 i) { return words.read()[i] < node; });
  return select(node == SpanFinder::noChoice, 0, index - viable.start + 1);
}

U32 SpanTable::chooseStart(U32 state, U32 kindBefore) const {
  return readState(state, Starts + kindBefore);
}

// The node was viable, so if no other choice is, the last one must be.
U32 SpanTable::chooseNext(U32 node, U32 state, U32 kindBefore) const {
  Input<U32> table = words.read();
  U32 list =
      (node * table[NumKindsBefore] + kindBefore) * table[NumKindsAfter] +
      readState(state, KindAfter);
  Range choices = Range::read(table, table[FirstBound] + list, UINT32_MAX);
  Var<U32> at = choices.start;
  While([&] { return at + 1 < choices.getEnd(); },
        [&] {
          If(isViable(state, table[at]), [] { Break(); });
          at += 1;
        });
  return table[at];
}

} // namespace vyre::match
