//===- CheckFiles.h - Files against lists of their digests ------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_CHECKFILES_H
#define VYRE_TOOLS_VYRE_RUN_CHECKFILES_H

#include "Options.h"
#include "vyre/Engine/Hasher.h"

namespace vyre::tools {

/// Checks the files that `lists` name, and prints what `sha256sum --check`
/// does. Says whether that would succeed.
llvm::Expected<bool> checkFiles(engine::Hasher &hasher, const LibraryOpInfo &op,
                                llvm::ArrayRef<std::string> lists,
                                CheckOptions options);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_CHECKFILES_H
