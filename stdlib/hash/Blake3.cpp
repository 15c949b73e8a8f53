//===- Blake3.cpp - vyre.hash.blake3 --------------------------------------===//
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

static void hashChunk(Kernel &k, Bytes data, const Pieces &pieces,
                      Buffer<U32> chains) {
  constexpr uint32_t blocksPerChunk = chunkSize / blockSize;
  BlockReader reader = {data, {0, data.length()},   blockSize,
                        0,    pieces.countBefore(), !pieces.isPartial()};
  U32 first = k.globalId() * blocksPerChunk;
  If(first >= reader.countBlocks(), [] { Return(); });
  Chain chain = getInitialChain();
  repeatRounds(min(reader.countBlocks() - first, blocksPerChunk), chain,
               [&](U32 i) { chain = absorb(chain, reader.read(first + i)); });
  storeChain(chains, k.globalId(), chain);
}

/// Makes the piece's nodes of the level above from those of `level`.
static void mergeLevel(Kernel &k, U32 level, U32 length, const Pieces &pieces,
                       Input<U32> nodes, Buffer<U32> parents,
                       AnyArray &result) {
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
                     end == 2 && !pieces.isPartial()));
  }).Else([&] {
    if (pieces.isPartial())
      Pieces::storeState(result, chain, level * chainWords);
    else
      storeChain(parents, k.globalId(), chain);
  });
}

void expandBlake3(Expansion &e) {
  Pieces pieces(e, {U8::getType(), maxLevels * 4 * chainWords, 4 * chainWords,
                    chunkSize, 1});
  if (e.anyInput("offsets"))
    return e.replaceWith({hashEach(e, getBlake3(e.getTarget()), Messages::of(e),
                                   U8::getType())});

  Array<U8> data = e.input<U8>("data");
  U64 numChunks = max(divideCeil(data.capacity(), chunkSize), 1);
  Array<U32> nodes = e.alloc<U32>(numChunks * chainWords, uninit);
  e.launch(
      {"blake3_chunks", {groupSize}}, divideCeil(numChunks, groupSize),
      [&](Kernel &k) { hashChunk(k, data.read(), pieces, nodes.write()); });

  AnyArray result = pieces.allocateResult();
  U64 numLevels = pieces.isWhole() ? countLevels(numChunks, 2) : maxLevels;
  e.repeat(numLevels, {.carry = {nodes, result}}, [&](U64 trip) {
    U32 level(trip);
    Array<U32> parents = e.alloc<U32>(nodes.capacity(), uninit);
    e.launch({"blake3_level", {groupSize}},
             ((numChunks >> level) / 2 + 1) / groupSize + 1, [&](Kernel &k) {
               mergeLevel(k, capture(level), data.read().length(), pieces,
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

} // namespace vyre::hash
