//===- Columns.cpp - An automaton for many runs on one text ---------------===//

#include "Columns.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

U64 Columns::getSize(const Table &table, uint32_t stride) {
  uint32_t numColumns = table.numClasses * (stride == 2 ? table.numClasses : 1);
  return U64(table.numStates) * (numColumns * sizeof(uint16_t));
}

// A column's number has the first class as its lowest digit.
Columns::Columns(Program &p, const Table &table, uint32_t stride, Bool isWanted)
    : table(table), stride(stride),
      next(p.alloc<U16>(
          select(isWanted, getSize(table, stride) / sizeof(uint16_t), 0),
          uninit)) {
  p.launchEach("match_columns", next.capacity(), [&](Kernel &, U32 index) {
    U32 step = index % capture(table.numStates),
        column = index / capture(table.numStates);
    for (uint32_t i = 0; i < stride; ++i, column /= table.numClasses)
      step = table.follow(step, column % table.numClasses);
    next.write()[index] = U16(table.getState(step));
  });
}

U32 Columns::walk(U32 first, const Text &text, const Range &range) const {
  auto findColumn = [&](U32 word, uint32_t position) {
    if (table.numClasses == Table::numBytes)
      return word >> 8 * position & ((1 << 8 * stride) - 1);
    U32 column = 0;
    for (uint32_t i = stride; i-- > 0;)
      column = column * table.numClasses +
               table.classify(getByte(word, position + i));
    return column;
  };
  Var<U32> state = first;
  visitBlocks(text, range, [&](const U32x4 &quad) {
    for (uint32_t i = 0; i < quadSize; i += stride) {
      U32 column = findColumn(quad[i / 4], i % 4);
      state = U32(next.read()[column * capture(table.numStates) + state]);
    }
    return Mark();
  });
  return state;
}

} // namespace vyre::match
