//===- Backend.h - What runs an entry ---------------------------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_BACKEND_H
#define VYRE_LIB_ENGINE_BACKEND_H

#include "vyre/Engine/Engine.h"

#include <future>

namespace vyre::engine {

/// One run of an entry, whose arguments are checked and in order.
struct Launch {
  const VyreEntry &entry;
  std::vector<Argument> arguments;
  std::optional<Grid> grid = std::nullopt;
  /// If set, it gets a buffer for each output, and the run gives the bytes only
  /// of those that the engine reads. Only on Vulkan.
  std::vector<runtime::Buffer> *kept = nullptr;
  bool mayBeQueued = false;

  // Only for the pieces of a stream, and so only on Vulkan.

  /// If valid, the contents of the argument at `awaitedPosition`. They come
  /// from another run, which may still be going.
  std::shared_future<std::string> awaited = {};
  size_t awaitedPosition = 0;
  /// If set, the first output takes over this string's memory.
  std::string *spareOutput = nullptr;
};

/// Whether it is a status, or the sizes of a tensor.
bool isReadByEngine(const VyreResult &result);

/// A module that is ready to run. It must not outlive its backend.
class Code {
public:
  virtual ~Code() = default;

  virtual std::vector<const VyreEntry *> getEntries() const = 0;
  /// Gives the bytes of each state, and then of each result.
  virtual llvm::Expected<std::vector<std::string>>
  run(const Launch &launch) const = 0;
};

using LoadedCode = llvm::Expected<std::shared_ptr<Code>>;

/// A Vulkan device or the interpreter. `open` comes first.
class Backend {
public:
  virtual ~Backend() = default;

  virtual llvm::Error open() = 0;
  virtual LoadedCode loadSource(llvm::MemoryBufferRef source,
                                const ShaderOptions &shader) = 0;
  virtual LoadedCode loadOp(const LibraryOpInfo &op,
                            const OpConfiguration &configuration) = 0;
  virtual LoadedCode loadBundle(llvm::MemoryBufferRef bundle) = 0;

  DeviceInfo info;
};

std::unique_ptr<Backend> createVulkanBackend(const EngineOptions &options,
                                             Compiler &compiler);
std::unique_ptr<Backend> createInterpreterBackend(const EngineOptions &options,
                                                  Compiler &compiler);

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_BACKEND_H
