//===- Arguments.h - From the command line to a call ------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H
#define VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H

#include "Options.h"
#include "vyre/cxx/Runtime.h"
#include "llvm/Support/MemoryBuffer.h"

#include <future>

namespace vyre::tools {

/// What was given for one parameter.
struct Argument {
  /// A scalar's.
  uint64_t bits = 0;
  /// A buffer's, in bytes.
  uint64_t size = 0;
  /// Null for the zeros that --size asks for.
  std::shared_ptr<llvm::MemoryBuffer> contents = nullptr;
  /// If valid, the contents come from another run, which may still be going.
  std::shared_future<std::string> awaited = {};
};

struct BufferLimit {
  uint64_t bytes;
  llvm::StringRef device;
};

/// Checks the names in `options` against the signature, and only then reads the
/// inputs, but for the first if it `isStreamed`.
llvm::Expected<std::vector<Argument>> readArguments(const Options &options,
                                                    const VyreEntry &entry,
                                                    BufferLimit limit,
                                                    bool isStreamed);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H
