//===- Executor.h - Walks a plan --------------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_EXECUTOR_H
#define VYRE_RUNTIME_LIB_EXECUTOR_H

#include "Expressions.h"
#include "Recorder.h"

namespace vyre::rt {

/// An entry of the variant that suits a device, with its pipelines.
struct Plan {
  const fb::Variant *variant;
  const fb::Entry *entry;
  /// For each of the variant's kernels; null if the entry does not use it.
  std::vector<std::shared_ptr<const Pipeline>> pipelines;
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
           const VyreRunOptions &options, RunStatistics &statistics);
  Executor(const Executor &) = delete;
  ~Executor() { device.scratch.endRun(); }

  /// Fails if a requirement outside any repeat is not met.
  static Status checkRequirements(const fb::Entry &entry,
                                  const Expressions &values);

  /// `homes` has a region for each slot: the caller's memory for a parameter or
  /// a result, and otherwise only a size. Returns each result's length.
  StatusOr<std::vector<uint64_t>> run(std::vector<Region> homes);

private:
  using Steps = flatbuffers::Vector<flatbuffers::Offset<fb::Step>>;

  Status execute(const Steps &steps, unsigned depth);
  Status execute(const fb::Step &step, unsigned depth);
  Status repeat(const fb::Repeat &repeat, unsigned depth);
  Status dispatch(const fb::Dispatch &dispatch);
  StatusOr<Launch> prepareLaunch(const fb::Dispatch &dispatch,
                                 const Grid &grid);
  Status launchInPieces(Launch &launch, const Grid &grid);
  Status checkSameCapacity(uint32_t first, uint32_t second, const char *action);
  /// Copies each output that swaps have moved back to the caller's memory.
  Status bringOutputsHome(const std::vector<Region> &homes);
  /// Waits for all steps so far, and fails if the driver cut a loop in one.
  Status synchronize();

  Device &device;
  const Plan &plan;
  Expressions &values;
  bool isProfiling;
  RunStatistics &statistics;
  Deadline deadline;
  Recorder recorder;
  /// What each slot holds now.
  std::vector<Region> slots;
  /// The flag that kernels with checked loops raise, once one has run.
  std::optional<Region> faultFlag;
  std::map<const fb::Dispatch *, VyreDispatchTime *> times;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_EXECUTOR_H
