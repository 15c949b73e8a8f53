//===- Streaming.h - An input of any size, a piece at a time ----*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_STREAMING_H
#define VYRE_TOOLS_VYRE_RUN_STREAMING_H

#include "Backend.h"
#include "Outputs.h"
#include "support/Files.h"

namespace vyre::tools {

/// Whether the op's first input, as `options` give it, can come in pieces.
bool canStream(const LibraryOpInfo &op, const Options &options);

/// What a run gave.
struct Outcome {
  std::vector<Output> outputs;
  /// Of a stream, those of the piece that failed, which starts at `base`.
  std::vector<Argument> arguments;
  uint64_t base = 0;
  /// The outputs point into these.
  std::vector<std::shared_ptr<Backend>> signatures = {};
  /// What to do about a failure, beyond what the op says.
  std::string advice = {};
};

struct Stream {
  /// Reads the input for the first of `arguments`. If it is one piece, that is
  /// left there and nothing is run.
  llvm::Expected<std::optional<Outcome>>
  run(std::vector<Argument> &arguments) const;

  const LibraryOpInfo &op;
  const OpConfiguration &configuration;
  const Options &options;
  Compiler &compiler;
  BufferLimit limit;
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_STREAMING_H
