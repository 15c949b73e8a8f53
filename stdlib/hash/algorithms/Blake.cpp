//===- Blake.cpp - BLAKE2 (RFC 7693) and BLAKE3 ---------------------------===//

#include "vyre/Blocks/Rounds.h"

namespace vyre::dsl {

template <typename Word>
static std::vector<Word> getInitialWords() {
  static const auto tops = takeTopBits<Word>(getRootsOfPrimes(8, 2));
  return {tops.begin(), tops.end()};
}

template <typename Word>
static constexpr std::array<uint32_t, 4> rotations =
    Word::width == 32 ? std::array{16U, 12U, 8U, 7U}
                      : std::array{32U, 24U, 16U, 63U};

//===----------------------------------------------------------------------===//
// BLAKE2
//===----------------------------------------------------------------------===//

/// For each round, the order of the block's words, from the top nibble down.
static constexpr std::array<uint64_t, 10> schedules = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194,
    0x7931dcbe265a40f8, 0x905724afe1bc683d, 0x2c6a0b834d75fe19,
    0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5,
    0xa2847615fb9e3cd0};

template <typename Word>
static void absorbBlake2(Kernel &k, HashState state, const Block &block) {
  Buffer<Word> message = k.local<Word>(16, uninit);
  for (uint32_t i = 0; const Word &word : widenWords<Word>(block.words))
    message[i++] = word;

  std::vector<Word> chain = loadWords<Word>(state, 8), v = chain;
  for (const Word &word : getInitialWords<Word>())
    v.push_back(word);
  v[12] ^= Word(block.total);
  if (Word::width == 32)
    v[13] ^= Word(block.total >> 32);
  v[14] = select(block.isLast, ~v[14], v[14]);
  repeatRounds(Word::width == 32 ? 10 : 12, v, [&](U32 round) {
    U64 schedule = k.table(schedules)[round % schedules.size()];
    mixColumnsAndDiagonals<Word>(
        v, rotations<Word>, [&](uint32_t step) -> Word {
          return message[U32(schedule >> (60 - 4 * step)) & 15];
        });
  });
  for (uint32_t i = 0; i < 8; ++i)
    chain[i] ^= v[i] ^ v[i + 8];
  storeWords(state, chain);
}

template <typename Word>
static BlockHash getBlake2(std::string_view name) {
  constexpr uint32_t size = Word::width;
  auto start = [](HashState state) {
    std::vector<Word> chain = getInitialWords<Word>();
    // The parameters: a fanout and a depth of 1, no key, and the digest's size.
    chain[0] ^= 0x01010000 | size;
    storeWords(state, chain);
  };
  return {name,
          2 * size,
          size,
          size,
          /*minPadding=*/0,
          start,
          absorbBlake2<Word>,
          takeFirstBytes(size),
          /*minLastPiece=*/1};
}

BlockHash getBlake2b(const Target &) { return getBlake2<U64>("blake2b"); }

BlockHash getBlake2s(const Target &) { return getBlake2<U32>("blake2s"); }

//===----------------------------------------------------------------------===//
// BLAKE3
//===----------------------------------------------------------------------===//

namespace blake3 {

static constexpr uint32_t chunkStart = 1, chunkEnd = 2, parent = 4, root = 8;

static Chain compress(Chain v, const std::vector<U32> &message, U64 counter,
                      U32 size, U32 flags) {
  constexpr uint32_t permutation[] = {2, 6,  3,  10, 7, 0,  4,  13,
                                      1, 11, 12, 5,  9, 14, 15, 8};
  Chain initial = getInitialChain();
  v.insert(v.end(), initial.begin(), initial.begin() + 4);
  v.insert(v.end(), {U32(counter), U32(counter >> 32), size, flags});
  v.insert(v.end(), message.begin(), message.end());
  repeatRounds(7, v, [&](U32) {
    std::vector<U32> words(v.begin() + 16, v.end());
    mixColumnsAndDiagonals<U32>(v, rotations<U32>,
                                [&](uint32_t step) { return words[step]; });
    for (uint32_t i = 0; i < 16; ++i)
      v[16 + i] = words[permutation[i]];
  });
  Chain chain;
  for (uint32_t i = 0; i < chainWords; ++i)
    chain.push_back(v[i] ^ v[i + 8]);
  return chain;
}

Chain getInitialChain() { return getInitialWords<U32>(); }

static U64 getChunk(const Block &block) {
  return (block.total - U64(block.size)) >> 10;
}

static U32 getOffsetInChunk(const Block &block) {
  return (U32(block.total) - block.size) % chunkSize;
}

static Bool endsChunk(const Block &block) {
  return block.isLast || getOffsetInChunk(block) == chunkSize - blockSize;
}

Chain absorb(const Chain &chain, const Block &block, const Mode &mode) {
  U32 flags = mode.flag + U32(getOffsetInChunk(block) == 0) * chunkStart +
              U32(endsChunk(block)) * chunkEnd +
              U32(block.isLast && getChunk(block) == 0) * root;
  return compress(chain, block.words, getChunk(block), block.size, flags);
}

Chain merge(const Chain &left, const Chain &right, Bool isRoot,
            const Mode &mode) {
  std::vector<U32> message = left;
  message.insert(message.end(), right.begin(), right.end());
  return compress(mode.getKey(), message, 0, blockSize,
                  mode.flag + parent + U32(isRoot) * root);
}

/// The state has the chunk's chain. The stack has a complete subtree for each
/// set bit of the number of chunks.
static void absorbInOrder(const Mode &mode, HashState state, Buffer<U32> stacks,
                          U32 first, const Block &block) {
  storeWords(state, absorb(loadWords(state, chainWords), block, mode));
  If(endsChunk(block), [&] {
    U32 chunk(getChunk(block)), depth = popCount(chunk);
    U32 numMerges = select(block.isLast, depth, trailingZeros(~chunk));
    For(0, numMerges, [&](U32 i) {
      storeWords(state, merge(loadWords(stacks, chainWords,
                                        first + (depth - 1 - i) * chainWords),
                              loadWords(state, chainWords),
                              block.isLast && i + 1 == depth, mode));
    });
    If(!block.isLast, [&] {
      storeWords(stacks, loadWords(state, chainWords),
                 first + (depth - numMerges) * chainWords);
      storeWords(state, mode.getKey());
    });
  });
}

BlockHash getHash(const Mode &mode) {
  // A buffer has fewer than 2^22 chunks.
  constexpr uint32_t maxDepth = 22, size = 4 * chainWords;
  return {"blake3",
          blockSize,
          (1 + maxDepth) * size,
          size,
          /*minPadding=*/0,
          [=](HashState state) { storeWords(state, mode.getKey()); },
          [=](Kernel &, HashState state, const Block &block) {
            absorbInOrder(mode, state, state, chainWords, block);
          },
          takeFirstBytes(size),
          /*minLastPiece=*/1,
          BlockHash::Tree{chunkSize / blockSize, chainWords,
                          std::bind_front(absorbInOrder, mode)}};
}

} // namespace blake3

BlockHash getBlake3(const Target &) { return blake3::getHash({}); }

} // namespace vyre::dsl
