//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_COMPILER_EXPANSIONS_H
#define VYRE_STDLIB_COMPILER_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::compiler {

void expandVisitorWalk(dsl::Expansion &e);
std::string explainVisitorWalk(const Failure &failure);

void expandDataflow(dsl::Expansion &e);
std::string explainDataflow(const Failure &failure);

void expandDominators(dsl::Expansion &e);
std::string explainDominators(const Failure &failure);

void expandRecursiveDescent(dsl::Expansion &e);
std::string explainRecursiveDescent(const Failure &failure);

} // namespace vyre::compiler

#endif // VYRE_STDLIB_COMPILER_EXPANSIONS_H
