//===- Passes.h - Passes that only make code faster -------------*- C++ -*-===//

#ifndef VYRE_OPTIMIZER_PASSES_H
#define VYRE_OPTIMIZER_PASSES_H

#include "mlir/Pass/Pass.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "vyre/Optimizer/Passes.h.inc"

} // namespace vyre

#endif // VYRE_OPTIMIZER_PASSES_H
