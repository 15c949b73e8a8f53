//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECODE_EXPANSIONS_H
#define VYRE_STDLIB_DECODE_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::decode {

void expandBase64Url(dsl::Expansion &e);
std::string explainBase64Url(const Failure &failure);

} // namespace vyre::decode

#endif // VYRE_STDLIB_DECODE_EXPANSIONS_H
