//===- Rolling.h - Many ops on f64 as one loop ------------------*- C++ -*-===//

#ifndef VYRE_LIB_TRANSFORMS_FLOATS_ROLLING_H
#define VYRE_LIB_TRANSFORMS_FLOATS_ROLLING_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace vyre::floats {

/// Replaces each long run of sums, differences and products of f64 with a loop
/// that has one sum and one product. This may add a private array and tables.
void rollDoubleOps(mlir::gpu::GPUFuncOp kernel);

} // namespace vyre::floats

#endif // VYRE_LIB_TRANSFORMS_FLOATS_ROLLING_H
