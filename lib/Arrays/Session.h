//===- Session.h - A device, and the programs loaded on it ------*- C++ -*-===//

#ifndef VYRE_LIB_ARRAYS_SESSION_H
#define VYRE_LIB_ARRAYS_SESSION_H

#include "Node.h"
#include "vyre/Engine/Engine.h"
#include "vyre/Engine/Errors.h"

#include <mutex>

namespace vyre::arrays::core {

inline void orThrow(llvm::Error error) {
  if (error)
    throw Error(toString(std::move(error)));
}
template <typename T>
T orThrow(llvm::Expected<T> value) {
  orThrow(value.takeError());
  return std::forward<T>(*value);
}

engine::Number toNumber(DType type);
std::string spell(DType type);

/// It lasts as long as the process, so that arrays may be destroyed at any
/// time.
class Session {
public:
  static Session &get(size_t device);

  using Lock = std::unique_lock<std::recursive_mutex>;
  Lock lock();

  // The rest needs the lock.

  Elements adopt(DType type, std::shared_ptr<const runtime::Buffer> buffer);
  /// Makes it a stored node, whose work may still be queued.
  void evaluate(Node &node);
  /// For a parameter that is a buffer. Throws if it is another session's.
  engine::Argument pass(Node &node);
  /// Runs generated code that has one result.
  std::shared_ptr<const runtime::Buffer>
  run(const std::string &key, llvm::function_ref<std::string()> generate,
      std::vector<engine::Argument> arguments);

  const size_t index;
  engine::Engine engine;
  const engine::DeviceInfo &device;
  std::recursive_mutex mutex;

private:
  explicit Session(size_t index);

  llvm::StringMap<engine::Program> programs;
};

} // namespace vyre::arrays::core

#endif // VYRE_LIB_ARRAYS_SESSION_H
