//===- Run.h - One run, from the file to the outputs ------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_RUN_H
#define VYRE_TOOLS_VYRE_RUN_RUN_H

#include "Options.h"

namespace vyre::tools {

/// Does what `options` ask, and returns the exit status.
llvm::Expected<int> run(Options options);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_RUN_H
