//===- Outputs.h - From a finished call to files and text -------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_OUTPUTS_H
#define VYRE_TOOLS_VYRE_RUN_OUTPUTS_H

#include "Options.h"
#include "support/Files.h"

namespace vyre::tools {

/// Writes the outputs that `options` name, and prints the rest. `op` may be
/// null. If there is a `writer`, it has had the start of the first output.
llvm::Error writeOutputs(engine::Outcome outcome, const LibraryOpInfo *op,
                         const Options &options,
                         std::shared_ptr<Writer> writer);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_OUTPUTS_H
