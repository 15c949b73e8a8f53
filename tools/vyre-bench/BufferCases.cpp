//===- BufferCases.cpp - Searching, moving and counting -------------------===//

#include "Case.h"
#include "Peer.h"

#include <cmath>
#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

/// Its first input is random words.
static Workload start(const Setting &setting, std::string input) {
  Workload work;
  work.add(std::move(input), makeRandomBytes(alignDown(setting.size, 4)));
  work.units = work.inputs[0].bytes.size();
  return work;
}

/// `compute` is both the oracle and the rival.
static void
expectOnHost(Workload &work, std::string output, size_t size,
             std::string library,
             const std::function<void(const Bytes &, Bytes &)> &compute) {
  work.expect(std::move(output), Bytes(size));
  compute(work.inputs[0].bytes, work.outputs[0].bytes);
  work.host = makeHostRival(std::move(library), compute);
}

static Expected<Workload> prepareFill(const Setting &setting) {
  Workload work;
  work.units = alignDown(setting.size, 4);
  work.scalars = {{"value", 0x07070707}, {"count", work.units / 4}};
  work.expect("values", Bytes(work.units, 7));
  return compileOp(setting, "buffer.fill", std::move(work));
}

static Expected<Workload> prepareEqual(const Setting &setting) {
  Workload work = start(setting, "left");
  work.add("right", work.inputs[0].bytes);
  work.expect("equal", packWords({1}));
  work.expect("offset", packWords({UINT32_MAX}));
  return compileOp(setting, "buffer.equal", std::move(work));
}

static Expected<Workload> prepareFind(const Setting &setting) {
  Workload work = start(setting, "data");
  std::ranges::replace(work.inputs[0].bytes, 7, 8);
  work.inputs[0].bytes.back() = work.scalars["byte"] = 7;
  expectOnHost(work, "offset", 4, "memchr",
               [](const Bytes &data, Bytes &offset) {
                 viewAs<uint32_t>(offset)[0] =
                     static_cast<const uint8_t *>(
                         std::memchr(data.data(), 7, data.size())) -
                     data.data();
               });
  return compileOp(setting, "buffer.find_byte", std::move(work));
}

static Expected<Workload> prepareCount(const Setting &setting) {
  Workload work = start(setting, "data");
  work.scalars["byte"] = 7;
  expectOnHost(work, "count", 4, "C++", [](const Bytes &data, Bytes &count) {
    viewAs<uint32_t>(count)[0] = std::ranges::count(data, 7);
  });
  return compileOp(setting, "buffer.count_byte", std::move(work));
}

static Expected<Workload> prepareSwap(const Setting &setting) {
  Workload work = start(setting, "values");
  expectOnHost(work, "swapped", work.units, "C++",
               [](const Bytes &values, Bytes &swapped) {
                 std::ranges::transform(viewAs<uint32_t>(values),
                                        viewAs<uint32_t>(swapped).begin(),
                                        llvm::byteswap<uint32_t>);
               });
  return compileOp(setting, "buffer.byte_swap", std::move(work));
}

static Expected<Workload> prepareTranspose(const Setting &setting) {
  constexpr size_t band = 16;
  Workload work = start(setting, "values");
  size_t side = std::sqrt(work.units / 4);
  work.inputs[0].bytes.resize(work.units = 4 * side * side);
  work.scalars["columns"] = side;
  work.expect("transposed", Bytes(work.units));
  std::span from = viewAs<uint32_t>(work.inputs[0].bytes),
            to = viewAs<uint32_t>(work.outputs[0].bytes);
  for (size_t top = 0; top < side; top += band)
    for (size_t column = 0; column < side; ++column)
      for (size_t row = top; row < std::min(top + band, side); ++row)
        to[column * side + row] = from[row * side + column];
  return compileOp(setting, "data.transpose", std::move(work));
}

/// Half of the values are kept.
template <bool wantsRest>
static Expected<Workload> prepareSelect(const Setting &setting) {
  Workload work = start(setting, "values");
  work.units /= 4;
  Bytes flags;
  std::array<Words, 2> sides;
  for (uint32_t value : viewAs<uint32_t>(work.inputs[0].bytes))
    sides[flags.emplace_back(value % 2)].push_back(value);
  work.expect("kept", packWords(sides[1]));
  if (wantsRest)
    work.expect("rest", packWords(sides[0]));
  work.peer = findPeer(
      setting, wantsRest ? cuda::Primitive::Partition : cuda::Primitive::Select,
      flags);
  work.add("flags", std::move(flags));
  return compileOp(setting, wantsRest ? "data.partition" : "data.compact",
                   std::move(work));
}

static Expected<Workload> prepareHistogram(const Setting &setting) {
  Workload work = start(setting, "data");
  expectOnHost(work, "counts", 1024, "C++",
               [](const Bytes &data, Bytes &counts) {
                 std::array<uint32_t, 256> bins = {};
                 for (uint8_t byte : data)
                   ++bins[byte];
                 counts = packWords(bins);
               });
  work.peer = findPeer(setting, cuda::Primitive::ByteHistogram);
  return compileOp(setting, "stats.byte_histogram", std::move(work));
}

template <uint32_t longest>
static Expected<Workload> prepareSegments(const Setting &setting) {
  Workload work = start(setting, "values");
  std::span values = viewAs<uint32_t>(work.inputs[0].bytes);
  Words offsets = cutAtRandom(values.size(), 0, longest), sums;
  for (auto [begin, end] : zip(offsets, drop_begin(offsets)))
    sums.push_back(
        std::accumulate(values.begin() + begin, values.begin() + end, 0U));
  work.add("offsets", packWords(offsets));
  work.expect("sum", packWords(sums));
  work.peer =
      findPeer(setting, cuda::Primitive::SegmentedSum, work.inputs[1].bytes);
  return compileOp(setting, "reduce.sum", std::move(work));
}

std::vector<Case> bench::getBufferCases() {
  return {{"fill", "B", prepareFill},
          {"equal", "B", prepareEqual},
          {"find_byte", "B", prepareFind},
          {"count_byte", "B", prepareCount},
          {"byte_swap", "B", prepareSwap},
          {"transpose", "B", prepareTranspose},
          {"compact", "", prepareSelect<false>},
          {"partition", "", prepareSelect<true>},
          {"byte_histogram", "B", prepareHistogram},
          {"segmented_reduce", "B", prepareSegments<8192>},
          {"segmented_reduce_short", "B", prepareSegments<256>}};
}
