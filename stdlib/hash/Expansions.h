//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_HASH_EXPANSIONS_H
#define VYRE_STDLIB_HASH_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::hash {

void expandXXHash64(dsl::Expansion &e);
void expandXXHash3(dsl::Expansion &e);
void expandFnv1a32(dsl::Expansion &e);
void expandMurmur3(dsl::Expansion &e);
void expandSipHash13(dsl::Expansion &e);
void expandRolling(dsl::Expansion &e);

void expandCrc32(dsl::Expansion &e);
void expandCrc32c(dsl::Expansion &e);
void expandAdler32(dsl::Expansion &e);

/// The op's name says which.
void expandDigest(dsl::Expansion &e);
void expandHmac(dsl::Expansion &e);
void expandBlake3(dsl::Expansion &e);
void expandKeyedBlake3(dsl::Expansion &e);
void expandBlake3DeriveKey(dsl::Expansion &e);

/// Leaves enough for any hash's last piece.
template <size_t blockSize>
size_t cutAtBlock(std::span<const uint8_t> bytes) {
  constexpr size_t left = 256;
  return bytes.size() < left ? 0
                             : (bytes.size() - left) / blockSize * blockSize;
}

} // namespace vyre::hash

#endif // VYRE_STDLIB_HASH_EXPANSIONS_H
