//===- Folders.h - The files under a folder ---------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_FOLDERS_H
#define VYRE_TOOLS_VYRE_RUN_FOLDERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace vyre::tools {

/// Takes a regular file's path with no `fault`, or the path of something that
/// could not be examined. An error ends the walk.
using FileVisitor = llvm::function_ref<llvm::Error(llvm::StringRef path,
                                                   std::error_code fault)>;

/// Visits the regular files at any depth, each folder's in the order of the
/// bytes of their names. Like `grep -r`, it passes over symbolic links, FIFOs,
/// sockets and devices.
llvm::Error walkFolder(llvm::StringRef folder, FileVisitor visit);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_FOLDERS_H
