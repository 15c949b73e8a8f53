//===- Hmac.cpp - HKDF (RFC 5869) and PBKDF2 (RFC 8018) -------------------===//

#include "Batch.h"
#include "Expansions.h"
#include "vyre/Blocks/Rounds.h"

#include "Quirks.h"

namespace vyre::kdf {

constexpr uint32_t innerPad = 0x36, outerPad = 0x5c;

namespace {
/// HMAC (RFC 2104), with a key for each task.
struct Hmac {
  explicit Hmac(Expansion &e);

  Part getDigests(const Array<U32> &digests) const {
    return rowPart(digests, digestWords, hash.digestSize);
  }
  /// Replaces each key that is longer than a block with its digest.
  Part shorten(U64 numKeys, const Part &keys) const;
  /// These two take keys that are shortened. A padded one fills a block.
  Part pad(const Part &keys, uint32_t byte) const;
  Array<U32> sign(U64 numTasks, const Part &keys,
                  std::vector<Part> message) const;

  Expansion &e;
  BlockHash hash;
  uint32_t digestWords = hash.digestSize / 4;
};
} // namespace

static BlockHash chooseHash(Expansion &e) {
  for (auto *get : {getSha1, getSha224, getSha384, getSha512})
    if (BlockHash hash = get(e.getTarget()); hash.name == e.choice("algorithm"))
      return hash;
  return getSha256(e.getTarget());
}

Hmac::Hmac(Expansion &e) : e(e), hash(chooseHash(e)) {}

Part Hmac::shorten(U64 numKeys, const Part &keys) const {
  Part digests = getDigests(digestEach(e, hash, numKeys, {keys}));
  return [=, this](U32 task) -> String {
    String key = keys(task), digest = digests(task);
    Bool isLong = key.length > hash.blockSize;
    return {select(isLong, digest.length, key.length), [=](U32 offset) -> U32 {
              Var<U32> byte;
              If(isLong, [&] { byte = digest.getByte(offset); }).Else([&] {
                byte = key.getByte(offset);
              });
              return byte;
            }};
  };
}

Part Hmac::pad(const Part &keys, uint32_t byte) const {
  return [=, this](U32 task) -> String {
    String key = keys(task);
    return {hash.blockSize, [=](U32 offset) -> U32 {
              Var<U32> padded = byte;
              If(offset < key.length, [&] { padded ^= key.getByte(offset); });
              return padded;
            }};
  };
}

Array<U32> Hmac::sign(U64 numTasks, const Part &keys,
                      std::vector<Part> message) const {
  message.insert(message.begin(), pad(keys, innerPad));
  Part inner = getDigests(digestEach(e, hash, numTasks, message));
  return digestEach(e, hash, numTasks, {pad(keys, outerPad), inner});
}

//===----------------------------------------------------------------------===//
// HKDF
//===----------------------------------------------------------------------===//

void expandHkdf(Expansion &e) {
  constexpr uint32_t maxBlocks = 255;
  Hmac hmac(e);
  Batch batch(e, {"key", "salt", "info"});
  uint32_t size = hmac.hash.digestSize, numWords = hmac.digestWords;
  U32 length = e.scalar<U32>("length").value_or(size);
  e.require(length <= maxBlocks * size,
            "'length' is at most " + std::to_string(maxBlocks * size) +
                " with " + std::string(hmac.hash.name));
  Part extracted = hmac.getDigests(
      hmac.sign(batch.capacity, hmac.shorten(batch.capacity, batch["salt"]),
                {batch["key"]}));

  U32 numBlocks = divideCeil(length, size), stride = numBlocks * numWords;
  Array<U32> blocks = e.alloc<U32>(batch.capacity * U64(stride));
  e.repeat(U64(numBlocks), {.carry = {blocks}}, [&](U64 trip) {
    U32 number(trip);
    Part previous = [&](U32 item) -> String {
      String row = rowPart(blocks, stride, length)(item);
      U32 start = (capture(number) - 1) * size;
      return {select(capture(number) == 0, 0, U32(size)),
              [=](U32 offset) { return row.getByte(start + offset); }};
    };
    Part counter = [&](U32) -> String {
      return {1, [&](U32) { return capture(number) + 1; }};
    };
    Array<U32> next = hmac.sign(batch.capacity, extracted,
                                {previous, batch["info"], counter});
    e.launchEach("hkdf_append", next.capacity(), [&](Kernel &, U32 i) {
      blocks.write()[i / numWords * capture(stride) +
                     capture(number) * numWords + i % numWords] =
          next.read()[i];
    });
  });
  e.replaceWith({batch.collect(blocks, stride, length)});
}

//===----------------------------------------------------------------------===//
// PBKDF2
//===----------------------------------------------------------------------===//

/// The hash's state after the inner pad, and then that after the outer.
static Array<U32> absorbPads(const Hmac &hmac, U64 numKeys, const Part &keys) {
  const BlockHash &hash = hmac.hash;
  uint32_t stateWords = hash.stateSize / 4;
  Array<U32> states = hmac.e.alloc<U32>(2 * numKeys * stateWords, uninit);
  hmac.e.launchEach("pbkdf2_pads", 2 * numKeys, [&](Kernel &k, U32 task) {
    If(task * stateWords >= states.write().length(), [] { Return(); });
    U32 pad = select(task % 2 == 0, U32(innerPad), outerPad) * 0x01010101;
    Block block = readBlock(hash, hmac.pad(keys, 0)(task / 2), 0, 2);
    for (U32 &word : block.words)
      word ^= pad;
    HashState state = k.local<U32>(stateWords);
    hash.start(state);
    hash.absorb(k, state, block);
    storeWords(states.write(), loadWords(state, stateWords), task * stateWords);
  });
  return states;
}

/// Signs `digest` again `count` times, and adds each result to `sum`.
static void iterate(Kernel &k, const BlockHash &hash, Input<U32> pads, U32 key,
                    U32 count, std::vector<U32> &digest,
                    std::vector<U32> &sum) {
  uint32_t stateWords = hash.stateSize / 4;
  size_t numWords = digest.size();
  HashState state = k.local<U32>(stateWords);
  std::vector<U32> carried = digest;
  carried.insert(carried.end(), sum.begin(), sum.end());
  std::vector<U32> inner = loadWords(pads, stateWords, 2 * key * stateWords),
                   outer =
                       loadWords(pads, stateWords, (2 * key + 1) * stateWords);
  // Inner and outer hashes take turns, so the compression is emitted once.
  repeatRounds(2 * count, carried, [&](U32 turn) {
    Bool isOuter = turn % 2 != 0;
    for (uint32_t i = 0; i < stateWords; ++i)
      state[i] = select(isOuter, outer[i], inner[i]);
    std::vector<U32> words(carried.begin(), carried.begin() + numWords);
    words.resize(hash.blockSize / 4);
    hash.absorb(k, state,
                {words, hash.digestSize, hash.blockSize + hash.digestSize,
                 /*hasEnd=*/true, /*isLast=*/true});
    for (size_t i = 0; const U32 &word : finishDigest(k, hash, state)) {
      carried[numWords + i] ^= select(isOuter, word, 0);
      carried[i++] = word;
    }
  });
  digest.assign(carried.begin(), carried.begin() + numWords);
  sum.assign(carried.begin() + numWords, carried.end());
}

/// Few enough that no watchdog ends a dispatch, however large the batch is.
static U32 countIterationsPerDispatch(const Target &target, U64 numTasks) {
  constexpr uint32_t least = 16, most = 4096, total = 1 << 26;
  if (target.heeds(format::Quirk::CutsLoops))
    return 256;
  return U32(min(max(total / max(numTasks, 1), least), most));
}

void expandPbkdf2(Expansion &e) {
  constexpr uint32_t workgroupSize = 64;
  Hmac hmac(e);
  Batch batch(e, {"password", "salt"});
  uint32_t numWords = hmac.digestWords;
  U32 iterations = e.requiredScalar<U32>("iterations");
  U32 length = e.scalar<U32>("length").value_or(hmac.hash.digestSize);
  e.require(iterations != 0, "'iterations' must be positive");

  // A task computes one digest of one key.
  U32 numBlocks(divideCeil(U64(length), hmac.hash.digestSize));
  U64 numTasks = batch.capacity * U64(numBlocks);
  Part keys = hmac.shorten(batch.capacity, batch["password"]);
  Part counter = wordPart(
      [&](U32 task) { return swapBytes(task % capture(numBlocks) + 1); });
  Array<U32> sums = hmac.sign(numTasks, shareAmong(numBlocks, keys),
                              {shareAmong(numBlocks, batch["salt"]), counter});
  Array<U32> latest = sums, pads = absorbPads(hmac, batch.capacity, keys);

  U64 left(iterations - 1),
      perDispatch(countIterationsPerDispatch(e.getTarget(), numTasks));
  auto advance = [&](Kernel &k, U32 count) {
    U32 task = k.globalId(), first = task * numWords;
    If(first >= sums.write().length(), [] { Return(); });
    std::vector<U32> digest = loadWords(latest.write(), numWords, first),
                     sum = loadWords(sums.write(), numWords, first);
    iterate(k, hmac.hash, pads.read(), task / capture(numBlocks), count, digest,
            sum);
    storeWords(latest.write(), digest, first);
    storeWords(sums.write(), sum, first);
  };
  e.repeat(divideCeil(left, perDispatch), {.carry = {latest, sums}, .batch = 1},
           [&](U64 trip) {
             U32 count(min(left - trip * perDispatch, perDispatch));
             e.launch({"pbkdf2_iterate", {workgroupSize}},
                      divideCeil(numTasks, workgroupSize),
                      [&](Kernel &k) { advance(k, capture(count)); });
           });
  e.replaceWith({batch.collect(sums, numBlocks * numWords, length)});
}

} // namespace vyre::kdf
