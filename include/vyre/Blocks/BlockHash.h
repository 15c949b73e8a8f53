//===- BlockHash.h - Hashes that take a block at a time ---------*- C++ -*-===//
//
// One invocation hashes one message. BlockReader cuts the message into blocks,
// so each hash supplies only its state and its compression function.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_BLOCKHASH_H
#define VYRE_BLOCKS_BLOCKHASH_H

#include "vyre/Blocks/Ranges.h"

namespace vyre::dsl {

struct Block {
  /// Little-endian, with zeros after the message's bytes.
  std::vector<U32> words;
  /// The message's bytes in this block, and in all blocks so far.
  U32 size;
  U64 total;
  /// The message ends in this block, before its last byte.
  Bool hasEnd;
  Bool isLast;
};

/// A hash's running state, in a private array.
using HashState = Buffer<U32>;

struct BlockHash {
  /// Hashes a whole message in the calling invocation.
  std::vector<U32> hash(Kernel &k, Bytes data, Range message) const;

  std::string_view name;
  /// In bytes, and multiples of 4.
  uint32_t blockSize, stateSize, digestSize;
  /// The fewest bytes of padding that follow a message. If they do not fit in
  /// its last block, a further block is hashed.
  uint32_t minPadding;
  std::function<void(HashState)> start;
  std::function<void(Kernel &, HashState, const Block &)> absorb;
  /// Gives the digest's little-endian words. The message has `total` bytes, and
  /// `last` is its end: the whole message, or at least `minLastPiece` bytes.
  std::function<std::vector<U32>(Kernel &, HashState, Bytes, Range last,
                                 U64 total)>
      finish;
  uint32_t minLastPiece = 0;

  /// A hash of a tree has one node as its state, and then a stack of complete
  /// subtrees. A GPU keeps so large an array in slow scratch memory, so a
  /// caller may hold only the node as the state, and the stack in a buffer.
  struct Tree {
    uint32_t blocksPerLeaf, nodeWords;
    /// The stack starts at the word `first` of `stacks`. It has at most a node
    /// for each bit in the number of the last leaf.
    std::function<void(HashState, Buffer<U32> stacks, U32 first, const Block &)>
        absorb;
  };
  std::optional<Tree> tree = std::nullopt;
};

/// Cuts a piece of a message into blocks.
struct BlockReader {
  U32 countBlocks() const;
  Block read(U32 index) const;

  Bytes data;
  Range piece;
  uint32_t blockSize, minPadding = 0;
  /// The message's bytes before the piece: a whole number of blocks.
  U64 before = 0;
  /// If false, the piece is a whole number of blocks, and more of the message
  /// follows it.
  bool isLastPiece = true;
  /// One block that comes before the piece.
  std::optional<Input<U32>> prefix = std::nullopt;
};

BlockHash getMd5(const Target &target);
BlockHash getSha1(const Target &target);
BlockHash getSha224(const Target &target);
BlockHash getSha256(const Target &target);
BlockHash getSha384(const Target &target);
BlockHash getSha512(const Target &target);
BlockHash getRipemd160(const Target &target);
BlockHash getSha3With256(const Target &target);
BlockHash getSha3With512(const Target &target);
BlockHash getBlake2b(const Target &target);
BlockHash getBlake2s(const Target &target);
BlockHash getBlake3(const Target &target);

/// `getSeed` and `getKey` emit the kernel code that gives the seed or the key.
/// The hash calls them where it needs the value.
BlockHash getFnv1a32();
BlockHash getMurmur3(std::function<U32()> getSeed);
BlockHash getSipHash13(std::function<U32x4()> getKey);
BlockHash getXXHash3(std::function<U64()> getSeed);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_BLOCKHASH_H
