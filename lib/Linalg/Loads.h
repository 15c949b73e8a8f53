//===- Loads.h - Wide loads, many of them under way -------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_LOADS_H
#define VYRE_LIB_LINALG_LOADS_H

#include "vyre/Dialect/VyreOps.h"

namespace vyre::tensors {

/// Whether the formulas of the indices show each to be one more than the last.
bool areConsecutive(mlir::ValueRange indices);

/// Whether the op may run where its result is not wanted: it has no loop, and
/// no effect but loads from buffers, which are defined for any index.
bool isHarmless(mlir::Operation *op);

/// Drops each load that repeats an earlier one, and moves the others up as far
/// as the last store, barrier or loop, so that they are under way together. The
/// kernel must not write a buffer that it reads.
void advanceLoads(KernelOp kernel);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_LOADS_H
