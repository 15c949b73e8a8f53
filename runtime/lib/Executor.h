//===- Executor.h - Walks a plan --------------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_EXECUTOR_H
#define VYRE_RUNTIME_LIB_EXECUTOR_H

#include "Expressions.h"
#include "Log.h"
#include "Packer.h"
#include "Recorder.h"
#include "ScratchLayout.h"

namespace vyre::rt {

/// What a run cost.
struct RunStatistics {
  VyreRunStatistics totals{};
  PointerList<VyreDispatchTime> profile;
};

/// Runs a plan once. It must not outlive the device.
class Executor : public std::enable_shared_from_this<Executor> {
public:
  Executor(Device &device, std::shared_ptr<const Plan> plan, Expressions values,
           const RunSetting &setting);
  Executor(const Executor &) = delete;

  /// Fails if a requirement outside any repeat is not met.
  static Status checkRequirements(const fb::Entry &entry,
                                  const Expressions &values);

  /// Gives the steps to the recorder, which is left with the last submission.
  /// `initialRegions` has the region that each slot starts with, but only a
  /// size for the slots of `scratch`.
  Status record(std::vector<Region> initialRegions,
                std::span<const ScratchGroup> scratch);
  Recorder &getRecorder() { return recorder; }
  /// Once no more will be submitted.
  void releaseScratch() { workspace.releaseScratch(recorder.getSerial()); }

  /// Once the steps have run: fails if the driver cut a loop, or a kernel
  /// failed an assertion or raised a FailIf's flag.
  Status finish();
  /// After that: the bytes of a result that has room for `capacity`.
  uint64_t getResultBytes(uint32_t result, uint64_t capacity) const;
  const VyreRunStatistics &getStatistics() const { return statistics.totals; }

private:
  using Steps = flatbuffers::Vector<flatbuffers::Offset<fb::Step>>;

  Status execute(const Steps &steps, unsigned depth);
  Status execute(const fb::Step &step, unsigned depth);
  Status repeat(const fb::Repeat &repeat, unsigned depth);
  Status dispatch(const fb::Dispatch &dispatch);
  Status prepareLaunch(const fb::Dispatch &dispatch, const Grid &grid);
  Status launchGrid(const fb::Dispatch &dispatch, Grid grid);
  Status launchInPieces(const Grid &grid);
  Status checkSameCapacity(uint32_t first, uint32_t second, const char *action);
  /// Swaps may have left an output in other memory than the caller's. This
  /// copies each such output to where the caller expects it.
  Status copyOutputsBack(const std::vector<Region> &initialRegions);
  /// Records reads of the fault flag and the log.
  Status fetchFaults();
  /// Once those have run. It also prints what the kernels have logged.
  Status checkFault() const;

  Device &device;
  std::shared_ptr<const Plan> plan;
  Expressions values;
  bool isProfiling, isRecording;
  RunStatistics statistics;
  Workspace workspace;
  Recorder recorder;
  Log log;
  Packer packer;
  /// The one being recorded.
  Launch launch;
  /// What each slot holds now.
  std::vector<Region> slots;
  /// The flag that kernels with checked loops raise, once one has run.
  std::optional<Region> faultFlag;
  uint32_t fault = 0;
  /// The flag of each FailIf so far. The recorder keeps pointers to them.
  std::list<std::pair<const fb::FailIf *, uint32_t>> checks;
  /// Each result's length, if a kernel computed it.
  std::vector<uint32_t> lengths;
  std::map<const fb::Dispatch *, VyreDispatchTime *> times;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_EXECUTOR_H
