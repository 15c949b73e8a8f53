//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_GRAPH_EXPANSIONS_H
#define VYRE_STDLIB_GRAPH_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::graph {

void expandConnectedComponents(dsl::Expansion &e);
std::string explainConnectedComponents(const Failure &failure);

} // namespace vyre::graph

#endif // VYRE_STDLIB_GRAPH_EXPANSIONS_H
