//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_EXPANSIONS_H
#define VYRE_STDLIB_MATCH_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::match {

void expandSubstring(dsl::Expansion &e);
void expandAhoCorasick(dsl::Expansion &e);
void expandRegex(dsl::Expansion &e);
void expandRegexSpans(dsl::Expansion &e);
void expandGlob(dsl::Expansion &e);
std::string explainMatches(const Failure &failure);

void expandLocateLines(dsl::Expansion &e);

void expandDfaScan(dsl::Expansion &e);
std::string explainDfaScan(const Failure &failure);

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_EXPANSIONS_H
