//===- Registration.h - All of vyre, for a tool -----------------*- C++ -*-===//

#ifndef VYRE_REGISTRATION_H
#define VYRE_REGISTRATION_H

#include "vyre/Pipelines/Options.h"

#include <functional>

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace vyre {

/// Registers vyre, its standard library, and every dialect that it imports or
/// lowers to. registerVyreDialects leaves out LLVM's.
void registerAllVyreDialects(mlir::DialectRegistry &registry);

/// Registers every pass and pipeline. registerVyrePasses leaves out those that
/// lower host code. `getOptions` is called whenever a pipeline is built.
void registerAllVyrePasses(std::function<PipelineOptions()> getOptions = [] {
  return PipelineOptions();
});

} // namespace vyre

#endif // VYRE_REGISTRATION_H
