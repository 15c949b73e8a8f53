//===- Internals.h - What the engine's files share --------------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_INTERNALS_H
#define VYRE_LIB_ENGINE_INTERNALS_H

#include "Backend.h"
#include "vyre/Engine/Errors.h"
#include "vyre/cxx/Runtime.h"

#include <list>

namespace vyre::engine {

struct EngineState {
  explicit EngineState(EngineOptions given)
      : options(std::move(given)), compiler(options.pipeline) {}

  /// The backend must be open, and the configuration complete.
  LoadedCode loadOp(const LibraryOpInfo &op,
                    const OpConfiguration &configuration);
  /// The option, within what the open backend can take.
  uint64_t getPieceSize() const {
    return std::clamp<uint64_t>(options.pieceSize, 1, getMaxPieceSize());
  }
  /// An encoder's output may be three times its input.
  uint64_t getMaxPieceSize() const { return backend->info.limit.bytes / 4; }
  /// For a run while the caller's thread reads. The interpreter and a profile's
  /// callback stay on that thread.
  std::launch getLaunchPolicy() const {
    return options.interprets || options.profileDevice ? std::launch::deferred
                                                       : std::launch::async;
  }

  EngineOptions options;
  Compiler compiler;
  /// Null until it is open.
  std::unique_ptr<Backend> backend;
  /// Compiled ops by their keys, the one last used first.
  std::list<std::pair<std::string, std::shared_ptr<Code>>> cache;
};

struct LoadedEntry {
  /// Null if there is no op.
  const Port *findPort(const VyreParameter &parameter) const {
    return op ? op->findPort(parameter.name) : nullptr;
  }
  /// The position of the parameter for the port that has `role`, if the op has
  /// such a port and was compiled to take it.
  std::optional<size_t> findParameter(Port::Role role) const;

  std::shared_ptr<EngineState> state;
  std::shared_ptr<Code> code;
  const VyreEntry &entry;
  /// Null unless the entry is the program of one library op.
  const LibraryOpInfo *op = nullptr;
  OpConfiguration configuration = {};
};

/// Refuses a name that is not a port of the right kind.
llvm::Error checkConfiguration(const LibraryOpInfo &op,
                               const OpConfiguration &configuration);
/// Fills in the flags and the element type that the request leaves out.
OpConfiguration configureOp(const LibraryOpInfo &op, OpRequest request);

/// Compiles an op, or finds it in the cache.
llvm::Expected<LoadedEntry> loadOpEntry(std::shared_ptr<EngineState> state,
                                        const LibraryOpInfo &op,
                                        OpConfiguration configuration);

/// The call's arguments in the entry's order, checked and with the types of the
/// parameters. One that is yet to be read or found is empty.
llvm::Expected<std::vector<Argument>> bindArguments(const Program &program,
                                                    const Call &call);

/// The number of items, if the arguments are those of a batch.
std::optional<uint64_t> getBatchSize(const LoadedEntry &loaded,
                                     llvm::ArrayRef<Argument> arguments);

/// Names and types the `contents` that a run gave, and explains any failure.
/// The first argument starts at `base` in the whole input.
Outcome makeOutcome(const LoadedEntry &loaded,
                    llvm::ArrayRef<Argument> arguments,
                    std::vector<std::string> contents, uint64_t base = 0,
                    llvm::MutableArrayRef<runtime::Buffer> kept = {});
/// An output as the argument of a later run, wherever its bytes are. It must
/// outlive that run.
Argument viewOutput(const Output &output);
/// Fills `bytes` from `offset` on in an output, wherever that is.
llvm::Error fetch(const Output &output, uint64_t offset,
                  llvm::MutableArrayRef<char> bytes);
/// Up to `most` of an output's words, from the one at `first` on.
llvm::Expected<std::vector<uint32_t>> fetchWords(const Output &output,
                                                 uint64_t first = 0,
                                                 uint64_t most = UINT64_MAX);
uint32_t getDetail(const Output &status);
/// It saturates.
void setDetail(Output &status, uint64_t detail);

/// It stops just past the limit, so that an endless input does not fill memory.
llvm::Error readWhole(const ReadFunction &read, BufferLimit limit,
                      Argument &argument);

/// Runs an op that `takesPieces` on its first input, which is the first of
/// `arguments` unless the call reads it. If that is only one piece, it is left
/// in `arguments` and nothing is run.
llvm::Expected<std::optional<Outcome>>
runInPieces(const LoadedEntry &loaded, const Call &call,
            std::vector<Argument> &arguments);

/// Whether `name` is a dynamic size of one of the entry's tensors.
bool isTensorSize(const VyreEntry &entry, llvm::StringRef name);
/// If the parameter is a tensor, checks the shape of its argument and adds its
/// dynamic sizes to the call.
llvm::Error addTensorSizes(const VyreParameter &tensor, Call &call);
/// Gives the results that are tensors their shapes, and removes those that only
/// held sizes.
void shapeTensors(const VyreEntry &entry, std::vector<Output> &outputs);

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_INTERNALS_H
