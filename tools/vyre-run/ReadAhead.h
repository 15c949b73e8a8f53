//===- ReadAhead.h - Small files, read before their turn --------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_READAHEAD_H
#define VYRE_TOOLS_VYRE_RUN_READAHEAD_H

#include "llvm/Support/ThreadPool.h"

namespace vyre::tools {

/// Reads the next few of a list of files on several threads, since one thread
/// reads more slowly than a GPU works.
class ReadAhead {
public:
  explicit ReadAhead(llvm::ArrayRef<std::string> paths) : paths(paths) {}

  /// Gives the next file's bytes, which last until the next call. With none,
  /// the caller must read the file: it is large, not regular, or unreadable.
  std::optional<llvm::StringRef> take();

private:
  struct Slot {
    llvm::SmallVector<char, 0> bytes;
    std::shared_future<bool> isWhole;
  };

  llvm::ArrayRef<std::string> paths;
  size_t numStarted = 0, numTaken = 0;
  std::array<Slot, 32> slots;
  /// It comes last, so that its threads end before the slots do.
  llvm::DefaultThreadPool threads{llvm::optimal_concurrency(8)};
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_READAHEAD_H
