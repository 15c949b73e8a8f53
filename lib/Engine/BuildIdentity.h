//===- BuildIdentity.h - Which build of the compiler runs -------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_BUILDIDENTITY_H
#define VYRE_LIB_ENGINE_BUILDIDENTITY_H

#include "llvm/ADT/StringRef.h"

namespace vyre::engine {

/// Bytes that change whenever the code of the compiler, the library, MLIR or
/// LLVM does. Empty if one of them was linked with no build ID.
llvm::StringRef getBuildIdentity();

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_BUILDIDENTITY_H
