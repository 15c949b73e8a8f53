//===- Timing.h - Medians of repeated runs ----------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_TIMING_H
#define VYRE_TOOLS_VYRE_BENCH_TIMING_H

#include "llvm/Support/Error.h"

namespace vyre::bench {

/// Sampling goes on for this long, or up to a count.
constexpr double defaultSamplingSeconds = 0.06;

/// From now on, nothing is warmed up, and a time is that of a single run.
void sampleOnlyOnce();

/// Calls `run` for long enough to bring an idle GPU's clocks up, or for a share
/// of that time.
llvm::Error warmUp(llvm::function_ref<llvm::Error()> run, double share = 1);

/// The median of the times, in seconds, that `sample` returns.
llvm::Expected<double>
getMedian(llvm::function_ref<llvm::Expected<double>()> sample,
          double samplingSeconds = defaultSamplingSeconds);

/// The median time of `run` by the host's clock.
llvm::Expected<double>
measureOnHost(llvm::function_ref<llvm::Error()> run,
              double samplingSeconds = defaultSamplingSeconds);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_TIMING_H
