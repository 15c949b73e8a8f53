//===- Blake3.cpp - vyre.hash.blake3 and its modes ------------------------===//
//
// An invocation hashes each chunk, and a dispatch merges each level of the
// tree. The state between pieces has, for each level, the node that still lacks
// its right sibling.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Serial.h"
#include "vyre/Blocks/Rounds.h"

namespace vyre::hash {

using namespace blake3;

static constexpr uint32_t groupSize = 128, maxLevels = 54;

static Chain loadChain(Input<U32> chains, U32 index) {
  std::array<U32, chainWords> words =
      chains.load<chainWords>(index * chainWords);
  return {words.begin(), words.end()};
}

static void storeChain(Buffer<U32> chains, U32 index, const Chain &chain) {
  std::array<U32, chainWords> words;
  std::ranges::copy(chain, words.begin());
  chains.store(index * chainWords, words);
}

static void hashChunk(Kernel &k, const Mode &mode, Bytes data,
                      const Pieces &pieces, Buffer<U32> chains) {
  constexpr uint32_t blocksPerChunk = chunkSize / blockSize;
  BlockReader reader = {data, {0, data.length()},   blockSize,
                        0,    pieces.countBefore(), !pieces.isPartial()};
  U32 first = k.globalId() * blocksPerChunk;
  If(first >= reader.countBlocks(), [] { Return(); });
  Chain chain = mode.getKey();
  repeatRounds(
      min(reader.countBlocks() - first, blocksPerChunk), chain,
      [&](U32 i) { chain = absorb(chain, reader.read(first + i), mode); });
  storeChain(chains, k.globalId(), chain);
}

/// Makes the piece's nodes of the level above from those of `level`.
static void mergeLevel(Kernel &k, const Mode &mode, U32 level, U32 length,
                       const Pieces &pieces, Input<U32> nodes,
                       Buffer<U32> parents, AnyArray &result) {
  // The nodes of the level are numbered from the start of the message.
  U64 firstChunk = pieces.countBefore() >> 10, begin = firstChunk >> level;
  U64 end =
      pieces.isPartial()
          ? (firstChunk + U64(length / chunkSize)) >> level
          : ((firstChunk + U64((max(length, 1) - 1) / chunkSize)) >> level) + 1;
  U32 numWaiting = U32(begin) % 2, count = numWaiting + U32(end - begin);
  U32 left = 2 * k.globalId();
  If(left >= count, [] { Return(); });

  Chain chain = pieces.loadState(chainWords, level * chainWords);
  Chain own = loadChain(nodes, left - numWaiting);
  for (uint32_t i = 0; i < chainWords; ++i)
    chain[i] = select(left < numWaiting, chain[i], own[i]);
  If(left + 1 < count, [&] {
    storeChain(parents, k.globalId(),
               merge(chain, loadChain(nodes, left + 1 - numWaiting),
                     end == 2 && !pieces.isPartial(), mode));
  }).Else([&] {
    if (pieces.isPartial())
      Pieces::storeState(result, chain, level * chainWords);
    else
      storeChain(parents, k.globalId(), chain);
  });
}

static void replaceWithBlake3(Expansion &e, const Mode &mode) {
  Pieces pieces(e, {U8::getType(), maxLevels * 4 * chainWords, 4 * chainWords,
                    chunkSize, 1});
  if (e.anyInput("offsets"))
    return e.replaceWith(
        {hashEach(e, getHash(mode), Messages::of(e), U8::getType())});

  Array<U8> data = e.input<U8>("data");
  U64 numChunks = max(divideCeil(data.capacity(), chunkSize), 1);
  Array<U32> nodes = e.alloc<U32>(numChunks * chainWords, uninit);
  e.launch({"blake3_chunks", {groupSize}}, divideCeil(numChunks, groupSize),
           [&](Kernel &k) {
             hashChunk(k, mode, data.read(), pieces, nodes.write());
           });

  AnyArray result = pieces.allocateResult();
  U64 numLevels = pieces.isWhole() ? countLevels(numChunks, 2) : maxLevels;
  e.repeat(numLevels, {.carry = {nodes, result}}, [&](U64 trip) {
    U32 level(trip);
    Array<U32> parents = e.alloc<U32>(nodes.capacity(), uninit);
    e.launch({"blake3_level", {groupSize}},
             ((numChunks >> level) / 2 + 1) / groupSize + 1, [&](Kernel &k) {
               mergeLevel(k, mode, capture(level), data.read().length(), pieces,
                          nodes.read(), parents.write(), result);
             });
    nodes = parents;
  });
  e.launch({"blake3_end", {1}}, 1, [&](Kernel &) {
    if (pieces.isPartial())
      pieces.storeHeader(result);
    else
      storeWordsAny(result.writeAny(), 0, loadChain(nodes.read(), 0));
  });
  pieces.replaceWith(result);
}

static Mode withKey(Mode::Flag flag, const Array<U8> &key) {
  return {flag, [=] {
            Chain chain;
            for (uint32_t i = 0; i < chainWords; ++i)
              chain.push_back(key.read().loadWords<U32>(4 * i));
            return chain;
          }};
}

void expandBlake3(Expansion &e) { replaceWithBlake3(e, {}); }

void expandKeyedBlake3(Expansion &e) {
  Array<U8> key = e.input<U8>("key");
  e.require(key.capacity() == 4 * chainWords,
            "hash.blake3_keyed needs a key of 32 bytes");
  replaceWithBlake3(e, withKey(Mode::Keyed, key));
}

void expandBlake3DeriveKey(Expansion &e) {
  Array<U8> key(hashEach(e, getHash({Mode::HashesContext}),
                         Messages::whole(e.input<U8>("context")),
                         U8::getType()));
  replaceWithBlake3(e, withKey(Mode::DerivesKey, key));
}

} // namespace vyre::hash
