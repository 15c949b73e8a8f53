//===- SpanTable.cpp - A finder of spans on the device --------------------===//
//
// The words are the kinds of the bytes, a header, a row for each state, the
// bounds of each list of choices, and then those lists and the viable nodes.
//
//===----------------------------------------------------------------------===//

#include "SpanTable.h"
#include "vyre/Blocks/Order.h"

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

std::vector<uint32_t> SpanTable::layOut(const SpanFinder &finder) {
  uint32_t firstBound = FirstRow + finder.states.size() * rowWords;
  std::vector<uint32_t> words(finder.kindsBefore.begin(),
                              finder.kindsBefore.end());
  words.insert(words.end(), {finder.numKindsBefore, finder.numKindsAfter,
                             firstBound, finder.lowerBound, finder.upperBound});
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

U32 SpanTable::search(Range viable, U32 node) const {
  return findBoundary(viable.start, viable.getEnd(),
                      [&](U32 i) { return words.read()[i] < node; });
}

U32 SpanTable::getNode(U32 state, U32 number) const {
  return select(number == 0, SpanFinder::noChoice,
                words.read()[getViable(state).start + number - 1]);
}

U32 SpanTable::getNumber(U32 state, U32 node) const {
  Range viable = getViable(state);
  return select(node == SpanFinder::noChoice, 0,
                search(viable, node) - viable.start + 1);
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
          Range viable = getViable(state);
          U32 choice = table[at], found = search(viable, choice);
          If(found != viable.getEnd() && table[found] == choice,
             [] { Break(); });
          at += 1;
        });
  return table[at];
}

} // namespace vyre::match
