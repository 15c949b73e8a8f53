//===- Shell.h - Whole runs of vyre-run, beside the usual tools -*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_SHELL_H
#define VYRE_TOOLS_VYRE_BENCH_SHELL_H

#include "Case.h"

namespace vyre::bench {

/// Medians by the host's clock, for whole processes that write to a pipe.
struct ShellTime {
  std::string name, peer;
  double seconds, peerSeconds;
};
using ShellTimes = std::vector<ShellTime>;

// `vyreRun` is the path of the tool, and then its options for every run.

/// Checksums, a decoder and the digests of many files.
llvm::Error measureShell(const Setting &setting,
                         llvm::ArrayRef<std::string> vyreRun,
                         ShellTimes &times);

/// Searches by line, and gzip. Their peers take minutes.
llvm::Error measureShellOnText(const Setting &setting,
                               llvm::ArrayRef<std::string> vyreRun,
                               ShellTimes &times);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_SHELL_H
