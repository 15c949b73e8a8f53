//===- MerkleDamgard.cpp - MD5, SHA-1, SHA-2 and RIPEMD-160 ---------------===//

#include "vyre/Blocks/Rounds.h"

#include <algorithm>
#include <cmath>

namespace vyre::dsl {

namespace {
enum class Endian { Little, Big };

/// A hash that pads with a one bit, zeros and the length, and whose blocks are
/// sixteen words.
template <typename Word>
struct Construction {
  using Words = std::vector<Word>;
  static constexpr uint32_t wordSize = Word::width / 8;

  operator BlockHash() const;
  Words swapIfBig(Words words) const;
  Words pad(const Block &block) const;

  std::string_view name;
  Endian order;
  std::vector<typename Word::Host> initial;
  /// Gives the next state from the last and a block.
  std::function<Words(Kernel &, const Words &, const Words &)> compress;
  uint32_t digestSize = initial.size() * wordSize;
};
} // namespace

template <typename Word>
std::vector<Word> Construction<Word>::swapIfBig(Words words) const {
  std::vector<U32> halves = narrowWords(words);
  for (size_t i = 0; order == Endian::Big && i < halves.size(); ++i)
    halves[i] = swapBytes(
        U32(words[i * 4 / wordSize] >> (Word::width - 32) * (1 - i % 2)));
  return widenWords<Word>(halves);
}

template <typename Word>
std::vector<Word> Construction<Word>::pad(const Block &block) const {
  std::vector<Var<U32>> marked(block.words.begin(), block.words.end());
  If(block.hasEnd, [&] {
    for (uint32_t i = 0; i < marked.size(); ++i)
      marked[i] |= select(block.size / 4 == i, U32(0x80) << 8 * block.size, 0);
  });
  Words words = swapIfBig(widenWords<Word>({marked.begin(), marked.end()}));
  U64 bits = select(block.isLast, block.total << 3, 0);
  words[order == Endian::Big ? 15 : 14] |= Word(bits);
  if (Word::width == 32)
    words[order == Endian::Big ? 14 : 15] |= Word(bits >> 32);
  return words;
}

template <typename Word>
Construction<Word>::operator BlockHash() const {
  uint32_t count = initial.size();
  return {name,
          16 * wordSize,
          count * wordSize,
          digestSize,
          2 * wordSize + 1,
          [*this](HashState state) {
            storeWords(state, Words(initial.begin(), initial.end()));
          },
          [*this, count](Kernel &k, HashState state, const Block &block) {
            storeWords(state,
                       compress(k, loadWords<Word>(state, count), pad(block)));
          },
          [*this](Kernel &, HashState state, Bytes, Range, U64) {
            return narrowWords(
                swapIfBig(loadWords<Word>(state, digestSize / wordSize)));
          }};
}

template <typename Word>
static std::vector<Word> addTo(std::vector<Word> state,
                               const std::vector<Word> &words) {
  for (size_t i = 0; i < state.size(); ++i)
    state[i] += words[i];
  return state;
}

template <typename Word>
static Word choose(Word x, Word y, Word z) {
  return z ^ (x & (y ^ z));
}

template <typename Word>
static Word takeMajority(Word x, Word y, Word z) {
  return (x & y) | (z & (x | y));
}

using Words = std::vector<U32>;

/// The initial state of SHA-1 and RIPEMD-160. MD5's is the first four words.
static std::vector<uint32_t> getCountingWords(size_t count) {
  std::vector<uint32_t> words = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476,
                                 0xc3d2e1f0};
  words.resize(count);
  return words;
}

//===----------------------------------------------------------------------===//
// MD5 (RFC 1321) and SHA-1 (FIPS 180-4)
//===----------------------------------------------------------------------===//

static Words compressMd5(Kernel &, const Words &state, const Words &block) {
  constexpr uint32_t rotations[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  constexpr uint32_t firstWords[] = {0, 1, 5, 0}, strides[] = {1, 5, 3, 7};
  Words v = state;
  for (uint32_t i = 0; i < 64; ++i) {
    uint32_t round = i / 16;
    U32 b = v[1], c = v[2], d = v[3];
    U32 mixed = round == 0   ? choose(b, c, d)
                : round == 1 ? choose(d, b, c)
                : round == 2 ? b ^ c ^ d
                             : c ^ (b | ~d);
    auto constant = uint32_t(std::ldexp(std::fabs(std::sin(i + 1.0)), 32));
    U32 sum = v[0] + mixed + constant +
              block[(firstWords[round] + strides[round] * i) % 16];
    v = {d, b + rotl(sum, rotations[round][i % 4]), b, c};
  }
  return addTo(state, v);
}

BlockHash getMd5(const Target &) {
  return Construction<U32>{"md5", Endian::Little, getCountingWords(4),
                           compressMd5};
}

/// A root times 2^30.
static uint32_t scaleRoot(double root) {
  return uint32_t(std::ldexp(root, 30));
}

static Words compressSha1(Kernel &, const Words &state, const Words &block) {
  constexpr double squares[] = {2, 3, 5, 10};
  Words v = state, w = block;
  for (uint32_t i = 0; i < 80; ++i) {
    if (i >= 16)
      w.push_back(rotl(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1));
    uint32_t round = i / 20;
    U32 mixed = round == 0   ? choose(v[1], v[2], v[3])
                : round == 2 ? takeMajority(v[1], v[2], v[3])
                             : v[1] ^ v[2] ^ v[3];
    U32 sum = rotl(v[0], 5) + mixed + v[4] + w[i] +
              scaleRoot(std::sqrt(squares[round]));
    v = {sum, v[0], rotl(v[1], 30), v[2], v[3]};
  }
  return addTo(state, v);
}

BlockHash getSha1(const Target &) {
  return Construction<U32>{"sha1", Endian::Big, getCountingWords(5),
                           compressSha1};
}

//===----------------------------------------------------------------------===//
// SHA-2 (FIPS 180-4)
//===----------------------------------------------------------------------===//

namespace {
using Counts = std::array<uint32_t, 3>;

template <typename Word>
struct Sha2 {
  using Words = std::vector<Word>;

  Words operator()(Kernel &k, const Words &state, const Words &block) const;
  /// `v` is the eight working words, and then the next sixteen of the schedule.
  void runRound(Words &v, Word constant) const;

  uint32_t numRounds, roundsPerTrip;
  /// The rotation counts of the four sigma functions. In a small sigma, the
  /// last is a shift's count.
  Counts bigSigma0, bigSigma1, smallSigma0, smallSigma1;
};
} // namespace

template <typename Word>
void Sha2<Word>::runRound(Words &v, Word constant) const {
  auto big = [](Word x, Counts by) {
    return rotr(x, by[0]) ^ rotr(x, by[1]) ^ rotr(x, by[2]);
  };
  auto small = [](Word x, Counts by) {
    return rotr(x, by[0]) ^ rotr(x, by[1]) ^ x >> by[2];
  };
  std::span<const Word> w = std::span(v).subspan(8);
  Word sum =
      v[7] + big(v[4], bigSigma1) + choose(v[4], v[5], v[6]) + constant + w[0];
  Words next = {sum + big(v[0], bigSigma0) + takeMajority(v[0], v[1], v[2]),
                v[0],
                v[1],
                v[2],
                v[3] + sum,
                v[4],
                v[5],
                v[6]};
  next.insert(next.end(), w.begin() + 1, w.end());
  next.push_back(w[0] + small(w[1], smallSigma0) + w[9] +
                 small(w[14], smallSigma1));
  v = std::move(next);
}

template <typename Word>
std::vector<Word> Sha2<Word>::operator()(Kernel &k, const Words &state,
                                         const Words &block) const {
  static const std::vector<uint64_t> roots = getRootsOfPrimes(numRounds, 3);
  Input<Word> constants = k.table(takeTopBits<Word>(roots));
  Words v = state;
  v.insert(v.end(), block.begin(), block.end());
  repeatRounds(numRounds / roundsPerTrip, v, [&](U32 trip) {
    for (uint32_t i = 0; i < roundsPerTrip; ++i)
      runRound(v, constants[trip * roundsPerTrip + i]);
  });
  return addTo(state, v);
}

static Sha2<U32> getNarrowSha2() {
  return {64, 8, {2, 13, 22}, {6, 11, 25}, {7, 18, 3}, {17, 19, 10}};
}

BlockHash getSha224(const Target &) {
  // It starts from the low halves of SHA-384's first words.
  std::vector<uint64_t> roots = getRootsOfPrimes(16, 2);
  return Construction<U32>{"sha224",
                           Endian::Big,
                           {roots.begin() + 8, roots.end()},
                           getNarrowSha2(),
                           /*digestSize=*/28};
}

BlockHash getSha256(const Target &) {
  return Construction<U32>{"sha256", Endian::Big,
                           takeTopBits<U32>(getRootsOfPrimes(8, 2)),
                           getNarrowSha2()};
}

static Sha2<U64> getWideSha2(const Target &target) {
  // With emulated 64-bit integers a round is many ops, so unrolling makes
  // compiling slow.
  return {80,           target.int64 ? 4U : 1U,
          {28, 34, 39}, {14, 18, 41},
          {1, 8, 7},    {19, 61, 6}};
}

BlockHash getSha384(const Target &target) {
  std::vector<uint64_t> roots = getRootsOfPrimes(16, 2);
  return Construction<U64>{"sha384",
                           Endian::Big,
                           {roots.begin() + 8, roots.end()},
                           getWideSha2(target),
                           /*digestSize=*/48};
}

BlockHash getSha512(const Target &target) {
  return Construction<U64>{"sha512", Endian::Big, getRootsOfPrimes(8, 2),
                           getWideSha2(target)};
}

//===----------------------------------------------------------------------===//
// RIPEMD-160 (Dobbertin, Bosselaers and Preneel, 1996)
//===----------------------------------------------------------------------===//

static U32 mixRipemd(uint32_t function, U32 x, U32 y, U32 z) {
  return function == 0   ? x ^ y ^ z
         : function == 1 ? choose(x, y, z)
         : function == 2 ? (x | ~y) ^ z
         : function == 3 ? choose(z, x, y)
                         : x ^ (y | ~z);
}

static Words runRipemdLine(Words v, const Words &block, bool isRight) {
  constexpr uint32_t permutation[] = {7,  4, 13, 1, 10, 6,  15, 3,
                                      12, 0, 9,  5, 2,  14, 11, 8};
  // For each round and word of the block.
  constexpr uint32_t rotations[5][16] = {
      {11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
      {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
      {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
      {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
      {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5}};
  constexpr double primes[] = {0, 2, 3, 5, 7, 0};
  for (uint32_t i = 0; i < 80; ++i) {
    uint32_t round = i / 16, word = (isRight ? 9 * i + 5 : i) % 16;
    for (uint32_t earlier = 0; earlier < round; ++earlier)
      word = permutation[word];
    uint32_t constant = scaleRoot(isRight ? std::cbrt(primes[round + 1])
                                          : std::sqrt(primes[round]));
    U32 sum = v[0] + mixRipemd(isRight ? 4 - round : round, v[1], v[2], v[3]) +
              block[word] + constant;
    v = {v[4], rotl(sum, rotations[round][word]) + v[4], v[1], rotl(v[2], 10),
         v[3]};
  }
  return v;
}

static Words compressRipemd(Kernel &, const Words &state, const Words &block) {
  Words left = runRipemdLine(state, block, /*isRight=*/false);
  Words right = runRipemdLine(state, block, /*isRight=*/true), next;
  for (uint32_t i = 0; i < 5; ++i)
    next.push_back(state[(i + 1) % 5] + left[(i + 2) % 5] + right[(i + 3) % 5]);
  return next;
}

BlockHash getRipemd160(const Target &) {
  return Construction<U32>{"ripemd160", Endian::Little, getCountingWords(5),
                           compressRipemd};
}

} // namespace vyre::dsl
