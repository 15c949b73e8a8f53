//===- Rounds.h - What ciphers and hashes are made of -----------*- C++ -*-===//

#ifndef VYRE_BLOCKS_ROUNDS_H
#define VYRE_BLOCKS_ROUNDS_H

#include "vyre/Blocks/BlockHash.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::dsl {

/// Runs `round` on `words` in a loop on the device. Unrolled, most hashes take
/// drivers seconds to compile.
template <typename Word>
void repeatRounds(U32 count, std::vector<Word> &words,
                  const std::function<void(U32)> &round) {
  std::vector<Var<Word>> carried(words.begin(), words.end());
  auto reload = [&] {
    words = std::vector<Word>(carried.begin(), carried.end());
  };
  For(0, count, [&](U32 trip) {
    reload();
    round(trip);
    for (size_t i = 0; i < words.size(); ++i)
      carried[i] = words[i];
  });
  reload();
}

/// Little-endian words of 32 bits as words of 32 or 64, and back.
template <typename Word>
std::vector<Word> widenWords(const std::vector<U32> &words) {
  std::vector<Word> wide;
  for (size_t i = 0; i < words.size(); i += Word::width / 32)
    if constexpr (Word::width == 32)
      wide.push_back(words[i]);
    else
      wide.push_back(joinWords(words[i], words[i + 1]));
  return wide;
}
template <typename Word>
std::vector<U32> narrowWords(const std::vector<Word> &wide) {
  std::vector<U32> words;
  for (const Word &word : wide)
    for (uint32_t shift = 0; shift < Word::width; shift += 32)
      words.push_back(U32(word >> shift));
  return words;
}

/// `count` words of memory from its word `first` of 32 bits on, and back.
template <typename Word = U32>
std::vector<Word> loadWords(Input<U32> memory, uint32_t count, U32 first = 0) {
  std::vector<U32> words;
  for (uint32_t i = 0; i < count * Word::width / 32; ++i)
    words.push_back(memory[first + i]);
  return widenWords<Word>(words);
}
template <typename Word>
void storeWords(Buffer<U32> memory, const std::vector<Word> &words,
                U32 first = 0) {
  for (uint32_t i = 0; const U32 &word : narrowWords(words))
    memory[first + i++] = word;
}

/// As BlockHash::finish, for a digest that is the start of the state.
inline auto takeFirstBytes(uint32_t size) {
  return [=](Kernel &, HashState state, Bytes, Range, U64) {
    return loadWords(state, size / 4);
  };
}

/// For each of the first `count` primes, the first 64 fractional bits of its
/// root of this `degree`. SHA-2 and BLAKE take their constants from these.
std::vector<uint64_t> getRootsOfPrimes(unsigned count, unsigned degree);

/// Cuts each value down to its top bits, as many as a `Word` has.
template <typename Word>
std::vector<typename Word::Host> takeTopBits(std::span<const uint64_t> values) {
  std::vector<typename Word::Host> tops;
  for (uint64_t value : values)
    tops.push_back(value >> (64 - Word::width));
  return tops;
}

/// ChaCha's double round on sixteen words: columns, and then diagonals. BLAKE
/// adds a word of `message` in each of its sixteen steps.
template <typename Word>
void mixColumnsAndDiagonals(std::vector<Word> &v,
                            std::array<uint32_t, 4> rightRotations,
                            const std::function<Word(uint32_t)> &message) {
  for (uint32_t step = 0; step < 16; ++step) {
    uint32_t column = step / 2 % 4, slant = step / 8, half = step % 2;
    auto at = [&](uint32_t row) -> Word & {
      return v[4 * row + (column + slant * row) % 4];
    };
    at(0) += at(1) + message(step);
    at(3) = rotr(at(3) ^ at(0), rightRotations[2 * half]);
    at(2) += at(3);
    at(1) = rotr(at(1) ^ at(2), rightRotations[2 * half + 1]);
  }
}

namespace blake3 {
constexpr uint32_t blockSize = 64, chunkSize = 1024, chainWords = 8;
using Chain = std::vector<U32>;

Chain getInitialChain();

struct Mode {
  enum Flag : uint32_t {
    Plain = 0,
    Keyed = 16,
    HashesContext = 32,
    DerivesKey = 64
  };

  Flag flag = Plain;
  /// Emits the code that gives the chain with which every node starts.
  std::function<Chain()> getKey = getInitialChain;
};

/// Adds a block to its chunk's chain.
Chain absorb(const Chain &chain, const Block &block, const Mode &mode = {});
Chain merge(const Chain &left, const Chain &right, Bool isRoot,
            const Mode &mode = {});
BlockHash getHash(const Mode &mode);
} // namespace blake3

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_ROUNDS_H
