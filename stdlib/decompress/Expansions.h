//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_EXPANSIONS_H
#define VYRE_STDLIB_DECOMPRESS_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::decompress {

void expandLz4(dsl::Expansion &e);
void expandDeflate(dsl::Expansion &e);
void expandZlib(dsl::Expansion &e);
void expandGzip(dsl::Expansion &e);
void expandSnappy(dsl::Expansion &e);
void expandZstd(dsl::Expansion &e);
void expandPiece(dsl::Expansion &e);
std::string explain(const Failure &failure);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_EXPANSIONS_H
