//===- EdgeList.h - The ports edges and node_count --------------*- C++ -*-===//

#ifndef VYRE_STDLIB_GRAPH_EDGELIST_H
#define VYRE_STDLIB_GRAPH_EDGELIST_H

#include "vyre/Builder/Builder.h"

namespace vyre::graph {

struct EdgeList {
  enum Code : uint32_t { NodeOutOfRange = 1 };

  explicit EdgeList(dsl::Expansion &e)
      : edges(e.input<dsl::U32>("edges")),
        numNodes(e.requiredScalar<dsl::U32>("node_count")) {
    e.require(edges.capacity() % 2 == 0,
              "'edges' has an odd number of words, but an edge is a pair");
  }

  dsl::Array<dsl::U32> edges;
  dsl::U32 numNodes;
};

} // namespace vyre::graph

#endif // VYRE_STDLIB_GRAPH_EDGELIST_H
