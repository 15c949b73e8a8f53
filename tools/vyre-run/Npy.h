//===- Npy.h - NumPy's .npy files -------------------------------*- C++ -*-===//
//
// An element whose scalars are all alike is a row of a plain array; any other
// is a record with a field for each scalar. Neither stores padding.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_VYRE_RUN_NPY_H
#define VYRE_TOOLS_VYRE_RUN_NPY_H

#include "vyre/runtime.h"
#include "llvm/Support/Error.h"

namespace vyre::tools {

inline bool isNpyPath(llvm::StringRef path) {
  return path.ends_with_insensitive(".npy");
}

/// The bytes of a buffer of `type`. The array may have any shape, and integers
/// of either signedness.
llvm::Expected<std::string> decodeNpy(llvm::StringRef file,
                                      const VyreType &type);

std::string encodeNpy(llvm::StringRef bytes, const VyreType &type);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_NPY_H
