//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_CRYPTO_EXPANSIONS_H
#define VYRE_STDLIB_CRYPTO_EXPANSIONS_H

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::crypto {

void expandChaCha20(dsl::Expansion &e);

} // namespace vyre::crypto

#endif // VYRE_STDLIB_CRYPTO_EXPANSIONS_H
