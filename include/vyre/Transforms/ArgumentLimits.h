//===- ArgumentLimits.h - Whether a kernel's arguments fit ------*- C++ -*-===//

#ifndef VYRE_TRANSFORMS_ARGUMENTLIMITS_H
#define VYRE_TRANSFORMS_ARGUMENTLIMITS_H

#include "vyre/Dialect/VyreDialect.h"

namespace vyre {

/// Reports that a kernel, lowered or not, needs more of something than `limit`,
/// if it does. `target` is null for a limit that every target has.
mlir::LogicalResult checkNeed(mlir::Operation *kernel, uint64_t amount,
                              uint64_t limit, const llvm::Twine &what,
                              const Target *target);

} // namespace vyre

#endif // VYRE_TRANSFORMS_ARGUMENTLIMITS_H
