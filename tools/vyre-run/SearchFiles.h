//===- SearchFiles.h - Many files through a search, as by grep --*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_SEARCHFILES_H
#define VYRE_TOOLS_VYRE_RUN_SEARCHFILES_H

#include "Options.h"

namespace vyre::tools {

/// Runs the op with `--lines` or `--count`, and gives grep's exit status.
llvm::Expected<int> searchFiles(engine::Engine &engine, Options &options);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_SEARCHFILES_H
