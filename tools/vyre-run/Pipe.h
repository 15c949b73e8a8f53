//===- Pipe.h - A file through an op, a piece at a time ---------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_PIPE_H
#define VYRE_TOOLS_VYRE_RUN_PIPE_H

#include "Options.h"
#include "support/Files.h"

namespace vyre::tools {

/// Whether the first input can come in pieces, as `options` give the files.
bool canPipe(const engine::Program &program, const Options &options);

/// Runs `call` with the file of its first input, and shows the progress. If the
/// first output is named and comes in several pieces, `writer` has had all but
/// the last, which is in the outcome.
llvm::Expected<engine::Outcome> runPiped(const engine::Program &program,
                                         engine::Call call,
                                         const Options &options,
                                         std::shared_ptr<Writer> &writer);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_PIPE_H
