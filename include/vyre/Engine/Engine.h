//===- Engine.h - Runs library ops, source and bundles ----------*- C++ -*-===//
//
// The compiler and the runtime behind one call. See docs/engine.md.
//
// An engine and what was loaded from it belong to one thread at a time. Each
// keeps alive what it needs, so they may be destroyed in any order.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_ENGINE_ENGINE_H
#define VYRE_ENGINE_ENGINE_H

#include "vyre/Engine/Call.h"
#include "vyre/Interpreter/Options.h"
#include "vyre/Pipelines/Compiler.h"
#include "vyre/cxx/Runtime.h"

namespace vyre::engine {

class Code;
struct EngineState;
struct LoadedEntry;

struct EngineOptions {
  /// An index or a part of a name. If it is empty, the best device is opened.
  std::string device = {};
  /// Run in the interpreter, and open no device.
  bool interprets = false;
  /// If it is empty, the target is all that the device offers.
  std::string target = {};
  PipelineOptions pipeline = {};
  /// The limit on each run on the device, or 0 for the default.
  double timeoutSeconds = 0;
  /// The bytes of a large input that one run takes.
  uint64_t pieceSize = 64 << 20;

  /// The engine sets the subgroup size and the time-out in these.
  interpreter::Options interpreter = {};
  /// For the interpreter; by default the target's, or else 32.
  std::optional<uint32_t> subgroupSize = std::nullopt;

  /// If set, each run is profiled, and no input is cut into pieces.
  std::function<void(const VyreRunStatistics &)> profileDevice = nullptr;
  std::function<void(uint64_t numOps, double seconds)> profileInterpreter =
      nullptr;
};

/// The size of the largest buffer, and whose limit that is.
struct BufferLimit {
  uint64_t bytes;
  llvm::StringRef device;
};

/// What an engine runs on.
struct DeviceInfo {
  /// Null for the interpreter.
  const runtime::Device *vulkan = nullptr;
  Target target = {};
  BufferLimit limit = {};
};

/// What a caller knows of a library op before it has the arguments.
struct OpRequest {
  /// What the user chose. The engine fills in the flags and the element type
  /// that this leaves out.
  OpConfiguration configuration = {};
  /// The type of the data for the op's typed port, if that has one.
  std::optional<Number> dataType = std::nullopt;
  /// A sum goes where its type cannot follow, as to a raw file, so it is not
  /// widened unless the user asks.
  bool keepsWidth = false;
  /// The type of the data for a `Payload` input, if that has one.
  std::optional<Number> payloadType = std::nullopt;
};

/// A program, a bare kernel or a library op, compiled and ready to run.
class Program {
public:
  explicit Program(std::shared_ptr<const LoadedEntry> loaded)
      : loaded(std::move(loaded)) {}

  /// An error means that there is no outcome. An op that ran and whose status
  /// is not 0 gives an outcome with a `failure`.
  llvm::Expected<Outcome> run(const Call &call) const;

  const VyreEntry &getEntry() const;
  /// Null unless this is a library op.
  const LibraryOpInfo *getOp() const;
  /// Whether it can take its first input in pieces, and so of any size.
  bool takesPieces() const;

  // For callers that convert their data, as from text.

  /// Whether `run` finds a value for a parameter that is left out: a capacity,
  /// or the columns of a first input that has this `shape`.
  bool supplies(const VyreParameter &parameter, const Shape &shape) const;
  /// The type that a parameter takes from data whose own is `number`. A
  /// signless integer in it stands for either sign.
  ElementType getType(const VyreParameter &parameter,
                      std::optional<Number> number = std::nullopt) const;
  /// These check a buffer as `run` will, so that a fault shows early.
  llvm::Error checkRows(const VyreParameter &parameter,
                        const Shape &shape) const;
  llvm::Error checkSize(const VyreParameter &parameter,
                        const Argument &argument) const;

private:
  friend class Hasher;
  friend class LineSearcher;

  std::shared_ptr<const LoadedEntry> loaded;
};

/// The programs and kernels of a source or a bundle.
class Executable {
public:
  Executable(std::shared_ptr<EngineState> state, std::shared_ptr<Code> code)
      : state(std::move(state)), code(std::move(code)) {}

  /// The names of the programs or, if there are none, of the kernels.
  std::vector<llvm::StringRef> getMainEntries() const;
  /// Any entry by its name. With no name, the only main entry.
  llvm::Expected<Program> getProgram(llvm::StringRef name = "") const;

private:
  std::shared_ptr<EngineState> state;
  std::shared_ptr<Code> code;
};

class Engine {
public:
  explicit Engine(EngineOptions options = {});

  /// Opens the device, unless it is open. Whatever needs one calls this.
  llvm::Expected<const DeviceInfo &> open();

  /// The library ops that can run alone, sorted by name.
  std::vector<const LibraryOpInfo *> getOps();
  /// One of those. The name may start with `vyre.`.
  llvm::Expected<const LibraryOpInfo &> findOp(llvm::StringRef name);

  /// Runs a library op, as `loadOp` configures it for the call's arguments.
  llvm::Expected<Outcome> run(llvm::StringRef op, const Call &call,
                              OpConfiguration configuration = {});

  /// An op that was lately loaded in the same way, by this process or another,
  /// is not compiled again.
  llvm::Expected<Program> loadOp(const LibraryOpInfo &op, OpRequest request);
  /// MLIR text or bytecode, or WGSL. Diagnostics use the buffer's identifier.
  llvm::Expected<Executable> loadSource(llvm::MemoryBufferRef source,
                                        const ShaderOptions &shader = {});
  /// For generated code, which `key` must determine. `generate` gives its MLIR,
  /// and is not called if the cache on disk has the key.
  llvm::Expected<Executable>
  loadGenerated(llvm::StringRef key,
                llvm::function_ref<std::string()> generate);
  llvm::Expected<Executable> loadBundle(llvm::MemoryBufferRef bundle);

  /// These give a bundle for the device, to callers that use the runtime
  /// themselves. An op's flags are as in IR: off unless they are set.
  llvm::Expected<BundleBytes> compile(llvm::MemoryBufferRef source,
                                      const ShaderOptions &shader = {});
  llvm::Expected<BundleBytes> compile(const LibraryOpInfo &op,
                                      const OpConfiguration &configuration);

  Compiler &getCompiler();

private:
  std::shared_ptr<EngineState> state;
};

} // namespace vyre::engine

#endif // VYRE_ENGINE_ENGINE_H
