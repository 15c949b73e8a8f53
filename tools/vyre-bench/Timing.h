//===- Timing.h - Medians of repeated runs ----------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_TIMING_H
#define VYRE_TOOLS_VYRE_BENCH_TIMING_H

#include "llvm/Support/Error.h"

namespace vyre::bench {

/// From now on, nothing is warmed up, and a time is that of a single run.
void sampleOnlyOnce();

/// Calls `run` for long enough to bring an idle GPU's clocks up, or for a share
/// of that time.
llvm::Error warmUp(llvm::function_ref<llvm::Error()> run, double share = 1);

/// The median of the times, in seconds, that `sample` returns.
llvm::Expected<double>
getMedian(llvm::function_ref<llvm::Expected<double>()> sample);

/// The median time of `run` by the host's clock.
llvm::Expected<double> measureOnHost(llvm::function_ref<llvm::Error()> run);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_TIMING_H
