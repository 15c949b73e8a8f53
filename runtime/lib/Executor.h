//===- Executor.h - Walks a plan --------------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_EXECUTOR_H
#define VYRE_RUNTIME_LIB_EXECUTOR_H

#include "Buffer.h"
#include "Constants.h"
#include "Expressions.h"
#include "Log.h"
#include "Packer.h"
#include "Recorder.h"

namespace vyre::rt {

/// An entry of the variant that suits a device, with its pipelines.
struct Plan {
  const fb::Variant *variant;
  const fb::Entry *entry;
  /// For each of the variant's kernels; null if the entry does not use it.
  std::vector<std::shared_ptr<const Pipeline>> pipelines;
  /// May be null.
  std::shared_ptr<Constants> constants;
};

/// What a run cost.
struct RunStatistics {
  VyreRunStatistics totals{};
  PointerList<VyreDispatchTime> profile;
};

/// Runs a plan once. The caller holds the device's lock.
class Executor {
public:
  Executor(Device &device, const Plan &plan, Expressions &values,
           const RunSetting &setting, RunStatistics &statistics);
  Executor(const Executor &) = delete;
  ~Executor() { scratch.endRun(); }

  /// Fails if a requirement outside any repeat is not met.
  static Status checkRequirements(const fb::Entry &entry,
                                  const Expressions &values);

  /// `initialRegions` has the region that each slot starts with: the caller's
  /// memory for a parameter or a result, and otherwise only a size. In a lent
  /// command buffer, the steps are only recorded.
  Status run(std::vector<Region> initialRegions);
  /// Once the steps have run: cuts each result to its length, or fails if the
  /// driver cut a loop, or a kernel failed an assertion or raised a FailIf's
  /// flag.
  Status finish(std::span<Buffer> results);

private:
  using Steps = flatbuffers::Vector<flatbuffers::Offset<fb::Step>>;

  Status execute(const Steps &steps, unsigned depth);
  Status execute(const fb::Step &step, unsigned depth);
  Status repeat(const fb::Repeat &repeat, unsigned depth);
  Status dispatch(const fb::Dispatch &dispatch);
  StatusOr<Launch> prepareLaunch(const fb::Dispatch &dispatch,
                                 const Grid &grid);
  Status launchGrid(const fb::Dispatch &dispatch, Launch &launch, Grid grid);
  Status launchInPieces(Launch &launch, const Grid &grid);
  Status checkSameCapacity(uint32_t first, uint32_t second, const char *action);
  /// Swaps may have left an output in other memory than the caller's. This
  /// copies each such output to where the caller expects it.
  Status copyOutputsBack(const std::vector<Region> &initialRegions);
  /// Flushes all steps so far, and reads of the fault flag and the log.
  Status synchronize();
  /// Also prints what the kernels have logged, so it follows each of those
  /// once.
  Status checkFault() const;

  Device &device;
  const Plan &plan;
  Expressions &values;
  ScratchPool &scratch;
  bool isProfiling, isRecording;
  RunStatistics &statistics;
  Deadline deadline;
  Recorder recorder;
  Log log;
  Packer packer;
  /// What each slot holds now.
  std::vector<Region> slots;
  /// The flag that kernels with checked loops raise, once one has run.
  std::optional<Region> faultFlag;
  uint32_t fault = 0;
  /// The flag of each FailIf so far. The recorder keeps pointers to them.
  std::deque<std::pair<const fb::FailIf *, uint32_t>> checks;
  /// Each result's length, if a kernel computed it.
  std::vector<uint32_t> lengths;
  std::map<const fb::Dispatch *, VyreDispatchTime *> times;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_EXECUTOR_H
