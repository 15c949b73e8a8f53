//===- Launch.h - The cost of one small launch ------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_LAUNCH_H
#define VYRE_TOOLS_VYRE_BENCH_LAUNCH_H

#include "Case.h"

namespace vyre::bench {

/// Median seconds, by the host's clock, from asking for one workgroup on three
/// resident buffers until it has finished.
struct LaunchTimes {
  /// Vulkan alone: the commands are recorded, submitted and waited for.
  double bare;
  /// The same with commands that were recorded once, whose arguments therefore
  /// cannot change.
  double resubmitted;
  /// vyreCallRun.
  double call;
  /// What a `gpu.launch_func` in compiled host code calls.
  double host;
  /// A thousandth of the time for 1,000 queued sums of 4,096 `u32`.
  double queuedSum;
};

/// The first four take turns, so that they meet the same conditions.
llvm::Expected<LaunchTimes> measureLaunches(const Setting &setting);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_LAUNCH_H
