//===- Serial.h - One invocation for each message ---------------*- C++ -*-===//

#ifndef VYRE_STDLIB_HASH_SERIAL_H
#define VYRE_STDLIB_HASH_SERIAL_H

#include "Pieces.h"
#include "vyre/Blocks/Batch.h"
#include "vyre/Blocks/BlockHash.h"

namespace vyre::hash {

/// The digest of each message, after `prefix` if there is one, as `element`s.
AnyArray hashEach(Expansion &e, const BlockHash &hash, const Messages &messages,
                  Type element, const Array<U32> *prefix = nullptr);

/// The whole expansion of an op.
void replaceWithSerialHash(Expansion &e, const BlockHash &hash, Type element,
                           U64 seed = 0);

} // namespace vyre::hash

#endif // VYRE_STDLIB_HASH_SERIAL_H
