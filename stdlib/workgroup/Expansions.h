//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_WORKGROUP_EXPANSIONS_H
#define VYRE_STDLIB_WORKGROUP_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::workgroup {

void expandUnionFind(dsl::Expansion &e);

void expandStackPush(dsl::Expansion &e);
void expandStackPop(dsl::Expansion &e);
void expandQueuePush(dsl::Expansion &e);
void expandQueuePop(dsl::Expansion &e);
void expandPriorityPush(dsl::Expansion &e);
void expandPriorityPop(dsl::Expansion &e);
void expandAllocate(dsl::Expansion &e);
void expandInsert(dsl::Expansion &e);
void expandFindKey(dsl::Expansion &e);
void expandErase(dsl::Expansion &e);
void expandIntern(dsl::Expansion &e);
void expandStep(dsl::Expansion &e);
void expandFindRoot(dsl::Expansion &e);
void expandUnite(dsl::Expansion &e);

} // namespace vyre::workgroup

#endif // VYRE_STDLIB_WORKGROUP_EXPANSIONS_H
