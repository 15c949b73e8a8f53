//===- Case.h - What a benchmark case provides ------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_CASE_H
#define VYRE_TOOLS_VYRE_BENCH_CASE_H

#include "vyre/Engine/Engine.h"

#include <functional>
#include <mutex>

namespace vyre::bench {

using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint32_t>;

/// A named buffer of a workload.
struct Data {
  std::string name;
  Bytes bytes;
};

/// Median times.
struct RivalSeconds {
  double work = 0;
  /// For work on a GPU, the whole call by the host's clock.
  double call = 0;
};

/// Another implementation of a workload. It maps the first input to the first
/// output, and its result is checked as ours is.
struct Rival {
  std::string name;
  std::function<llvm::Expected<RivalSeconds>(const Bytes &input, Bytes &output)>
      measure;
};

/// A program with its inputs, and the outputs that it must give.
struct Workload {
  BundleBytes bundle;
  std::vector<Data> inputs, outputs;
  llvm::StringMap<uint64_t> scalars;
  /// How much work one run does, in the case's unit.
  uint64_t units = 0;
  /// Unless it is 0, the outputs are `f32`, and each may be off by this part of
  /// the largest.
  float tolerance = 0;
  /// A good library on one CPU core.
  std::optional<Rival> host;
  /// The vendor's own way, on the same GPU.
  std::optional<Rival> peer;

  void add(std::string name, Bytes bytes) {
    inputs.push_back({std::move(name), std::move(bytes)});
  }
  void expect(std::string name, Bytes bytes) {
    outputs.push_back({std::move(name), std::move(bytes)});
  }
  /// The bytes that one run must read and write.
  uint64_t countBytes() const;
};

/// What a case needs to make its workload.
struct Setting {
  vyre::engine::Engine &engine;
  const runtime::Device &device;
  /// The size of the main input, in bytes.
  uint64_t size;
  /// A file, or a folder of files, of real text.
  llvm::StringRef textPath;
  /// Cases are prepared on several threads, and hold this to use the engine.
  std::mutex &engineMutex;
};

struct Case {
  std::string name;
  /// The unit of work, as in "GB/s".
  llvm::StringRef unit;
  llvm::Expected<Workload> (*prepare)(const Setting &);
  /// Its input is no larger than this, whatever the setting.
  uint64_t maxSize = UINT64_MAX;
};

// A file for each family of cases; vyre-bench.cpp lists them.
Case getCopyCase();
std::vector<Case> getCodecCases();
std::vector<Case> getBufferCases();
std::vector<Case> getDecompressCases();
std::vector<Case> getArrayCases();
std::vector<Case> getSortCases();
std::vector<Case> getKeyedCases();
std::vector<Case> getHashCases();
std::vector<Case> getGraphCases();
Case getUnionFindCase();
std::vector<Case> getTreeCases();
std::vector<Case> getTextCases();
std::vector<Case> getOptimizerCases();
std::vector<Case> getTensorCases();

/// Gives `work` a program of one library op, with the operands that it has.
llvm::Expected<Workload> compileOp(const Setting &setting, llvm::StringRef name,
                                   Workload work,
                                   OpConfiguration configuration = {});

/// Gives `work` the program in `source`.
llvm::Expected<Workload> compileProgram(const Setting &setting,
                                        llvm::StringRef source, Workload work);

llvm::Expected<Bytes> readText(const Setting &setting);

/// Copies of `sample`, the last of them cut short.
Bytes repeatToSize(llvm::ArrayRef<uint8_t> sample, uint64_t size);

/// The bounds of pieces of `total` with lengths in a range, the same in every
/// run.
Words cutAtRandom(uint64_t total, uint32_t shortest, uint32_t longest);

/// A rival that runs `compute` on one core.
Rival makeHostRival(std::string name,
                    std::function<void(const Bytes &, Bytes &)> compute);

/// Views bytes as the elements that they hold.
template <typename T, typename Storage>
auto viewAs(Storage &bytes) {
  using Element = std::conditional_t<std::is_const_v<Storage>, const T, T>;
  return std::span(reinterpret_cast<Element *>(bytes.data()),
                   bytes.size() / sizeof(T));
}

/// The same bytes in every run.
Bytes makeRandomBytes(uint64_t size);

/// As many of them as `size` bytes hold.
template <typename T>
std::vector<T> makeRandom(uint64_t size) {
  Bytes bytes = makeRandomBytes(size);
  std::span elements = viewAs<T>(bytes);
  return {elements.begin(), elements.end()};
}

template <typename T>
Bytes toBytes(const std::vector<T> &elements) {
  const auto *first = reinterpret_cast<const uint8_t *>(elements.data());
  return {first, first + elements.size() * sizeof(T)};
}

Bytes packWords(llvm::ArrayRef<uint32_t> words);

/// The bytes of a status of success.
Bytes makeSuccess(uint32_t detail);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_CASE_H
