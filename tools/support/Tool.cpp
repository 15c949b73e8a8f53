//===- Tool.cpp - How every tool starts -----------------------------------===//

#include "Tool.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

vyre::tools::InitTool::InitTool(int &argc, char **&argv)
    : init(argc, argv, /*InstallPipeSignalExitHandler=*/false) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A driver's file would take the number of a closed stream. This keeps the
  // number, and makes any use of it fail.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream &os) {
    os << "vyre " VYRE_VERSION ", built with MLIR " LLVM_VERSION_STRING "\n";
  });
}
