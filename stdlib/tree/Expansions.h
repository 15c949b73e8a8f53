//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_TREE_EXPANSIONS_H
#define VYRE_STDLIB_TREE_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::tree {

void expandScanUp(dsl::Expansion &e);
void expandScanDown(dsl::Expansion &e);
void expandBoxUnion(dsl::Expansion &e);
void expandBoxIntersection(dsl::Expansion &e);
void expandMatchBrackets(dsl::Expansion &e);
std::string explainBrackets(const Failure &failure);

void expandPostorder(dsl::Expansion &e);
std::string explainPostorder(const Failure &failure);

} // namespace vyre::tree

#endif // VYRE_STDLIB_TREE_EXPANSIONS_H
