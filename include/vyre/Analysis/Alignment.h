//===- Alignment.h - The low bits of an index -------------------*- C++ -*-===//

#ifndef VYRE_ANALYSIS_ALIGNMENT_H
#define VYRE_ANALYSIS_ALIGNMENT_H

#include "mlir/IR/Value.h"

namespace vyre {

/// The number of low bits of an integer that its formula shows to be 0, looking
/// back through `depth` ops.
unsigned countKnownZeros(mlir::Value integer, unsigned depth = 8);

} // namespace vyre

#endif // VYRE_ANALYSIS_ALIGNMENT_H
