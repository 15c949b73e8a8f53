//===- HostCode.h - Handing a file over to vyre-jit -------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_HOSTCODE_H
#define VYRE_TOOLS_VYRE_RUN_HOSTCODE_H

#include "Options.h"
#include "vyre/Pipelines/Compiler.h"

namespace vyre::tools {

/// If the entry of `source` is a host function, replaces this process with
/// vyre-jit. Otherwise it returns success.
llvm::Error handOverHostCode(llvm::MemoryBufferRef source,
                             const Options &options, Compiler &compiler);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_HOSTCODE_H
