//===- Parts.cpp - Hashing messages that are made of parts ----------------===//

#include "Parts.h"
#include "vyre/Blocks/Rounds.h"

#include "Quirks.h"

namespace vyre::kdf {

Part wordPart(std::function<U32(U32)> getWord) {
  return [=](U32 task) -> String {
    U32 word = getWord(task);
    return {4, [=](U32 offset) { return word >> 8 * offset & 0xff; }};
  };
}

Part rowPart(const Array<U32> &words, U32 stride, U32 length) {
  return [=](U32 task) -> String {
    U32 first = task * capture(stride);
    return {capture(length), [=](U32 offset) {
              return words.read()[first + offset / 4] >> 8 * offset & 0xff;
            }};
  };
}

Part shareAmong(U32 count, Part part) {
  return [=](U32 task) { return part(task / capture(count)); };
}

/// Past its end, the joined string has zeros.
static String join(const std::vector<Part> &parts, U32 task) {
  std::vector<String> strings;
  U32 length = 0;
  for (const Part &part : parts)
    length += strings.emplace_back(part(task)).length;
  return {length, [=](U32 offset) -> U32 {
            Var<U32> byte;
            for (const String &string : strings) {
              If(offset < string.length,
                 [&] { byte = string.getByte(offset); });
              offset -= string.length;
            }
            return byte;
          }};
}

Block readBlock(const BlockHash &hash, const String &message, U32 index,
                U32 numBlocks) {
  Range range =
      Range{0, message.length}.slice(index * hash.blockSize, hash.blockSize);
  // Registers cannot be indexed, so each trip shifts the words down by one.
  std::vector<U32> words(hash.blockSize / 4);
  repeatRounds(words.size(), words, [&](U32 position) {
    U32 word = 0;
    for (uint32_t i = 0; i < 4; ++i)
      word |= message.getByte(range.start + 4 * position + i) << 8 * i;
    words.erase(words.begin());
    words.push_back(word);
  });
  return {.words = words,
          .size = range.length,
          .total = U64(min(range.getEnd(), message.length)),
          .hasEnd = index == message.length / hash.blockSize,
          .isLast = index + 1 == numBlocks};
}

Array<U32> digestEach(Expansion &e, const BlockHash &hash, U64 numTasks,
                      const std::vector<Part> &parts) {
  constexpr uint32_t workgroupSize = 64;
  // A long message takes several dispatches, each too short for a watchdog.
  uint32_t blocksPerSlice =
      e.getTarget().heeds(format::Quirk::CutsLoops) ? 256 : 4096;
  uint32_t stateWords = hash.stateSize / 4, digestWords = hash.digestSize / 4;
  Array<U32> states = e.alloc<U32>(numTasks * stateWords, uninit),
             digests = e.alloc<U32>(numTasks * digestWords, uninit),
             goesOn = e.alloc<U32>(1);
  U32 count(numTasks);
  auto takeSlice = [&](Kernel &k, U32 first) {
    U32 task = k.globalId();
    If(task >= capture(count), [] { Return(); });
    String message = join(parts, task);
    U32 numBlocks =
        max(divideCeil(message.length + hash.minPadding, hash.blockSize), 1);
    If(first >= numBlocks, [] { Return(); });
    HashState state = k.local<U32>(stateWords);
    hash.start(state);
    If(first != 0, [&] {
      storeWords(state,
                 loadWords(states.write(), stateWords, task * stateWords));
    });
    For(first, min(first + blocksPerSlice, numBlocks), [&](U32 index) {
      hash.absorb(k, state, readBlock(hash, message, index, numBlocks));
    });
    If(first + blocksPerSlice < numBlocks, [&] {
      storeWords(states.write(), loadWords(state, stateWords),
                 task * stateWords);
      goesOn.write().atomicStore(0, 1);
      Return();
    });
    storeWords(digests.write(), finishDigest(k, hash, state),
               task * digestWords);
  };
  e.repeat(
      UINT64_MAX,
      {.carry = {states, digests, goesOn}, .whileSet = &goesOn, .batch = 1},
      [&](U64 trip) {
        U32 first = U32(trip) * blocksPerSlice;
        goesOn = e.alloc<U32>(1);
        e.launch({"kdf_digest", {workgroupSize}},
                 divideCeil(numTasks, workgroupSize),
                 [&](Kernel &k) { takeSlice(k, capture(first)); });
      });
  return digests;
}

std::vector<U32> finishDigest(Kernel &k, const BlockHash &hash,
                              HashState state) {
  return hash.finish(k, state, Bytes(Value()), {}, 0);
}

} // namespace vyre::kdf
