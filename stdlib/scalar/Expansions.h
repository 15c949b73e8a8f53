//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_SCALAR_EXPANSIONS_H
#define VYRE_STDLIB_SCALAR_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::scalar {

void expandBitReverse(dsl::Expansion &e);
void expandByteSwap(dsl::Expansion &e);
void expandExtractBits(dsl::Expansion &e);
void expandInsertBits(dsl::Expansion &e);
void expandAddSaturating(dsl::Expansion &e);
void expandSubtractSaturating(dsl::Expansion &e);
void expandAbsDiff(dsl::Expansion &e);
void expandSign(dsl::Expansion &e);
void expandClamp(dsl::Expansion &e);
void expandGcd(dsl::Expansion &e);
void expandLcm(dsl::Expansion &e);

} // namespace vyre::scalar

#endif // VYRE_STDLIB_SCALAR_EXPANSIONS_H
