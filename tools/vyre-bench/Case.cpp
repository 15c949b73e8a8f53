//===- Case.cpp - Pieces that the cases share -----------------------------===//

#include "Case.h"

#include "Timing.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

#include <random>
#include <set>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

uint64_t Workload::countBytes() const {
  uint64_t count = 0;
  for (const Data &data : concat<const Data>(inputs, outputs))
    count += data.bytes.size();
  return count;
}

Expected<Workload> bench::compileOp(const Setting &setting, StringRef name,
                                    Workload work,
                                    OpConfiguration configuration) {
  for (const Data &input : work.inputs)
    configuration.given.insert(input.name);
  configuration.given.insert_range(work.scalars.keys());
  std::lock_guard lock(setting.engineMutex);
  Expected<const LibraryOpInfo &> op = setting.engine.findOp(name);
  if (!op)
    return op.takeError();
  if (Error error =
          setting.engine.compile(*op, configuration).moveInto(work.bundle))
    return error;
  return work;
}

Expected<Workload> bench::compileProgram(const Setting &setting,
                                         StringRef source, Workload work) {
  std::lock_guard lock(setting.engineMutex);
  if (Error error =
          setting.engine.compile({source, "case"}).moveInto(work.bundle))
    return error;
  return work;
}

Expected<Bytes> bench::readText(const Setting &setting) {
  std::set<std::string> paths;
  std::error_code error;
  for (sys::fs::directory_iterator
           entry(setting.textPath, error, /*follow_symlinks=*/false),
       end;
       entry != end && !error; entry.increment(error))
    if (entry->type() == sys::fs::file_type::regular_file)
      paths.insert(entry->path());
  if (paths.empty())
    paths.insert(setting.textPath.str());
  Bytes text;
  for (const std::string &path : paths) {
    auto file = tools::readFile(path, INT32_MAX, "the limit for a text");
    if (!file)
      return tools::addContext("--text", file.takeError());
    append_range(text, (*file)->getBuffer());
  }
  if (text.empty())
    return tools::makeError("--text is empty");
  return text;
}

Bytes bench::repeatToSize(ArrayRef<uint8_t> sample, uint64_t size) {
  Bytes text;
  text.reserve(size);
  while (text.size() < size)
    append_range(text, sample.take_front(size - text.size()));
  return text;
}

Words bench::cutAtRandom(uint64_t total, uint32_t shortest, uint32_t longest) {
  std::mt19937 random;
  Words offsets = {0};
  while (offsets.back() < total) {
    uint64_t length = shortest + random() % (longest - shortest + 1);
    offsets.push_back(std::min(offsets.back() + length, total));
  }
  return offsets;
}

Rival bench::makeHostRival(
    std::string name, std::function<void(const Bytes &, Bytes &)> compute) {
  return {std::move(name),
          [compute = std::move(compute)](const Bytes &input, Bytes &output) {
            return RivalSeconds{cantFail(measureOnHost([&] {
              compute(input, output);
              return Error::success();
            }))};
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
