//===- XXHash3.cpp - XXH3 with 64 bits ------------------------------------===//
//
// Up to 240 bytes, each range of lengths has a formula of its own. A longer
// message goes through eight accumulators in stripes of 64 bytes.
//
//===----------------------------------------------------------------------===//

#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Rounds.h"
#include "vyre/Blocks/XXHash.h"

namespace vyre::dsl {

using namespace xxhash;

static constexpr uint32_t stripeSize = 64, numLanes = 8, maxShortLength = 240;

/// The default secret, as little-endian words.
static constexpr std::array<uint64_t, 24> secret = {
    0xbe4ba423396cfeb8, 0x1cad21f72c81017c, 0xdb979083e96dd4de,
    0x1f67b3b7a4a44072, 0x78e5c0cc4ee679cb, 0x2172ffcc7dd05a82,
    0x8e2443f7744608b8, 0x4c263a81e69035e0, 0xcb00c391bb52283c,
    0xa32e531b8b65d088, 0x4ef90da297486471, 0xd8acdea946ef1938,
    0x3f349ce33f76faa8, 0x1d4f0bc7c7bbdcf9, 0x3159b4cd4be0518a,
    0x647378d9c97e9fc8, 0xc3ebd33483acc5ea, 0xeb6313faffa081c5,
    0x49daf0b751dd0d17, 0x9e68d429265516d3, 0xfca1477d58be162b,
    0xce31d07ad1b8f88f, 0x280416958f3acb45, 0x7e404bbbcafbd7af};

static U64 load64(Bytes data, U32 offset) {
  return joinWords(loadUnaligned(data, offset),
                   loadUnaligned(data, offset + 4));
}

static U64 foldProduct(U64 x, U64 y) { return x * y ^ mulHigh(x, y); }

static U64 avalancheQuickly(U64 hash) {
  hash = (hash ^ hash >> 37) * 0x165667919e3779f9;
  return hash ^ hash >> 32;
}

/// The 64 bits at any offset of the secret, into which `seed` is mixed.
static U64 readSecret(Kernel &k, U32 offset, U64 seed = 0) {
  auto getWord = [&](U32 i) {
    return k.table(secret)[i] + select(i % 2 == 0, seed, -seed);
  };
  U32 skew = offset % 8 * 8;
  return getWord(offset / 8) >> skew |
         select(skew == 0, 0, getWord(offset / 8 + 1) << -skew);
}

//===----------------------------------------------------------------------===//
// Short messages
//===----------------------------------------------------------------------===//

static U64 hashUpTo3(Bytes data, Range message, U64 seed) {
  U32 length = message.length;
  auto getByte = [&](U32 i) { return U32(data[message.start + i]); };
  U32 packed = getByte(0) << 16 | getByte(length / 2) << 24 |
               getByte(length - 1) | length << 8;
  return avalanche(
      select(length == 0, seed ^ secret[7] ^ secret[8],
             U64(packed) ^ (seed + uint32_t(secret[0] ^ secret[0] >> 32))));
}

static U64 hashUpTo8(Bytes data, Range message, U64 seed) {
  constexpr uint64_t multiplier = 0x9fb21c651e98df25;
  seed ^= U64(swapBytes(U32(seed))) << 32;
  U64 hash = joinWords(loadUnaligned(data, message.getEnd() - 4),
                       loadUnaligned(data, message.start)) ^
             ((secret[1] ^ secret[2]) - seed);
  hash = (hash ^ rotl(hash, 49) ^ rotl(hash, 24)) * multiplier;
  hash = (hash ^ ((hash >> 35) + U64(message.length))) * multiplier;
  return hash ^ hash >> 28;
}

static U64 hashUpTo16(Bytes data, Range message, U64 seed) {
  U64 low = load64(data, message.start) ^ ((secret[3] ^ secret[4]) + seed);
  U64 high =
      load64(data, message.getEnd() - 8) ^ ((secret[5] ^ secret[6]) - seed);
  return avalancheQuickly(U64(message.length) + swapBytes(low) + high +
                          foldProduct(low, high));
}

/// Each step mixes 16 bytes of the message with 16 of the secret. Up to 128
/// bytes they come from both ends in turn, and beyond that in order.
static U64 hashUpTo240(Kernel &k, Bytes data, Range message, U64 seed) {
  U32 length = message.length;
  Bool alternates = length <= 128;
  U32 numSteps =
      select(alternates, 2 * divideCeil(length, 32), length / 16 + 1);
  Var<U64> hash = U64(length) * prime1;
  For(0, numSteps, [&](U32 step) {
    Bool isLast = step + 1 == numSteps;
    U32 offset = select(
        alternates, select(step % 2 == 0, 8 * step, length - 8 * (step + 1)),
        select(isLast, length - 16, 16 * step));
    U32 key =
        select(step < 8, 16 * step, select(isLast, 119, 16 * (step - 8) + 3));
    If(step == 8, [&] { hash = avalancheQuickly(hash); });
    U32 at = message.start + offset;
    hash += foldProduct(load64(data, at) ^ (readSecret(k, key) + seed),
                        load64(data, at + 8) ^ (readSecret(k, key + 8) - seed));
  });
  return avalancheQuickly(hash);
}

//===----------------------------------------------------------------------===//
// Long messages
//===----------------------------------------------------------------------===//

static void addStripe(Kernel &k, HashState state,
                      const std::vector<U64> &stripe, U32 key, U64 seed) {
  std::vector<U64> lanes = loadWords<U64>(state, numLanes);
  for (uint32_t i = 0; i < numLanes; ++i) {
    U64 keyed = stripe[i] ^ readSecret(k, key + 8 * i, seed);
    lanes[i] += stripe[i ^ 1] + (keyed & UINT32_MAX) * (keyed >> 32);
  }
  storeWords(state, lanes);
}

/// The last block is skipped here: XXH3's last stripe is the message's last 64
/// bytes, whatever their alignment, and `finishLong` adds it.
static void absorb(Kernel &k, HashState state, const Block &block, U64 seed) {
  If(!block.isLast, [&] {
    U32 position = (U32(block.total) / stripeSize - 1) % 16;
    addStripe(k, state, widenWords<U64>(block.words), 8 * position, seed);
    If(position == 15, [&] {
      std::vector<U64> lanes = loadWords<U64>(state, numLanes);
      for (uint32_t offset = 128; U64 &lane : lanes) {
        lane = (lane ^ lane >> 47 ^ readSecret(k, offset, seed)) * shortPrime1;
        offset += 8;
      }
      storeWords(state, lanes);
    });
  });
}

static U64 finishLong(Kernel &k, HashState state, Bytes data, U32 end,
                      U64 total, U64 seed) {
  std::vector<U64> stripe;
  for (uint32_t i = 0; i < numLanes; ++i)
    stripe.push_back(load64(data, end - stripeSize + 8 * i));
  addStripe(k, state, stripe, 121, seed);
  Var<U64> hash = total * prime1;
  For(0, numLanes / 2, [&](U32 i) {
    std::vector<U64> pair = loadWords<U64>(state, 2, 4 * i);
    hash += foldProduct(pair[0] ^ readSecret(k, 11 + 16 * i, seed),
                        pair[1] ^ readSecret(k, 19 + 16 * i, seed));
  });
  return avalancheQuickly(hash);
}

BlockHash getXXHash3(std::function<U64()> getSeed) {
  auto start = [](HashState state) {
    storeWords<U64>(state, {shortPrime3, prime1, prime2, prime3, prime4,
                            shortPrime2, prime5, shortPrime1});
  };
  auto finish = [=](Kernel &k, HashState state, Bytes data, Range last,
                    U64 total) {
    U64 seed = getSeed();
    Var<U64> hash;
    auto isIn = [&](uint32_t above, uint32_t most) {
      return total > above && total <= most;
    };
    If(total <= 3, [&] { hash = hashUpTo3(data, last, seed); });
    If(isIn(3, 8), [&] { hash = hashUpTo8(data, last, seed); });
    If(isIn(8, 16), [&] { hash = hashUpTo16(data, last, seed); });
    If(isIn(16, maxShortLength),
       [&] { hash = hashUpTo240(k, data, last, seed); });
    If(total > maxShortLength,
       [&] { hash = finishLong(k, state, data, last.getEnd(), total, seed); });
    return narrowWords<U64>({hash});
  };
  return {"xxhash3_64",
          stripeSize,
          8 * numLanes,
          8,
          /*minPadding=*/0,
          start,
          [getSeed = std::move(getSeed)](Kernel &k, HashState state,
                                         const Block &block) {
            absorb(k, state, block, getSeed());
          },
          finish,
          /*minLastPiece=*/maxShortLength + 1};
}

} // namespace vyre::dsl
