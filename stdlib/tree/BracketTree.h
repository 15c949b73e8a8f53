//===- BracketTree.h - Finding an open in a logarithmic walk ----*- C++ -*-===//
//
// Once its pairs cancel, a run of nodes is some closes and then some opens: the
// bicyclic monoid (Levien, 2022). A binary tree of such runs leads from any
// place to an open that encloses it. One tree covers a tile's nodes, and
// another the tiles.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_TREE_BRACKETTREE_H
#define VYRE_STDLIB_TREE_BRACKETTREE_H

#include "vyre/Blocks/Monoid.h"

namespace vyre::tree {

using namespace dsl;

/// Consecutive nodes.
struct Segment {
  static Type getType(Type total);
  static Segment fromValue(Value segment);
  Value toValue() const;

  /// The numbers of unmatched brackets: those whose partners are not in the
  /// segment.
  U32 closes, opens;
  /// The combination of all the nodes' values.
  Value total;
};

/// Where a search for an open ended.
struct Match {
  Bool isFound;
  /// The leaf that has the open.
  U32 leaf;
  /// How many unmatched opens come after the one that is sought: within that
  /// leaf, or if it was not found, within what precedes the tree.
  U32 skip;
};

class BracketTree {
public:
  /// A tree in workgroup memory, over a leaf from each invocation. Their number
  /// is a power of two.
  static BracketTree build(Kernel &k, const Monoid &monoid,
                           const Segment &leaf);

  /// A tree in a buffer, which has two elements for each leaf. `fanout` is a
  /// power of two, for which `build` has room.
  BracketTree(Value buffer, uint32_t fanout);

  /// Fills in the buffer of a tree whose leaves are set.
  static void complete(Program &p, const Monoid &monoid, AnyArray &buffer,
                       uint32_t fanout);

  /// The 2^level leaves from `begin`, which is a multiple of their number.
  Segment get(U32 begin, U32 level = 0) const;
  void set(U32 begin, U32 level, const Segment &segment) const;
  /// Of a tree in workgroup memory.
  Segment getRoot() const { return get(0, std::countr_zero(width)); }

  /// Finds the open that is innermost just before leaf `end`, if `skip` are
  /// closed first. Prepends the leaves that it passes over to `between`.
  Match findOpen(U32 end, U32 skip, Accumulator &between) const;

  /// For a tree in workgroup memory. If no later leaf closes the last open of
  /// `leaf`, this appends the later leaves to `after`, and calls `visit` with
  /// the number of unmatched opens among them.
  void ifUnmatched(U32 leaf, Accumulator &after,
                   const std::function<void(U32)> &visit) const;

private:
  BracketTree(Value memory, uint32_t width, U32 top)
      : memory(memory), width(width), top(top) {}

  U32 locate(U32 begin, U32 level) const;

  Value memory;
  /// The number of leaves, or 0 in a buffer.
  uint32_t width = 0;
  /// The highest level that is filled in.
  U32 top;
};

} // namespace vyre::tree

#endif // VYRE_STDLIB_TREE_BRACKETTREE_H
