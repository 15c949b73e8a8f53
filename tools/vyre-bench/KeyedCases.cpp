//===- KeyedCases.cpp - Work on runs of equal keys ------------------------===//

#include "Case.h"
#include "Peer.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

namespace {
/// Random values under keys, in runs of 1 to 32, and what each op gives.
struct KeyedRuns {
  explicit KeyedRuns(uint64_t size) : values(makeRandom<uint32_t>(size)) {
    Words offsets = cutAtRandom(values.size(), 1, 32);
    for (auto [start, end] : zip(offsets, drop_begin(offsets))) {
      uint32_t sum = 0;
      for (uint32_t i = start; i < end; ++i)
        runningSums.push_back(sum += values[i]);
      keys.resize(end, start);
      uniqueKeys.push_back(start);
      counts.push_back(end - start);
      sums.push_back(sum);
    }
  }

  Workload startWork(const Setting &setting, cuda::Primitive peer) const {
    Workload work;
    work.units = keys.size();
    work.add("keys", toBytes(keys));
    work.add("values", toBytes(values));
    work.peer = findPeer(setting, peer, work.inputs[1].bytes);
    return work;
  }

  Words values, keys, uniqueKeys, counts, sums, runningSums;
};
} // namespace

static Expected<Workload> prepareRunLength(const Setting &setting) {
  KeyedRuns runs(setting.size);
  Workload work;
  work.units = runs.keys.size();
  work.add("values", toBytes(runs.keys));
  work.expect("counts", toBytes(runs.counts));
  work.expect("unique_values", toBytes(runs.uniqueKeys));
  work.peer = findPeer(setting, cuda::Primitive::RunLength);
  return compileOp(setting, "data.run_length", std::move(work));
}

static Expected<Workload> prepareSumByKey(const Setting &setting) {
  KeyedRuns runs(setting.size);
  Workload work = runs.startWork(setting, cuda::Primitive::SumByKey);
  work.expect("sums", toBytes(runs.sums));
  work.expect("unique_keys", toBytes(runs.uniqueKeys));
  return compileOp(setting, "reduce.sum_by_key", std::move(work));
}

constexpr StringLiteral keyedScanProgram = R"mlir(
!words = !vyre.buffer<i32>
vyre.program @scan(%keys: !words, %values: !words) -> (sums: !words) {
  %sums = vyre.scan_by_key %keys, %values : !words, !words identity {
    %zero = arith.constant 0 : i32
    vyre.yield %zero : i32
  } combine {
  ^bb0(%earlier: i32, %later: i32):
    %sum = arith.addi %earlier, %later : i32
    vyre.yield %sum : i32
  }
  vyre.return %sums : !words
})mlir";

static Expected<Workload> prepareScanByKey(const Setting &setting) {
  KeyedRuns runs(setting.size);
  Workload work = runs.startWork(setting, cuda::Primitive::ScanByKey);
  work.expect("sums", toBytes(runs.runningSums));
  return compileProgram(setting, keyedScanProgram, std::move(work));
}

std::vector<Case> bench::getKeyedCases() {
  return {{"run_length", "", prepareRunLength},
          {"sum_by_key", "", prepareSumByKey},
          {"scan_by_key", "", prepareScanByKey}};
}
