//===- Passes.h - From tensors to vyre --------------------------*- C++ -*-===//

#ifndef VYRE_LINALG_PASSES_H
#define VYRE_LINALG_PASSES_H

#include "mlir/Pass/Pass.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "vyre/Linalg/Passes.h.inc"

/// Adds the dialects that `convert-linalg-to-vyre` takes. Those that it needs
/// beside them are loaded only with them, so other modules do not wait for
/// that.
void registerTensorDialects(mlir::DialectRegistry &registry);

/// Whether `function` is one on tensors, which runs on the device as a whole,
/// rather than host code.
bool isTensorFunction(mlir::Operation *function);

} // namespace vyre

#endif // VYRE_LINALG_PASSES_H
