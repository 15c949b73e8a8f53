//===- Columns.h - An automaton for many runs on one text -------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_COLUMNS_H
#define VYRE_STDLIB_MATCH_COLUMNS_H

#include "Walk.h"

namespace vyre::match {

/// For each string of `stride` classes, the state to which it leads from each
/// state. Lanes that walk one text from different states read neighbouring
/// elements of this, where in a Table each would read a row of its own.
class Columns {
public:
  /// `stride` is 1 or 2. Unless `isWanted`, the table is left empty and must
  /// not be walked.
  Columns(Program &p, const Table &table, uint32_t stride,
          Bool isWanted = true);

  /// In bytes.
  static U64 getSize(const Table &table, uint32_t stride);

  /// In the body of a `launch`, the state after `range`, which is whole blocks.
  U32 walk(U32 state, const Text &text, const Range &range) const;

private:
  const Table &table;
  uint32_t stride;
  Array<U16> next;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_COLUMNS_H
