//===- ArrayCases.cpp - Scan, reduce and sort -----------------------------===//

#include "Case.h"
#include "Peer.h"

#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

static void scanOnHost(const Bytes &input, Bytes &output) {
  std::span<const uint32_t> values = viewAs<uint32_t>(input);
  std::partial_sum(values.begin(), values.end(),
                   viewAs<uint32_t>(output).begin());
}

static void reduceOnHost(const Bytes &input, Bytes &output) {
  std::span<const uint32_t> values = viewAs<uint32_t>(input);
  viewAs<uint32_t>(output)[0] =
      std::accumulate(values.begin(), values.end(), 0u);
}

/// A radix sort, since std::sort would take half a minute.
static void sortOnHost(const Bytes &input, Bytes &output) {
  constexpr uint32_t digitBits = 11, mask = (1 << digitBits) - 1;
  Bytes spare(input.size());
  std::span<const uint32_t> from = viewAs<uint32_t>(input);
  uint32_t shift = 0;
  for (std::span<uint32_t> to :
       {viewAs<uint32_t>(output), viewAs<uint32_t>(spare),
        viewAs<uint32_t>(output)}) {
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

static Expected<Workload> prepare(const Setting &setting, const ArrayOp &op,
                                  bool areEqual = false) {
  Workload work;
  bool isReduction = op.peer == cuda::Primitive::Sum;
  Bytes input = makeRandomBytes(alignDown(setting.size, 4));
  if (areEqual)
    std::ranges::fill(input, 7);
  Bytes output(isReduction ? 4 : input.size());
  op.onHost(input, output);
  work.units = isReduction ? input.size() : input.size() / 4;
  work.inputs.push_back({op.input.str(), std::move(input)});
  work.outputs.push_back({op.output.str(), std::move(output)});
  work.peer = findPeer(setting, op.peer);
  // The host's sort is too slow to repeat, and no library's best.
  if (op.peer != cuda::Primitive::Sort)
    work.host = makeHostRival("C++", op.onHost);
  return compileOp(setting, op.name, std::move(work));
}

std::vector<Case> bench::getArrayCases() {
  using enum cuda::Primitive;
  static constexpr ArrayOp sort = {"sort.radix", "keys", "sorted_keys", Sort,
                                   sortOnHost};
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
          {"sort", "",
           [](const Setting &setting) { return prepare(setting, sort); }},
          {"sort_equal", "", [](const Setting &setting) {
             return prepare(setting, sort, /*areEqual=*/true);
           }}};
}
