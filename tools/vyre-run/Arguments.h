//===- Arguments.h - From the command line to a call ------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H
#define VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H

#include "Input.h"

namespace vyre::tools {

/// Reads the arguments of an entry, or of the program for an op.
class ArgumentReader {
public:
  ArgumentReader(const Options &options, engine::BufferLimit limit)
      : options(options), limit(limit) {}

  /// Reads what is given for an op's first port ahead of the rest, and gives
  /// its type, if it has one of its own.
  llvm::Expected<std::optional<Number>> peekType(const LibraryOpInfo &op);

  /// Checks the names in the options against the signature, and only then reads
  /// the inputs, but for the first if it `isPiped`.
  llvm::Expected<engine::Call> readAll(const engine::Program &program,
                                       bool isPiped);

private:
  llvm::Error readBuffer(const engine::Program &program,
                         const VyreParameter &parameter,
                         engine::Argument &argument);
  llvm::Error readArgument(const engine::Program &program,
                           const VyreParameter &parameter,
                           engine::Argument &argument);

  const Options &options;
  engine::BufferLimit limit;
  /// The first input, if `peekType` has read it.
  std::optional<Input> peeked;
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H
