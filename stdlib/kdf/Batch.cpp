//===- Batch.cpp - The items whose keys are derived -----------------------===//

#include "Batch.h"
#include "vyre/Blocks/Status.h"

namespace vyre::kdf {

static Part cutInput(const Array<U8> &bytes,
                     const std::optional<AnyArray> &offsets) {
  return [=](U32 item) -> String {
    U32 size = bytes.read().length();
    Range range = offsets
                      ? Range::read(Input<U32>(offsets->readAny()), item, size)
                      : Range{0, size};
    return {range.length, [=](U32 offset) {
              return U32(bytes.read()[range.start + offset]);
            }};
  };
}

Batch::Batch(Expansion &e, const std::vector<std::string> &ports)
    : capacity(1), e(e) {
  U64 totalSize;
  std::string firstCut;
  for (const std::string &port : ports) {
    Array<U8> bytes = e.anyInput(port) ? e.input<U8>(port) : e.alloc<U8>(0);
    std::string name = port + "_offsets";
    std::optional<AnyArray> cuts = e.anyInput(name);
    parts[port] = cutInput(bytes, cuts);
    totalSize += bytes.capacity();
    if (!cuts)
      continue;
    offsets.push_back(*cuts);
    if (offsets.size() == 1) {
      firstCut = name;
      capacity = countRanges(cuts->capacity());
      continue;
    }
    auto differs = [&] {
      return U32(lengthOf(cuts->readAny()) !=
                 lengthOf(offsets.front().readAny()));
    };
    e.failIf(computeWord(e, differs),
             "'" + firstCut + "' and '" + name + "' differ in length");
  }
  e.require(totalSize <= INT32_MAX, "the inputs have 2 GiB or more");
}

Array<U8> Batch::collect(const Array<U32> &words, U32 stride,
                         U32 length) const {
  Array<U8> bytes = e.alloc<U8>(capacity * U64(length), uninit);
  e.launchEach("kdf_collect", bytes.capacity(), [&](Kernel &, U32 i) {
    String key = rowPart(words, stride, length)(i / capture(length));
    bytes.write()[i] = U8(key.getByte(i % capture(length)));
  });
  if (!offsets.empty())
    bytes.setLength(computeWord(e, [&] {
      return countRanges(readShortestLength(offsets)) * capture(length);
    }));
  return bytes;
}

} // namespace vyre::kdf
