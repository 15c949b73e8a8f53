//===- Table.h - An automaton on the device ---------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_TABLE_H
#define VYRE_STDLIB_MATCH_TABLE_H

#include "automata/Automaton.h"
#include "vyre/Blocks/Ranges.h"

namespace vyre::match {

using namespace dsl;

/// `steps` has each byte's class, and then a row for each state with a step for
/// each class and for the end of the text. A step is the next state, and tells
/// without another lookup whether that one accepts. The cache serves it better
/// than workgroup memory, which would leave room for fewer workgroups.
///
/// The functions that take values of the device are for the body of a `launch`.
struct Table {
  static Table embed(Program &p, const automata::Automaton &automaton);

  static constexpr uint32_t numBytes = 256;

  template <typename T>
  T getRow(T state) const {
    return numBytes + state * (numClasses + 1);
  }
  U32 getState(U32 step) const { return step & stateMask; }
  Bool accepts(U32 step) const { return step >= firstAccepting; }

  /// With a class for each byte, the bytes are the classes.
  U32 classify(U32 byte) const {
    return numClasses == numBytes ? byte : U32(steps.read()[byte]);
  }
  U32 follow(U32 step, U32 column) const {
    return U32(steps.read()[getRow(getState(step)) + column]);
  }
  /// The step after `step` for the byte at `offset`, which may be the end.
  U32 advance(U32 step, Bytes text, U32 offset) const;

  /// These count and visit, in order, the ids of the patterns that an accepting
  /// step has matched.
  U32 countIds(U32 step) const;
  void forEachId(U32 step, const std::function<void(U32)> &visit) const;

  Array<U16> steps;
  uint32_t numClasses;
  U32 numStates, start;
  uint32_t firstAccepting, stateMask = UINT16_MAX;
  /// The word of `steps` at which the lists of pattern ids start: first the
  /// bounds of each accepting state's list, and then the ids. With no lists, a
  /// match's id is its state.
  std::optional<uint32_t> lists = std::nullopt;
  /// As in automata::Automaton.
  uint32_t memory = 0;
  bool looksAhead = false;
  /// Its memory has no bound, but what it does after a line feed does not
  /// depend on what came before.
  bool forgetsLines = false;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_TABLE_H
