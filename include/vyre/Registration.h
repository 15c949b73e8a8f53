//===- Registration.h - All of vyre, for a tool -----------------*- C++ -*-===//

#ifndef VYRE_REGISTRATION_H
#define VYRE_REGISTRATION_H

#include "vyre/Pipelines/Options.h"

#include <functional>

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace vyre {

/// Registers vyre, its standard library, and the dialects that it imports and
/// that its kernels are lowered to.
void registerVyreDialects(mlir::DialectRegistry &registry);

/// Registers the passes and pipelines that lower kernels and programs.
/// `getOptions` is called whenever a pipeline is built.
void registerVyrePasses(std::function<PipelineOptions()> getOptions = [] {
  return PipelineOptions();
});

/// The same, and also what lowers host code to the LLVM dialect.
void registerAllVyreDialects(mlir::DialectRegistry &registry);
void registerAllVyrePasses(std::function<PipelineOptions()> getOptions = [] {
  return PipelineOptions();
});

} // namespace vyre

#endif // VYRE_REGISTRATION_H
