//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_WORKGROUP_EXPANSIONS_H
#define VYRE_STDLIB_WORKGROUP_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::workgroup {

void expandUnionFind(dsl::Expansion &e);

} // namespace vyre::workgroup

#endif // VYRE_STDLIB_WORKGROUP_EXPANSIONS_H
