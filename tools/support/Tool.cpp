//===- Tool.cpp - How every tool starts -----------------------------------===//

#include "Tool.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

#include <csignal>

vyre::tools::InitTool::InitTool(int &argc, char **&argv)
    : init(argc, argv, /*InstallPipeSignalExitHandler=*/false) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream &os) {
    os << "vyre " VYRE_VERSION ", built with MLIR " LLVM_VERSION_STRING "\n";
  });
}
