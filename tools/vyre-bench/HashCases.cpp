//===- HashCases.cpp - Hashing messages -----------------------------------===//

#include "Case.h"
#include "llvm/Support/Endian.h"

#include <random>

#ifdef VYRE_HAVE_XXHASH
#define XXH_INLINE_ALL
#include <xxhash.h>
#else
#include "llvm/Support/xxhash.h"
#endif

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

#ifdef VYRE_HAVE_XXHASH
constexpr const char *library = "libxxhash";
static uint64_t hashOnHost(ArrayRef<uint8_t> message) {
  return XXH64(message.data(), message.size(), 0);
}
#else
constexpr const char *library = "LLVM";
static uint64_t hashOnHost(ArrayRef<uint8_t> message) {
  return xxHash64(message);
}
#endif

static void hashEach(ArrayRef<uint8_t> data, ArrayRef<uint32_t> offsets,
                     Bytes &digests) {
  for (size_t i = 0; i + 1 < offsets.size(); ++i)
    support::endian::write64le(
        &digests[i * sizeof(uint64_t)],
        hashOnHost(data.slice(offsets[i], offsets[i + 1] - offsets[i])));
}

/// The op is given `offsets` only if they make a batch.
static Expected<Workload> prepare(const Setting &setting,
                                  const std::vector<uint32_t> &offsets) {
  Workload work;
  OpConfiguration configuration;
  work.units = offsets.back();
  work.inputs.push_back({"data", makeRandomBytes(work.units)});
  if (offsets.size() > 2) {
    configuration.given.insert("offsets");
    work.inputs.push_back({"offsets", packWords(offsets)});
  }
  if (Error error = compileOp(setting, "hash.xxhash64", configuration)
                        .moveInto(work.bundle))
    return error;
  work.outputs.push_back(
      {"hash", Bytes((offsets.size() - 1) * sizeof(uint64_t))});
  hashEach(work.inputs[0].bytes, offsets, work.outputs[0].bytes);
  work.host =
      makeHostRival(library, [offsets](const Bytes &data, Bytes &digests) {
        hashEach(data, offsets, digests);
      });
  return work;
}

template <uint32_t shortest, uint32_t longest>
static Expected<Workload> prepareBatch(const Setting &setting) {
  std::mt19937 random;
  std::vector<uint32_t> offsets = {0};
  while (offsets.back() < setting.size) {
    uint64_t length = shortest + random() % (longest - shortest + 1);
    offsets.push_back(std::min(offsets.back() + length, setting.size));
  }
  return prepare(setting, offsets);
}

static Expected<Workload> prepareOne(const Setting &setting) {
  return prepare(setting, {0, uint32_t(divideCeil(setting.size, 256))});
}

/// One message as long as `prepareOne`'s, among as many bytes in tiny ones.
static Expected<Workload> prepareSkewed(const Setting &setting) {
  uint32_t half = divideCeil(setting.size, 256);
  std::vector<uint32_t> offsets;
  for (uint32_t offset = 0; offset <= 2 * half;
       offset += offset == half / 16 * 8 ? half : 8)
    offsets.push_back(offset);
  return prepare(setting, offsets);
}

std::vector<Case> bench::getHashCases() {
  return {{"xxhash64_64", "B", prepareBatch<64, 64>},
          {"xxhash64_4k", "B", prepareBatch<4096, 4096>},
          {"xxhash64_mixed", "B", prepareBatch<0, 256>},
          {"xxhash64_one", "B", prepareOne},
          {"xxhash64_skewed", "B", prepareSkewed}};
}
