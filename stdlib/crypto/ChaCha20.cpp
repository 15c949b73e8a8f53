//===- ChaCha20.cpp - vyre.crypto.chacha20 --------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Rounds.h"

using namespace vyre::dsl;

static constexpr uint32_t workgroupSize = 256, blockSize = 64;

static std::vector<U32> makeKeyStream(Bytes key, Bytes nonce, U32 counter) {
  // "expand 32-byte k"
  std::vector<U32> state = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  for (uint32_t offset : {0, 16})
    for (const U32 &word : key.loadWords(offset))
      state.push_back(word);
  state.push_back(counter);
  for (uint32_t offset : {0, 4, 8})
    state.push_back(nonce.loadWords<U32>(offset));

  std::vector<U32> mixed = state;
  repeatRounds(10, mixed, [&](U32) {
    mixColumnsAndDiagonals<U32>(mixed, {16, 20, 24, 25},
                                [](uint32_t) { return U32(); });
  });
  for (size_t i = 0; i < state.size(); ++i)
    state[i] += mixed[i];
  return state;
}

void vyre::crypto::expandChaCha20(Expansion &e) {
  Array<U8> data = e.input<U8>("data"), key = e.input<U8>("key"),
            nonce = e.input<U8>("nonce");
  U32 counter = e.scalar<U32>("counter").value_or(0);
  U64 numBlocks = divideCeil(data.capacity(), blockSize);
  e.require(key.capacity() == 32 && nonce.capacity() == 12,
            "crypto.chacha20 needs a key of 32 bytes and a nonce of 12");
  e.require(U64(counter) + numBlocks <= uint64_t(1) << 32,
            "the block counter would wrap, and repeat the key stream");

  Array<U8> bytes = e.allocLike<U8>(data, uninit);
  e.launch({"chacha20", {workgroupSize}}, divideCeil(numBlocks, workgroupSize),
           [&](Kernel &k) {
             U32 first = k.globalId() * blockSize;
             std::vector<U32> stream = makeKeyStream(
                 key.read(), nonce.read(), capture(counter) + k.globalId());
             std::vector<U32x4> quads;
             for (uint32_t offset = 0; offset < blockSize; offset += 16)
               quads.push_back(data.read().loadWords(first + offset));
             for (uint32_t i = 0; i < quads.size(); ++i)
               bytes.write().storeWords(
                   first + 16 * i, U32x4::generate([&](unsigned word) {
                     return quads[i][word] ^ stream[4 * i + word];
                   }));
           });
  e.replaceWith({bytes});
}
