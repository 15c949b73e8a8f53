//===- Repeatability.h - Checking many runs on the device -------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_REPEATABILITY_H
#define VYRE_TOOLS_VYRE_BENCH_REPEATABILITY_H

#include "Measure.h"

namespace vyre::bench {

/// Fails unless each of `numRuns` runs gives the same as `first`. They are
/// compared on the device, and spoilt there before the next run.
llvm::Error checkRepeatability(const Setting &setting, const Workload &work,
                               const Outputs &first, Resident &resident,
                               unsigned numRuns);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_REPEATABILITY_H
