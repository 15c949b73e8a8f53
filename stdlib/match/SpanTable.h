//===- SpanTable.h - A finder of spans on the device ------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_SPANTABLE_H
#define VYRE_STDLIB_MATCH_SPANTABLE_H

#include "Table.h"
#include "automata/SpanFinder.h"

namespace vyre::match {

/// An automata::SpanFinder. Little about it is a constant of a kernel, so that
/// the finders of one program share their kernels.
///
/// The functions that take values of the device are for the body of a `launch`.
class SpanTable {
public:
  SpanTable(Program &p, const automata::SpanFinder &finder);

  /// For the start of the text, `byte` is 256.
  U32 getKindBefore(U32 byte) const { return words.read()[byte]; }
  U32 getLowerBound() const;
  U32 getUpperBound() const;
  /// A step that leads to `state`.
  U32 getStep(U32 state) const;
  /// These give a choice, at a position that has this backward state.
  U32 chooseStart(U32 state, U32 kindBefore) const;
  U32 chooseNext(U32 node, U32 state, U32 kindBefore) const;

  /// A state's viable nodes are numbered from 1, and 0 stands for no node.
  U32 countViable(U32 state) const { return getViable(state).length; }
  U32 getNode(U32 state, U32 number) const;
  U32 getNumber(U32 state, U32 node) const;

  /// A step accepts if a match may start at its position.
  Table backward;
  /// It is above the number of every viable node.
  uint32_t width;

private:
  static std::vector<uint32_t> layOut(const automata::SpanFinder &finder);
  U32 readState(U32 state, U32 field) const;
  Range getViable(U32 state) const;
  /// Only for a node that is before the last in some list of choices.
  Bool isViable(U32 state, U32 node) const;

  Array<U32> words;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_SPANTABLE_H
