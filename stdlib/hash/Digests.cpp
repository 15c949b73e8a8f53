//===- Digests.cpp - Cryptographic hashes, and HMAC -----------------------===//

#include "Expansions.h"
#include "Serial.h"

namespace vyre::hash {

static BlockHash findDigest(const Target &target, std::string_view name) {
  for (auto *get :
       {getMd5, getSha1, getSha224, getSha256, getSha384, getSha512,
        getSha3With256, getSha3With512, getRipemd160, getBlake2b, getBlake2s})
    if (BlockHash hash = get(target); hash.name == name)
      return hash;
  return getBlake3(target);
}

void expandDigest(Expansion &e) {
  std::string_view name = e.getName();
  replaceWithSerialHash(
      e, findDigest(e.getTarget(), name.substr(name.rfind('.') + 1)),
      U8::getType());
}

/// RFC 2104.
void expandHmac(Expansion &e) {
  BlockHash hash = findDigest(e.getTarget(), e.choice("algorithm"));
  Array<U8> key = e.input<U8>("key");
  Array<U8> shortened(hashEach(e, hash, Messages::whole(key), U8::getType()));
  uint32_t numWords = hash.blockSize / 4;
  Array<U32> innerKey = e.alloc<U32>(numWords, uninit),
             outerKey = e.alloc<U32>(numWords, uninit);
  e.launch({"hmac_keys", {numWords}}, 1, [&](Kernel &k) {
    U32 i = k.localIndex();
    U32 word = select(key.read().length() > hash.blockSize,
                      shortened.read().loadWords<U32>(4 * i),
                      key.read().loadWords<U32>(4 * i));
    innerKey.write()[i] = word ^ 0x36363636;
    outerKey.write()[i] = word ^ 0x5c5c5c5c;
  });

  Messages messages = Messages::of(e);
  Array<U8> inner(hashEach(e, hash, messages, U8::getType(), &innerKey));
  Messages digests = {inner, messages.capacity, messages.count, [&](U32 index) {
                        return Range{index * hash.digestSize, hash.digestSize};
                      }};
  e.replaceWith({hashEach(e, hash, digests, U8::getType(), &outerKey)});
}

} // namespace vyre::hash
