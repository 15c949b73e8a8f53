//===- WriteBehind.h - Output, written while more is made -------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_WRITEBEHIND_H
#define VYRE_TOOLS_VYRE_RUN_WRITEBEHIND_H

#include "support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ThreadPool.h"

namespace vyre::tools {

/// Writes blocks in order on a thread of its own, since a pipe takes them about
/// as slowly as they are formatted. An error may show some blocks later.
class WriteBehind {
public:
  explicit WriteBehind(const Writer &writer) : writer(writer) {}

  /// Adds to the block that is being filled, and submits each that is full.
  llvm::Error append(std::initializer_list<llvm::StringRef> parts);
  /// Starts to write that block, and takes an empty one.
  llvm::Error submit();
  /// Waits until all that were submitted are written.
  llvm::Error flush();

private:
  struct Slot {
    llvm::SmallString<0> block;
    /// The message of the write's error, or nothing.
    std::shared_future<std::string> fault;
  };

  Slot &getSlot(size_t number) { return slots[number % slots.size()]; }
  llvm::Error awaitOldest();

  const Writer &writer;
  size_t numStarted = 0, numWritten = 0;
  /// Enough to keep the thread busy while the next piece of input is read.
  std::array<Slot, 128> slots;
  /// It comes last, so that it ends before the slots do.
  llvm::DefaultThreadPool thread{llvm::hardware_concurrency(1)};
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_WRITEBEHIND_H
