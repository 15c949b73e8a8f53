//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_GRAPH_EXPANSIONS_H
#define VYRE_STDLIB_GRAPH_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::graph {

void expandConnectedComponents(dsl::Expansion &e);
void expandAdjacency(dsl::Expansion &e);
std::string explainEdgeList(const Failure &failure);

void expandBreadthFirst(dsl::Expansion &e);
void expandReachability(dsl::Expansion &e);
std::string explainSearch(const Failure &failure);

void expandDepthFirst(dsl::Expansion &e);
std::string explainDepthFirst(const Failure &failure);

} // namespace vyre::graph

#endif // VYRE_STDLIB_GRAPH_EXPANSIONS_H
