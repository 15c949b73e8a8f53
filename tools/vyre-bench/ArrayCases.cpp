//===- ArrayCases.cpp - Maps, scans, sums and histograms ------------------===//

#include "Case.h"
#include "Peer.h"

#include "llvm/ADT/APFloat.h"

#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

/// Floats are -1, 0 or 1, so that their sums are exact in any order.
template <typename T>
static std::vector<T> makeTerms(uint64_t size) {
  if constexpr (std::is_integral_v<T>) {
    return makeRandom<T>(size);
  } else {
    Bytes bytes = makeRandomBytes(size / sizeof(T));
    std::vector<T> terms(bytes.size());
    std::ranges::transform(bytes, terms.begin(), [](uint8_t byte) {
      return T((byte & 1) - (byte >> 7));
    });
    return terms;
  }
}

template <typename T>
static void scanOnHost(const Bytes &input, Bytes &output) {
  std::span<const T> values = viewAs<T>(input);
  std::partial_sum(values.begin(), values.end(), viewAs<T>(output).begin());
}

template <typename T>
static void reduceOnHost(const Bytes &input, Bytes &output) {
  std::span<const T> values = viewAs<T>(input);
  viewAs<T>(output)[0] = std::accumulate(values.begin(), values.end(), T());
}

template <typename T, cuda::Element element, cuda::Primitive primitive>
static Expected<Workload> prepareSums(const Setting &setting) {
  constexpr bool isScan = primitive == cuda::Primitive::Scan;
  auto onHost = isScan ? scanOnHost<T> : reduceOnHost<T>;
  Workload work;
  Bytes input = toBytes(makeTerms<T>(setting.size));
  Bytes output(isScan ? input.size() : sizeof(T));
  onHost(input, output);
  work.units = isScan ? input.size() / sizeof(T) : input.size();
  work.add("values", std::move(input));
  work.expect(isScan ? "sums" : "sum", std::move(output));
  work.peer = findPeer(setting, {primitive, element});
  work.host = makeHostRival("C++", onHost);
  OpConfiguration configuration;
  configuration.elementType =
      formatv("{0}{1}", std::is_integral_v<T> ? "u" : "f", 8 * sizeof(T));
  return compileOp(setting, isScan ? "scan.prefix_sum" : "reduce.sum",
                   std::move(work), configuration);
}

constexpr const char *squaringProgram = R"mlir(
!floats = !vyre.buffer<{0}>
vyre.program @square(%values: !floats) -> (out: !floats) {{
  %out = vyre.map %values : !floats -> !floats {{
  ^bb0(%x: {0}):
    %square = arith.mulf %x, %x : {0}
    %y = arith.addf %square, %x : {0}
    vyre.yield %y : {0}
  }
  vyre.return %out : !floats
})mlir";

/// `x * x + x`, of floats that are held as `Bits`.
template <typename Bits>
static Expected<Workload> prepareMap(const Setting &setting, StringRef type,
                                     const fltSemantics &semantics) {
  std::array<Bits, 256> arguments, results;
  for (unsigned i = 0; i < arguments.size(); ++i) {
    APFloat x = APFloat(semantics, i) / APFloat(semantics, 7);
    arguments[i] = x.bitcastToAPInt().getZExtValue();
    results[i] = (x * x + x).bitcastToAPInt().getZExtValue();
  }
  Bytes choices = makeRandomBytes(setting.size / sizeof(Bits));
  auto choose = [&](const std::array<Bits, 256> &table) {
    Bytes bytes(choices.size() * sizeof(Bits));
    std::ranges::transform(choices, viewAs<Bits>(bytes).begin(),
                           [&](uint8_t choice) { return table[choice]; });
    return bytes;
  };
  Workload work;
  work.add("values", choose(arguments));
  work.expect("out", choose(results));
  work.units = work.countBytes();
  return compileProgram(setting, formatv(squaringProgram, type).str(),
                        std::move(work));
}

static Expected<Workload> prepareDifference(const Setting &setting) {
  Workload work;
  Words values = makeRandom<uint32_t>(setting.size);
  work.units = values.size();
  work.add("values", toBytes(values));
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  work.expect("differences", toBytes(values));
  work.peer = findPeer(setting, cuda::Primitive::Difference);
  return compileOp(setting, "data.adjacent_difference", std::move(work));
}

constexpr StringLiteral threeWayProgram = R"mlir(
!words = !vyre.buffer<i32>
vyre.program @split(%values: !words) -> (first: !words, second: !words, third: !words) {
  %classes = vyre.map %values : !words -> !vyre.buffer<i8> {
  ^bb0(%x: i32):
    %three = arith.constant 3 : i32
    %remainder = vyre.remu %x, %three : i32
    %class = arith.trunci %remainder : i32 to i8
    vyre.yield %class : i8
  }
  %first, %second, %third = vyre.data.partition3 %values, %classes : !words
  vyre.return %first, %second, %third : !words, !words, !words
})mlir";

static Expected<Workload> prepareThreeWay(const Setting &setting) {
  Workload work;
  Words values = makeRandom<uint32_t>(setting.size), parts[3];
  for (uint32_t value : values)
    parts[value % 3].push_back(value);
  work.units = values.size();
  work.add("values", toBytes(values));
  work.expect("first", toBytes(parts[0]));
  work.expect("second", toBytes(parts[1]));
  work.expect("third", toBytes(parts[2]));
  work.peer = findPeer(setting, cuda::Primitive::PartitionInThree);
  return compileProgram(setting, threeWayProgram, std::move(work));
}

/// Floats from 0 to 1, in 256 bins that are even, or else grow.
template <bool areEven>
static Expected<Workload> prepareBins(const Setting &setting) {
  constexpr uint32_t numBins = 256, numLevels = 1 << 16;
  std::vector<float> values, edges;
  Words perLevel(numLevels), counts(numBins);
  for (uint16_t level : makeRandom<uint16_t>(setting.size / 2)) {
    values.push_back(float(level) / numLevels);
    ++perLevel[level];
  }
  for (uint32_t bin = 0; bin <= numBins; ++bin)
    edges.push_back(float(bin * (areEven ? numBins : bin)) / numLevels);
  for (auto [level, count] : enumerate(perLevel))
    counts[upper_bound(edges, float(level) / numLevels) - edges.begin() - 1] +=
        count;

  Workload work;
  work.units = values.size();
  work.add("values", toBytes(values));
  work.expect("counts", toBytes(counts));
  if (areEven)
    work.scalars = {{"bins", numBins},
                    {"low", bit_cast<uint64_t>(0.0)},
                    {"high", bit_cast<uint64_t>(1.0)}};
  else
    work.add("edges", toBytes(edges));
  work.peer = findPeer(setting,
                       areEven ? cuda::Primitive::EvenHistogram
                               : cuda::Primitive::RangeHistogram,
                       toBytes(edges));
  return compileOp(setting, "stats.histogram", std::move(work),
                   {.elementType = "f32"});
}

std::vector<Case> bench::getArrayCases() {
  using enum cuda::Element;
  using enum cuda::Primitive;
  return {{"scan", "", prepareSums<uint32_t, U32, Scan>},
          {"scan_i64", "", prepareSums<uint64_t, U64, Scan>},
          {"scan_f32", "", prepareSums<float, F32, Scan>},
          {"scan_f64", "", prepareSums<double, F64, Scan>},
          {"reduce", "B", prepareSums<uint32_t, U32, Sum>},
          {"reduce_f64", "B", prepareSums<double, F64, Sum>},
          {"map_f16", "B",
           [](const Setting &setting) {
             return prepareMap<uint16_t>(setting, "f16", APFloat::IEEEhalf());
           }},
          {"map_bf16", "B",
           [](const Setting &setting) {
             return prepareMap<uint16_t>(setting, "bf16", APFloat::BFloat());
           }},
          {"map_f64", "B",
           [](const Setting &setting) {
             return prepareMap<uint64_t>(setting, "f64", APFloat::IEEEdouble());
           }},
          {"adjacent_difference", "", prepareDifference},
          {"partition3", "", prepareThreeWay},
          {"histogram_even", "", prepareBins<true>},
          {"histogram_edges", "", prepareBins<false>}};
}
