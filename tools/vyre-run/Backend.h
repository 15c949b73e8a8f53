//===- Backend.h - What runs an entry ---------------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_BACKEND_H
#define VYRE_TOOLS_VYRE_RUN_BACKEND_H

#include "Arguments.h"

#include "vyre/Pipelines/Compiler.h"

namespace vyre::tools {

/// A Vulkan device or the interpreter. One of the `load` functions comes first.
class Backend {
public:
  virtual ~Backend() = default;

  virtual llvm::Error loadSource(llvm::MemoryBufferRef source) = 0;
  virtual llvm::Error loadOp(const LibraryOpInfo &op,
                             const OpConfiguration &configuration) = 0;
  virtual llvm::Error loadBundle(llvm::MemoryBufferRef bundle) = 0;

  virtual std::vector<const VyreEntry *> getEntries() const = 0;
  virtual BufferLimit getBufferLimit() const = 0;

  /// Gives the bytes of each state, and then of each result.
  virtual llvm::Expected<std::vector<std::string>>
  run(const VyreEntry &entry, llvm::ArrayRef<Argument> arguments) = 0;
};

std::unique_ptr<Backend> createVulkanBackend(const Options &options,
                                             Compiler &compiler);
std::unique_ptr<Backend> createInterpreterBackend(const Options &options,
                                                  Compiler &compiler);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_BACKEND_H
