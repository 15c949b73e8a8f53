//===- LibraryOps.h - Library ops on the command line -----------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_LIBRARYOPS_H
#define VYRE_TOOLS_VYRE_RUN_LIBRARYOPS_H

#include "Options.h"

namespace vyre::tools {

void listOps(llvm::raw_ostream &os, llvm::ArrayRef<const LibraryOpInfo *> ops);
void describeOp(llvm::raw_ostream &os, const LibraryOpInfo &op);

/// Rewrites `options` as those for a program of that one op: the flags are
/// taken out, and the standard streams are put in.
llvm::Expected<engine::OpRequest> requestOp(const LibraryOpInfo &op,
                                            Options &options);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_LIBRARYOPS_H
