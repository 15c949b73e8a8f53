//===- Arguments.h - From the command line to a call ------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H
#define VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H

#include "Options.h"
#include "vyre/cxx/Runtime.h"
#include "llvm/Support/MemoryBuffer.h"

namespace vyre::tools {

/// What was given for one parameter. A scalar has neither part.
struct Argument {
  runtime::Buffer buffer;
  /// The buffer's bytes, unless it was made by --size.
  std::unique_ptr<llvm::MemoryBuffer> contents;
};

/// Checks the names in `options` against the call's signature, and only then
/// reads the inputs and gives them to `call`.
llvm::Expected<std::vector<Argument>>
bindArguments(const Options &options, const runtime::Device &device,
              runtime::Call &call);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H
