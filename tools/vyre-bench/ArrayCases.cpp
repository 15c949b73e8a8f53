//===- ArrayCases.cpp - Scan, reduce and sort -----------------------------===//

#include "Case.h"
#include "Peer.h"
#include "Timing.h"

#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

static std::span<const uint32_t> asWords(const Bytes &bytes) {
  return {reinterpret_cast<const uint32_t *>(bytes.data()), bytes.size() / 4};
}

static std::span<uint32_t> asWords(Bytes &bytes) {
  return {reinterpret_cast<uint32_t *>(bytes.data()), bytes.size() / 4};
}

static void scanOnHost(const Bytes &input, Bytes &output) {
  std::span<const uint32_t> values = asWords(input);
  std::partial_sum(values.begin(), values.end(), asWords(output).begin());
}

static void reduceOnHost(const Bytes &input, Bytes &output) {
  std::span<const uint32_t> values = asWords(input);
  asWords(output)[0] = std::accumulate(values.begin(), values.end(), 0u);
}

/// A radix sort, since std::sort would take half a minute.
static void sortOnHost(const Bytes &input, Bytes &output) {
  constexpr uint32_t digitBits = 11, mask = (1 << digitBits) - 1;
  Bytes spare(input.size());
  std::span<const uint32_t> from = asWords(input);
  uint32_t shift = 0;
  for (std::span<uint32_t> to :
       {asWords(output), asWords(spare), asWords(output)}) {
    std::vector<uint32_t> next(mask + 1);
    for (uint32_t key : from)
      ++next[key >> shift & mask];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0u);
    for (uint32_t key : from)
      to[next[key >> shift & mask]++] = key;
    from = to;
    shift += digitBits;
  }
}

namespace {
/// An op from one buffer of u32 to another.
struct ArrayOp {
  StringRef name, input, output;
  cuda::Primitive peer;
  void (*onHost)(const Bytes &, Bytes &);
};
} // namespace

static Expected<Workload> prepare(const Setting &setting, const ArrayOp &op) {
  Workload work;
  if (Error error = compileOp(setting, op.name).moveInto(work.bundle))
    return error;
  bool isReduction = op.peer == cuda::Primitive::Sum;
  Bytes input = makeRandomBytes(alignDown(setting.size, 4));
  Bytes output(isReduction ? 4 : input.size());
  op.onHost(input, output);
  work.units = isReduction ? input.size() : input.size() / 4;
  work.inputs.push_back({op.input.str(), std::move(input)});
  work.outputs.push_back({op.output.str(), std::move(output)});
  work.peer = findPeer(setting, op.peer);
  // The host's sort is too slow to repeat, and no library's best.
  if (op.peer != cuda::Primitive::Sort)
    work.host = {"C++", [op](const Bytes &from, Bytes &to) {
                   return measureOnHost([&] {
                     op.onHost(from, to);
                     return Error::success();
                   });
                 }};
  return work;
}

std::vector<Case> bench::getArrayCases() {
  using enum cuda::Primitive;
  return {{"scan", "",
           [](const Setting &setting) {
             return prepare(setting, {"scan.prefix_sum", "values", "sums", Scan,
                                      scanOnHost});
           }},
          {"reduce", "B",
           [](const Setting &setting) {
             return prepare(setting,
                            {"reduce.sum", "values", "sum", Sum, reduceOnHost});
           }},
          {"sort", "", [](const Setting &setting) {
             return prepare(setting, {"sort.radix", "keys", "sorted_keys", Sort,
                                      sortOnHost});
           }}};
}
