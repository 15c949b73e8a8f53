//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_STATS_EXPANSIONS_H
#define VYRE_STDLIB_STATS_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::stats {

void expandByteHistogram(dsl::Expansion &e);
void expandHistogram(dsl::Expansion &e);
void expandEntropy(dsl::Expansion &e);
void expandSlidingEntropy(dsl::Expansion &e);
void expandChiSquare(dsl::Expansion &e);
void expandMean(dsl::Expansion &e);
void expandVariance(dsl::Expansion &e);

} // namespace vyre::stats

#endif // VYRE_STDLIB_STATS_EXPANSIONS_H
