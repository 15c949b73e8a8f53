//===- Graph.h - A directed graph as lists of edges -------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_GRAPH_H
#define VYRE_BLOCKS_GRAPH_H

#include "vyre/Blocks/Records.h"
#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {

enum GraphCode : uint32_t {
  BadEdgeOffset = 1,
  BadTarget = 2,
  BadStart = 3,
  RoundsRanOut = 4
};

std::string explainGraphCode(const Failure &failure);

/// A graph in compressed sparse row form: record i of `edges` holds the targets
/// of node i's edges. A malformed graph appears to have no nodes.
struct Graph {
  /// The op's `edge_offsets` and `targets`.
  static Graph of(Expansion &e);

  /// The same graph with each edge turned round.
  Graph reverse(Program &p) const;
  /// For each edge, the node that it leaves.
  Array<U32> listSources(Program &p) const;

  /// The rest is for the body of a `launch`.
  U32 countNodes() const { return edges.count(); }
  Input<U32> getTargets() const { return Input<U32>(edges.data.readAny()); }
  /// Makes `status` a failure if the graph is malformed.
  void judge(Status &status) const;

  Records edges;
  Array<U32> faults;
};

/// The op's `max_rounds`; by default, no limit.
U32 getMaxRounds(const Expansion &e);

/// The nodes at `port`; by default, node 0 if there is one.
Array<U32> getStarts(Expansion &e, std::string_view port, const Graph &graph);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_GRAPH_H
