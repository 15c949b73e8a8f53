//===- Errors.cpp - Errors in the tools that use a device -----------------===//

#include "support/Errors.h"
#include "support/Deadline.h"
#include "support/Tool.h"

#include "llvm/Support/WithColor.h"

#include <cstdio>

using namespace llvm;
using namespace vyre;

void tools::exitWithError(StringRef tool, Error error) {
  cancelDeadline();
  std::string message = toString(std::move(error));
  // The compiler's diagnostics come with a location and a severity.
  StringRef first = StringRef(message).split('\n').first;
  if (!first.contains("error: ") && !first.contains(": warning: "))
    WithColor::error(errs(), tool);
  errs() << StringRef(message).rtrim('\n') << '\n';
  // A kernel that timed out still runs on a CPU driver's threads, and the
  // driver's exit handlers would wait for it.
  std::fflush(stdout);
  std::_Exit(errorStatus);
}
