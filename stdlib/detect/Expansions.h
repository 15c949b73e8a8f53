//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DETECT_EXPANSIONS_H
#define VYRE_STDLIB_DETECT_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::detect {

/// The op's name says which detector, or that all are wanted.
void expandDetectors(dsl::Expansion &e);
std::string explain(const Failure &failure);

} // namespace vyre::detect

#endif // VYRE_STDLIB_DETECT_EXPANSIONS_H
