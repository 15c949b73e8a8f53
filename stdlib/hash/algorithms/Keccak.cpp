//===- Keccak.cpp - SHA-3 (FIPS 202) --------------------------------------===//

#include "vyre/Blocks/Rounds.h"

#include <utility>

namespace vyre::dsl {

static constexpr uint32_t numRounds = 24, numStateLanes = 25;

static std::array<uint64_t, numRounds> getRoundConstants() {
  std::array<uint64_t, numRounds> constants = {};
  uint8_t shiftRegister = 1;
  for (uint64_t &constant : constants) {
    for (uint32_t j = 0; j < 7; ++j) {
      constant |= uint64_t(shiftRegister & 1) << ((1 << j) - 1);
      shiftRegister = shiftRegister << 1 ^ (shiftRegister & 0x80 ? 0x71 : 0);
    }
  }
  return constants;
}

/// Lane (x, y) is `a[x + 5 * y]`.
static void runRound(std::vector<U64> &a, U64 constant) {
  std::array<U64, 5> parities;
  for (uint32_t i = 0; i < numStateLanes; ++i)
    parities[i % 5] ^= a[i];
  for (uint32_t x = 0; x < 5; ++x) {
    U64 effect = parities[(x + 4) % 5] ^ rotl(parities[(x + 1) % 5], 1);
    for (uint32_t y = 0; y < 5; ++y)
      a[x + 5 * y] ^= effect;
  }

  std::vector<U64> moved = a;
  for (uint32_t step = 1, x = 1, y = 0; step < numStateLanes; ++step) {
    U64 lane = rotl(a[x + 5 * y], step * (step + 1) / 2 % 64);
    x = std::exchange(y, (2 * x + 3 * y) % 5);
    moved[x + 5 * y] = lane;
  }

  for (uint32_t i = 0; i < numStateLanes; ++i) {
    uint32_t row = i - i % 5;
    a[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
  }
  a[0] ^= constant;
}

static void absorb(Kernel &k, HashState state, const Block &block) {
  std::vector<U32> words = loadWords(state, 2 * numStateLanes);
  U32 mark = select(block.isLast, U32(6) << 8 * block.size, 0);
  for (uint32_t i = 0; i < block.words.size(); ++i)
    words[i] ^= block.words[i] ^ select(block.size / 4 == i, mark, 0);
  words[block.words.size() - 1] ^= U32(block.isLast) << 31;

  std::vector<U64> lanes = widenWords<U64>(words);
  Input<U64> constants = k.table(getRoundConstants());
  repeatRounds(numRounds, lanes,
               [&](U32 round) { runRound(lanes, constants[round]); });
  storeWords(state, lanes);
}

static BlockHash getSha3(std::string_view name, uint32_t digestSize) {
  constexpr uint32_t stateSize = 8 * numStateLanes;
  return {name,
          stateSize - 2 * digestSize,
          stateSize,
          digestSize,
          /*minPadding=*/1,
          [](HashState state) {
            storeWords(state, std::vector<U64>(numStateLanes));
          },
          absorb,
          takeFirstBytes(digestSize)};
}

BlockHash getSha3With256(const Target &) { return getSha3("sha3_256", 32); }

BlockHash getSha3With512(const Target &) { return getSha3("sha3_512", 64); }

} // namespace vyre::dsl
