//===- Table.cpp - An automaton on the device -----------------------------===//

#include "Table.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

/// Enough for 32 states without classes. More would leave room for too few
/// workgroups.
constexpr uint32_t maxSharedWords = 9 << 10;

Table Table::embed(Program &p, const automata::Automaton &automaton) {
  Table table = {Array<U32>(Value()), automaton.numClasses,
                 automaton.countStates(), 0};
  std::vector<uint32_t> words(automaton.classes.begin(),
                              automaton.classes.end());
  words.resize(table.getRow(automaton.countStates()));
  const uint32_t *next = automaton.next.data();
  const std::vector<uint32_t> *lists = automaton.matches.data();
  for (uint32_t state = 0; state < automaton.countStates(); ++state) {
    uint32_t *row = &words[table.getRow(state)];
    for (uint32_t column = 0; column <= table.numClasses; ++column, ++next)
      *row++ = table.getRow(*next) | (lists[*next].empty() ? 0 : hasList);
    *row++ = words.size();
    *row = lists[state].size();
    words.insert(words.end(), lists[state].begin(), lists[state].end());
  }
  table.words = p.embed(words);
  table.size = words.size();
  table.memory = automaton.memory;
  table.looksAhead = automaton.looksAhead;
  return table;
}

Walker::Walker(Kernel &k, const Target &target, const Table &table, Bytes text)
    : table(table), text(text),
      numShared(
          std::min({table.size, target.maxSharedBytes / 4, maxSharedWords})),
      shared(k.shared<U32>(numShared, uninit)) {
  Input<U32> words = table.words.read();
  For(4 * k.localIndex(), min(words.length(), numShared),
      4 * k.getNumInvocations(),
      [&](U32 i) { shared.store(i, words.load<4>(i)); });
  k.barrier(Ordered::Workgroup);
}

U32 Walker::read(U32 position) const {
  if (numShared == table.size)
    return shared[position];
  Var<U32> word;
  If(position < numShared, [&] { word = shared[position]; }).Else([&] {
    word = table.words.read()[position];
  });
  return word;
}

U32 Walker::step(U32 row, U32 column, U32 offset, const Visitor &visit) const {
  U32 entry = read(row + column), next = entry & ~Table::hasList;
  if (visit)
    If(entry >= Table::hasList, [&] {
      U32 list = next + table.getListColumn();
      visit({read(list), read(list + 1)}, offset + (table.looksAhead ? 0 : 1));
    });
  return next;
}

U32 Walker::walk(U32 first, const Range &range, const Visitor &visit) const {
  // With 256 classes, each byte is its own.
  auto classify = [&](U32 byte) -> U32 {
    if (table.numClasses == 256)
      return byte;
    return shared[byte];
  };
  Var<U32> row = first;
  U32 endOfQuads = range.start + range.length / quadSize * quadSize;
  For(range.start, endOfQuads, quadSize, [&](U32 start) {
    U32x4 quad = text.loadWords(start & -quadSize);
    For(0, 4, [&](U32 i) {
      U32 word = select(i < 2, select(i == 0, quad[0], quad[1]),
                        select(i == 2, quad[2], quad[3]));
      for (uint32_t j = 0; j < 4; ++j)
        row = step(row, classify(getByte(word, j)), start + 4 * i + j, visit);
    });
  });
  For(endOfQuads, range.getEnd(), [&](U32 offset) {
    row = step(row, classify(U32(text[offset])), offset, visit);
  });
  return row;
}

void Walker::finish(U32 row, const Visitor &visit) const {
  if (table.looksAhead)
    step(row, table.getEndColumn(), text.length(), visit);
}

} // namespace vyre::match
