//===- TableHashes.cpp - FNV-1a, MurmurHash3 and SipHash ------------------===//
//
// These take a byte or a word at a time. A block is several of those, so that
// it is worth a load.
//
//===----------------------------------------------------------------------===//

#include "vyre/Blocks/Rounds.h"

namespace vyre::dsl {

static constexpr uint32_t blockSize = 32;

BlockHash getFnv1a32() {
  constexpr uint32_t basis = 0x811c9dc5, prime = 0x01000193;
  auto absorb = [](Kernel &, HashState state, const Block &block) {
    U32 hash = state[0];
    for (uint32_t i = 0; i < blockSize; ++i)
      hash = select(i < block.size,
                    (hash ^ getByte(block.words[i / 4], i % 4)) * prime, hash);
    state[0] = hash;
  };
  return {"fnv1a32",
          blockSize,
          4,
          4,
          /*minPadding=*/0,
          [](HashState state) { state[0] = U32(basis); },
          absorb,
          takeFirstBytes(4)};
}

BlockHash getMurmur3(std::function<U32()> getSeed) {
  auto absorb = [](Kernel &, HashState state, const Block &block) {
    U32 hash = state[0];
    // A word of zeros past the end changes nothing.
    for (uint32_t end = 0; const U32 &word : block.words) {
      end += 4;
      hash ^= rotl(word * 0xcc9e2d51, 15) * 0x1b873593;
      hash = select(end <= block.size, rotl(hash, 13) * 5 + 0xe6546b64, hash);
    }
    state[0] = hash;
  };
  auto finish = [](Kernel &, HashState state, Bytes, Range, U64 total) {
    U32 hash = U32(total) ^ state[0];
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return std::vector{hash ^ hash >> 16};
  };
  return {
      "murmur3_32",
      blockSize,
      4,
      4,
      /*minPadding=*/0,
      [getSeed = std::move(getSeed)](HashState state) { state[0] = getSeed(); },
      absorb,
      finish};
}

static void runSipRound(std::vector<U64> &v) {
  auto mix = [&](size_t sum, size_t other, uint32_t rotation) {
    v[sum] += v[other];
    v[other] = rotl(v[other], rotation) ^ v[sum];
  };
  mix(0, 1, 13);
  v[0] = rotl(v[0], 32);
  mix(2, 3, 16);
  mix(0, 3, 21);
  mix(2, 1, 17);
  v[2] = rotl(v[2], 32);
}

BlockHash getSipHash13(std::function<U32x4()> getKey) {
  auto start = [getKey = std::move(getKey)](HashState state) {
    U32x4 words = getKey();
    std::vector<U64> key = widenWords<U64>({words.begin(), words.end()});
    storeWords<U64>(state,
                    {key[0] ^ 0x736f6d6570736575, key[1] ^ 0x646f72616e646f6d,
                     key[0] ^ 0x6c7967656e657261, key[1] ^ 0x7465646279746573});
  };
  auto absorb = [](Kernel &, HashState state, const Block &block) {
    for (uint32_t offset = 0; const U64 &word : widenWords<U64>(block.words)) {
      If(offset <= block.size, [&] {
        U64 input =
            word | select(block.size < offset + 8, block.total << 56, 0);
        std::vector<U64> v = loadWords<U64>(state, 4);
        v[3] ^= input;
        runSipRound(v);
        v[0] ^= input;
        storeWords(state, v);
      });
      offset += 8;
    }
  };
  auto finish = [](Kernel &, HashState state, Bytes, Range, U64) {
    std::vector<U64> v = loadWords<U64>(state, 4);
    v[2] ^= 0xff;
    repeatRounds(3, v, [&](U32) { runSipRound(v); });
    return narrowWords<U64>({v[0] ^ v[1] ^ v[2] ^ v[3]});
  };
  return {"siphash13",      blockSize, 32,     8,
          /*minPadding=*/1, start,     absorb, finish};
}

} // namespace vyre::dsl
