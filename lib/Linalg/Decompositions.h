//===- Decompositions.h - Ops that are written as others --------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_DECOMPOSITIONS_H
#define VYRE_LIB_LINALG_DECOMPOSITIONS_H

#include "mlir/IR/PatternMatch.h"

namespace vyre::tensors {

/// For `linalg.softmax`, and for `scf.forall` on tensors.
void populateDecompositionPatterns(mlir::RewritePatternSet &patterns);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_DECOMPOSITIONS_H
