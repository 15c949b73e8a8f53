//===- Batch.h - The items whose keys are derived ---------------*- C++ -*-===//

#ifndef VYRE_STDLIB_KDF_BATCH_H
#define VYRE_STDLIB_KDF_BATCH_H

#include "Parts.h"

namespace vyre::kdf {

/// Some of an op's inputs, each shared by all items or cut by its own offsets.
class Batch {
public:
  /// The offsets of a port `x` are the port `x_offsets`. A port that is not
  /// given is empty.
  Batch(Expansion &e, const std::vector<std::string> &ports);

  Part operator[](const std::string &port) const { return parts.at(port); }

  /// The op's result: the first `length` bytes of each item's `stride` words.
  Array<U8> collect(const Array<U32> &words, U32 stride, U32 length) const;

  /// The most items that there can be.
  U64 capacity;

private:
  Expansion &e;
  std::map<std::string, Part> parts;
  std::vector<AnyArray> offsets;
};

} // namespace vyre::kdf

#endif // VYRE_STDLIB_KDF_BATCH_H
