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

  /// Reads ahead of the rest what is given for the ports that pick an op's
  /// types, and notes the types that the data has of its own.
  llvm::Error peekTypes(const LibraryOpInfo &op, engine::OpRequest &request);

  /// Checks the names in the options against the signature, and only then reads
  /// the inputs, but for the first if it `isPiped`.
  llvm::Expected<engine::Call> readAll(const engine::Program &program,
                                       bool isPiped);

private:
  /// Null if the input is not given.
  llvm::Expected<const Input *> peek(const Port &port);
  llvm::Error readBuffer(const engine::Program &program,
                         const VyreParameter &parameter,
                         engine::Argument &argument);
  llvm::Error readArgument(const engine::Program &program,
                           const VyreParameter &parameter,
                           engine::Argument &argument);

  const Options &options;
  engine::BufferLimit limit;
  /// The inputs that `peekTypes` has read.
  llvm::StringMap<Input> peeked;
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_ARGUMENTS_H
