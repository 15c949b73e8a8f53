//===- Case.cpp - Pieces that the cases share -----------------------------===//

#include "Case.h"

#include "Timing.h"
#include "support/Errors.h"
#include "llvm/Support/Endian.h"

#include <random>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

uint64_t Workload::countBytes() const {
  uint64_t count = 0;
  for (const Data &data : concat<const Data>(inputs, outputs))
    count += data.bytes.size();
  return count;
}

Expected<BundleBytes> bench::compileOp(const Setting &setting, StringRef name,
                                       const OpConfiguration &configuration) {
  for (const LibraryOpInfo *op : setting.compiler.getLibraryOps())
    if (StringRef(op->name) == name)
      return setting.compiler.compile(*op, configuration, setting.target);
  return tools::makeError("the library has no op " + name);
}

Rival bench::makeHostRival(
    std::string name, std::function<void(const Bytes &, Bytes &)> compute) {
  return {std::move(name),
          [compute = std::move(compute)](const Bytes &input, Bytes &output) {
            return measureOnHost([&] {
              compute(input, output);
              return Error::success();
            });
          }};
}

Bytes bench::makeRandomBytes(uint64_t size) {
  std::mt19937_64 random;
  Bytes bytes(alignTo(size, sizeof(uint64_t)));
  for (uint64_t i = 0; i < size; i += sizeof(uint64_t))
    support::endian::write64le(&bytes[i], random());
  bytes.resize(size);
  return bytes;
}

Bytes bench::packWords(ArrayRef<uint32_t> words) {
  Bytes bytes(words.size() * sizeof(uint32_t));
  for (auto [i, word] : enumerate(words))
    support::endian::write32le(&bytes[i * sizeof(uint32_t)], word);
  return bytes;
}

Bytes bench::makeSuccess(uint32_t detail) {
  Bytes status(2 * sizeof(uint32_t));
  support::endian::write32le(&status[sizeof(uint32_t)], detail);
  return status;
}
