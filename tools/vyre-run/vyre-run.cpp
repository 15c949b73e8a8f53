//===- vyre-run.cpp - Runs a program, a kernel or a library op ------------===//

#include "Run.h"
#include "support/Errors.h"
#include "llvm/Support/InitLLVM.h"

#include <csignal>

using namespace vyre::tools;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  // A write that fails is then an error like any other, and is cleaned up
  // after.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  llvm::Expected<Options> options = parseOptions(argc, argv);
  llvm::Expected<int> status =
      options ? run(std::move(*options)) : options.takeError();
  if (!status)
    exitWithError("vyre-run", status.takeError());
  return *status;
}
