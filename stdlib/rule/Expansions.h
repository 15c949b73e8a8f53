//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_RULE_EXPANSIONS_H
#define VYRE_STDLIB_RULE_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::rule {

void expandEvaluate(dsl::Expansion &e);

} // namespace vyre::rule

#endif // VYRE_STDLIB_RULE_EXPANSIONS_H
