//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_KDF_EXPANSIONS_H
#define VYRE_STDLIB_KDF_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::kdf {

void expandHkdf(dsl::Expansion &e);
void expandPbkdf2(dsl::Expansion &e);
void expandArgon2id(dsl::Expansion &e);

} // namespace vyre::kdf

#endif // VYRE_STDLIB_KDF_EXPANSIONS_H
