//===- Parts.h - Hashing messages that are made of parts --------*- C++ -*-===//
//
// Key derivation hashes strings that lie in no one buffer, such as a padded
// key, then a salt, then a counter. Each task's string is read a byte at a time
// from its parts, and never stored.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_KDF_PARTS_H
#define VYRE_STDLIB_KDF_PARTS_H

#include "vyre/Blocks/BlockHash.h"

namespace vyre::kdf {

using namespace dsl;

struct String {
  U32 length;
  /// It is only asked for offsets below `length`.
  std::function<U32(U32 offset)> getByte;
};

/// In the body of a `launch`, a task's share of one part.
using Part = std::function<String(U32 task)>;

/// The four bytes of a word, lowest first.
Part wordPart(std::function<U32(U32 task)> getWord);
/// The first `length` bytes of each task's `stride` words.
Part rowPart(const Array<U32> &words, U32 stride, U32 length);
/// Gives each `count` tasks in a row the string that `part` has for one.
Part shareAmong(U32 count, Part part);

/// One of the `numBlocks` blocks that a message takes with its padding. Past
/// its end, the message must give zeros.
Block readBlock(const BlockHash &hash, const String &message, U32 index,
                U32 numBlocks);

/// The words of each task's digest of its parts, joined.
Array<U32> digestEach(Expansion &e, const BlockHash &hash, U64 numTasks,
                      const std::vector<Part> &parts);
/// For a hash whose digest depends only on its state.
std::vector<U32> finishDigest(Kernel &k, const BlockHash &hash,
                              HashState state);

} // namespace vyre::kdf

#endif // VYRE_STDLIB_KDF_PARTS_H
