//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_STRING_EXPANSIONS_H
#define VYRE_STDLIB_STRING_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::string {

/// The code of the ops on records.
constexpr uint32_t badOffset = 1;

void expandTokenize(dsl::Expansion &e);
void expandBraceDepth(dsl::Expansion &e);
void expandSimHash(dsl::Expansion &e);
void expandNgramHistogram(dsl::Expansion &e);
std::string explainRecords(const Failure &failure);

void expandHamming(dsl::Expansion &e);
void expandLevenshtein(dsl::Expansion &e);
void expandDamerau(dsl::Expansion &e);
void expandJaroWinkler(dsl::Expansion &e);
std::string explainPairs(const Failure &failure);

} // namespace vyre::string

#endif // VYRE_STDLIB_STRING_EXPANSIONS_H
