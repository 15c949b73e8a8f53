//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_HASH_EXPANSIONS_H
#define VYRE_STDLIB_HASH_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::hash {

void expandXXHash64(dsl::Expansion &e);

} // namespace vyre::hash

#endif // VYRE_STDLIB_HASH_EXPANSIONS_H
