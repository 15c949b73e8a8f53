//===- Passes.h - Passes between levels -------------------------*- C++ -*-===//

#ifndef VYRE_CONVERSION_PASSES_H
#define VYRE_CONVERSION_PASSES_H

#include "mlir/Pass/Pass.h"

namespace vyre {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "vyre/Conversion/Passes.h.inc"

} // namespace vyre

#endif // VYRE_CONVERSION_PASSES_H
