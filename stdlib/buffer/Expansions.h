//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_BUFFER_EXPANSIONS_H
#define VYRE_STDLIB_BUFFER_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::buffer {

void expandCopy(dsl::Expansion &e);
void expandFill(dsl::Expansion &e);
void expandIota(dsl::Expansion &e);
void expandAdjacentDifference(dsl::Expansion &e);
void expandByteSwap(dsl::Expansion &e);
void expandEqual(dsl::Expansion &e);
void expandFindByte(dsl::Expansion &e);
void expandCountByte(dsl::Expansion &e);
void expandReplaceByte(dsl::Expansion &e);
void expandCopyRanges(dsl::Expansion &e);
std::string explainCopyRanges(const Failure &failure);

void expandGather(dsl::Expansion &e);
void expandScatter(dsl::Expansion &e);
void expandCompact(dsl::Expansion &e);
void expandPartition(dsl::Expansion &e);
void expandPartition3(dsl::Expansion &e);
void expandTranspose(dsl::Expansion &e);

} // namespace vyre::buffer

#endif // VYRE_STDLIB_BUFFER_EXPANSIONS_H
