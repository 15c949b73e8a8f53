//===- XXHash.h - What the xxHash family shares -----------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_XXHASH_H
#define VYRE_BLOCKS_XXHASH_H

#include "vyre/Blocks/Scalars.h"

namespace vyre::dsl::xxhash {

constexpr uint64_t prime1 = 0x9e3779b185ebca87, prime2 = 0xc2b2ae3d27d4eb4f,
                   prime3 = 0x165667b19e3779f9, prime4 = 0x85ebca77c2b2ae63,
                   prime5 = 0x27d4eb2f165667c5;
constexpr uint32_t shortPrime1 = 0x9e3779b1, shortPrime2 = 0x85ebca77,
                   shortPrime3 = 0xc2b2ae3d, shortPrime4 = 0x27d4eb2f,
                   shortPrime5 = 0x165667b1;

/// The last step of XXH64.
inline U64 avalanche(U64 hash) {
  hash = (hash ^ hash >> 33) * prime2;
  hash = (hash ^ hash >> 29) * prime3;
  return hash ^ hash >> 32;
}

} // namespace vyre::dsl::xxhash

#endif // VYRE_BLOCKS_XXHASH_H
