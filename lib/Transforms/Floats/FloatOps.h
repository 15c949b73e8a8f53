//===- FloatOps.h - Float ops from what Vulkan defines ----------*- C++ -*-===//

#ifndef VYRE_LIB_TRANSFORMS_FLOATS_FLOATOPS_H
#define VYRE_LIB_TRANSFORMS_FLOATS_FLOATOPS_H

#include "vyre/Dialect/Target.h"
#include "vyre/Emitter/Emitter.h"

namespace vyre {

/// Whether `type` is a float that the target cannot compute on.
bool isEmulatedFloat(mlir::Type type, const Target &target);

/// The values that replace an element-wise op on scalars. There are none if it
/// is no float op, or if it is basic: the driver's own instruction will do, or
/// vyre-emulate-floats stands in for that.
Emitter::Values expandFloatOp(Emitter &e, mlir::Operation *op,
                              const Target &target);

/// The multiply-add that replaces a sum with a product, if both have
/// `contract`. A driver that is asked for float controls does not fuse them by
/// itself.
Emitter::Values contractSum(Emitter &e, mlir::Operation *op,
                            const Target &target);

} // namespace vyre

#endif // VYRE_LIB_TRANSFORMS_FLOATS_FLOATOPS_H
