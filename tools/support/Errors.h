//===- Errors.h - Errors in the tools that use a device ---------*- C++ -*-===//

#ifndef VYRE_TOOLS_SUPPORT_ERRORS_H
#define VYRE_TOOLS_SUPPORT_ERRORS_H

#include "vyre/Engine/Errors.h"

namespace vyre::tools {

using engine::addContext, engine::check, engine::makeError,
    engine::makeUnknownNameError;

/// Prints `error` and ends the process with `errorStatus`.
[[noreturn]] void exitWithError(llvm::StringRef tool, llvm::Error error);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_ERRORS_H
