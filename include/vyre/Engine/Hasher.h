//===- Hasher.h - Many messages of any size, each hashed --------*- C++ -*-===//

#ifndef VYRE_ENGINE_HASHER_H
#define VYRE_ENGINE_HASHER_H

#include "vyre/Engine/Engine.h"

namespace vyre::engine {

/// Gathers small messages into batches, and streams large ones. Its memory is a
/// few pieces, however many messages there are. After an error from one of its
/// functions it can only be destroyed.
class Hasher {
public:
  /// Takes a message's digest, or the reason why it could not be read. Each is
  /// called on the caller's thread, in the order of the messages.
  using Receiver = std::function<llvm::Error(llvm::Expected<llvm::StringRef>)>;

  /// Whether `op` gives a digest for each message of a batch.
  static bool supports(const LibraryOpInfo &op);
  /// `hash` is such an op, loaded for one whole message. The `arguments`, such
  /// as a key or a seed, are for every message.
  static llvm::Expected<Hasher>
  create(const Program &hash, llvm::StringMap<Argument> arguments = {});
  Hasher(Hasher &&) noexcept;
  Hasher &operator=(Hasher &&) noexcept;
  ~Hasher();

  /// Reads a message to its end. A later `add`, or `finish`, calls `receiver`.
  llvm::Error add(const ReadFunction &read, Receiver receiver);
  /// Gives out every digest that is still due. More messages may follow.
  llvm::Error finish();

private:
  class Batcher;
  explicit Hasher(std::unique_ptr<Batcher> batcher);

  std::unique_ptr<Batcher> batcher;
};

} // namespace vyre::engine

#endif // VYRE_ENGINE_HASHER_H
