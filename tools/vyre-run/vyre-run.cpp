//===- vyre-run.cpp - Runs a program, a kernel or a library op ------------===//

#include "Run.h"
#include "support/Errors.h"
#include "support/Tool.h"

using namespace vyre::tools;

int main(int argc, char **argv) {
  InitTool init(argc, argv);
  llvm::Expected<Options> options = parseOptions(argc, argv);
  llvm::Expected<int> status =
      options ? run(std::move(*options)) : options.takeError();
  if (!status)
    exitWithError("vyre-run", status.takeError());
  return *status;
}
