//===- Frontier.h - Spreading along edges, round by round -------*- C++ -*-===//

#ifndef VYRE_BLOCKS_FRONTIER_H
#define VYRE_BLOCKS_FRONTIER_H

#include "vyre/Blocks/Graph.h"

namespace vyre::dsl {

/// The work list of a breadth-first traversal: the items that the next round
/// visits. Each node has `width` consecutive items, and an edge leads from item
/// i of its source to item i of its target. The list, and the decision to make
/// another round, stay on the device.
class Frontier {
public:
  Frontier(Program &p, const Graph &graph, U32 width);

  /// Kernel code for a round, whose number counts from 1. It may use up to
  /// three buffers of its own.
  struct Rules {
    /// What an item sends along its edges.
    std::function<U32(U32 item, U32 round)> send;
    /// Delivers a message to an item, and tells whether the next round must
    /// visit that item. It may give true only once for an item in a round.
    std::function<Bool(U32 item, U32 message, U32 round)> receive;
    /// The buffers that `send` and `receive` write to.
    std::vector<std::reference_wrapper<AnyArray>> carry;
  };

  /// In a `launch` before `spread`, adds an item, at most once.
  void add(U32 item) { enqueue(item, 0); }
  /// Makes rounds until one adds no item, or up to `maxRounds`.
  void spread(const Rules &rules, U32 maxRounds);
  /// In a `launch` after `spread`, makes `status` a failure if items were still
  /// left after `maxRounds`.
  void judge(Status &status) const;

private:
  class Round;

  U32 locate(U32 round, U32 place) const;
  void enqueue(U32 item, U32 round);
  void runNarrowRounds(Kernel &k, const Rules &rules, U32 maxRounds);

  Program &p;
  const Graph &graph;
  U32 width, numItems;
  Array<U32> queue, control;
};

/// Sets of bits, a word for each item, that flow along edges to a fixed point.
/// A round moves only the bits that the last one set.
class BitFlow {
public:
  BitFlow(Program &p, const Graph &graph, U32 width);

  /// In a `launch` before `spread`, has an item send these bits.
  void seed(U32 item, U32 bits);
  /// An item does not pass on the bits that it has in `blocked`.
  void spread(const std::optional<Array<U32>> &blocked, U32 maxRounds);

  /// The bits that have arrived. It starts zeroed.
  Array<U32> sets;
  Frontier frontier;

private:
  /// What each item has yet to send, for even and for odd rounds.
  Array<U32> unsent;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_FRONTIER_H
