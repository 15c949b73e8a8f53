//===- OptimizerCases.cpp - Programs that the optimiser speeds up ---------===//

#include "Case.h"

#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

static uint32_t scale(uint32_t x) { return x * 3 + 3; }
static uint32_t mix(uint32_t x) { return x ^ x >> 7; }

/// A program in which each step takes the buffer that the one before gave.
static std::string writeChain(ArrayRef<StringRef> steps) {
  std::string text = "!words = !vyre.buffer<i32>\n"
                     "vyre.program @chain(%v0: !words) -> (out: !words) {\n";
  for (auto [position, step] : enumerate(steps)) {
    auto [op, rest] = step.split(' ');
    text += formatv("%v{0} = vyre.{1} %v{2} : !words {3}\n", position + 1, op,
                    position, rest);
  }
  return text + formatv("vyre.return %v{0} : !words\n}", steps.size()).str();
}

constexpr StringLiteral scaleStep = R"mlir(map -> !words {
^bb0(%x: i32):
  %three = arith.constant 3 : i32
  %scaled = arith.muli %x, %three : i32
  %y = arith.addi %scaled, %three : i32
  vyre.yield %y : i32
})mlir";

constexpr StringLiteral mixStep = R"mlir(map -> !words {
^bb0(%x: i32):
  %seven = arith.constant 7 : i32
  %high = vyre.shru %x, %seven : i32
  %y = arith.xori %x, %high : i32
  vyre.yield %y : i32
})mlir";

/// `compute` turns the input into the output.
static Expected<Workload> prepareChain(const Setting &setting,
                                       ArrayRef<StringRef> steps,
                                       function_ref<void(Words &)> compute) {
  Workload work;
  if (std::lock_guard lock(setting.engineMutex);
      Error error = setting.engine.compile({writeChain(steps), "chain"})
                        .moveInto(work.bundle))
    return error;
  work.inputs.push_back({"v0", makeRandomBytes(alignDown(setting.size, 4))});
  std::span input = viewAs<uint32_t>(work.inputs[0].bytes);
  Words words(input.begin(), input.end());
  work.units = words.size();
  compute(words);
  work.outputs.push_back({"out", packWords(words)});
  return work;
}

static Expected<Workload> prepareReduce(const Setting &setting) {
  return prepareChain(setting, {scaleStep, mixStep, "reduce.sum"},
                      [](Words &words) {
                        uint32_t sum = 0;
                        for (uint32_t word : words)
                          sum += mix(scale(word));
                        words = {sum};
                      });
}

static Expected<Workload> prepareScan(const Setting &setting) {
  return prepareChain(setting, {scaleStep, "scan.prefix_sum", mixStep},
                      [](Words &words) {
                        uint32_t sum = 0;
                        for (uint32_t &word : words)
                          word = mix(sum += scale(word));
                      });
}

/// No two neighbours fuse, so every step passes through memory.
static Expected<Workload> prepareTenScans(const Setting &setting) {
  constexpr size_t count = 10;
  return prepareChain(setting, SmallVector<StringRef>(count, "scan.prefix_sum"),
                      [](Words &words) {
                        for (size_t i = 0; i < count; ++i)
                          std::partial_sum(words.begin(), words.end(),
                                           words.begin());
                      });
}

constexpr StringLiteral xorSource =
#include "Xor.inc"
    R"mlir(
!words = !vyre.buffer<i32>
vyre.program @widened(%a: !words, %b: !words) -> (out: !words) {
  %size = arith.constant 256 : i64
  %count = vyre.capacity %a : !words
  %groups = arith.ceildivui %count, %size : i64
  %zeros = vyre.alloc %count : !words
  %out = vyre.dispatch @xor[%groups](%a, %b, inout %zeros) : !words, !words, !words
  vyre.return %out : !words
})mlir";

static Expected<Workload> prepareXor(const Setting &setting) {
  Workload work;
  if (std::lock_guard lock(setting.engineMutex);
      Error error =
          setting.engine.compile({xorSource, "xor"}).moveInto(work.bundle))
    return error;
  Bytes a = makeRandomBytes(alignDown(setting.size, 4));
  Bytes b(a.rbegin(), a.rend()), out(a.size());
  std::ranges::transform(a, b, out.begin(), std::bit_xor());
  work.units = 3 * a.size();
  work.inputs.push_back({"a", std::move(a)});
  work.inputs.push_back({"b", std::move(b)});
  work.outputs.push_back({"out", std::move(out)});
  return work;
}

std::vector<Case> bench::getOptimizerCases() {
  return {{"fused_reduce", "", prepareReduce},
          {"fused_scan", "", prepareScan},
          {"ten_scans", "", prepareTenScans},
          {"widened_xor", "B", prepareXor}};
}
