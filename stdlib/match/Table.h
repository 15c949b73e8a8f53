//===- Table.h - An automaton on the device ---------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_TABLE_H
#define VYRE_STDLIB_MATCH_TABLE_H

#include "vyre/Automata/Automaton.h"
#include "vyre/Blocks/Ranges.h"

namespace vyre::match {

using namespace dsl;

/// The words are each byte's class, then a row for each state, then lists of
/// ids. A row has a step for each class and for the end of the text, and then
/// where its list is and how long. A step is the position of the next row.
struct Table {
  static Table embed(Program &p, const automata::Automaton &automaton);

  static constexpr uint32_t firstRow = 256;
  /// Set in a step to a state that has a list.
  static constexpr uint32_t hasList = 1U << 31;

  uint32_t getEndColumn() const { return numClasses; }
  uint32_t getListColumn() const { return numClasses + 1; }
  /// Odd, so that a column is spread over all banks of workgroup memory.
  uint32_t getStride() const { return (numClasses + 3) | 1; }
  template <typename T>
  T getRow(T state) const {
    return firstRow + state * getStride();
  }
  U32 getState(U32 row) const { return (row - firstRow) / getStride(); }

  Array<U32> words;
  uint32_t numClasses;
  U32 numStates, start;
  /// The number of words, if it is known now.
  uint32_t size = UINT32_MAX;
  /// As in automata::Automaton.
  uint32_t memory = 0;
  bool looksAhead = false;
};

/// Runs a table's automaton over a text, in the body of a `launch`.
class Walker {
public:
  /// The whole workgroup calls it, to share as much of the table as fits.
  Walker(Kernel &k, const Target &target, const Table &table, Bytes text);

  /// Visits a state's list of ids, and where those matches end.
  using Visitor = std::function<void(Range list, U32 end)>;

  /// Gives the row after `range`, which starts at a multiple of 16.
  U32 walk(U32 row, const Range &range, const Visitor &visit = nullptr) const;
  /// Takes the step for the end of the text.
  void finish(U32 row, const Visitor &visit) const;
  U32 read(U32 position) const;

private:
  U32 step(U32 row, U32 column, U32 offset, const Visitor &visit) const;

  const Table &table;
  Bytes text;
  uint32_t numShared;
  Buffer<U32> shared;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_TABLE_H
