//===- Tool.h - How every tool starts ---------------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_SUPPORT_TOOL_H
#define VYRE_TOOLS_SUPPORT_TOOL_H

#include "llvm/Support/InitLLVM.h"

namespace vyre::tools {

/// InitLLVM, with vyre's `--version`, and with a write that fails or memory
/// that runs out being an error like any other rather than a signal. A closed
/// pipe ends the tool quietly, with no file left half written.
class InitTool {
public:
  InitTool(int &argc, char **&argv);

private:
  llvm::InitLLVM init;
};

/// The exit status for an error. It is 1, unless the tool stands in for one
/// that has another. Set it before any thread or timer starts.
inline int errorStatus = 1;

/// Prints an error, removes files that are not yet committed, and ends the
/// process with `errorStatus`. It is safe in a signal handler, and takes no
/// memory.
[[noreturn]] void exitAtOnce(const char *message);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_TOOL_H
