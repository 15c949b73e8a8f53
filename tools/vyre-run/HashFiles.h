//===- HashFiles.h - Many files through a hash ------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_HASHFILES_H
#define VYRE_TOOLS_VYRE_RUN_HASHFILES_H

#include "Options.h"
#include "vyre/Engine/Hasher.h"

namespace vyre::tools {

/// Refuses what cannot go with `Options::hashesFiles`.
llvm::Error checkHashOptions(const LibraryOpInfo &op, const Options &options);

/// A file that cannot be opened is, for `receiver`, one that cannot be read.
llvm::Error addFile(engine::Hasher &hasher, llvm::StringRef path,
                    engine::Hasher::Receiver receiver);
void reportUnreadable(llvm::StringRef path, llvm::Error error);

/// Prints a line for each of the files, as sha256sum does. Says whether all of
/// them could be read.
llvm::Expected<bool> hashFiles(engine::Hasher &hasher, const LibraryOpInfo &op,
                               llvm::ArrayRef<std::string> paths);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_HASHFILES_H
