//===- Planner.h - Programs to plans ----------------------------*- C++ -*-===//

#ifndef VYRE_LIB_TARGET_PLANNER_H
#define VYRE_LIB_TARGET_PLANNER_H

#include "Kernels.h"

namespace vyre {

/// The position of each kernel in its variant, by name.
using KernelIndex = llvm::StringMap<uint32_t>;

/// Gives each of the program's buffers a slot, and lists its steps.
mlir::FailureOr<fb::EntryT> planProgram(ProgramOp program,
                                        const KernelIndex &kernels);

/// A plan that dispatches one kernel over the caller's grid.
fb::EntryT planKernel(LoweredKernel &kernel, uint32_t position);

} // namespace vyre

#endif // VYRE_LIB_TARGET_PLANNER_H
