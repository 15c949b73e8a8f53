//===- Npy.h - NumPy's .npy files -------------------------------*- C++ -*-===//
//
// An element whose scalars are all alike is a row of a plain array; any other
// is a record, whose fields have the struct's names.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_VYRE_RUN_NPY_H
#define VYRE_TOOLS_VYRE_RUN_NPY_H

#include "NpyHeader.h"

namespace vyre::tools {

inline bool isNpyPath(llvm::StringRef path) {
  return path.ends_with_insensitive(".npy");
}

/// The bytes of a buffer of `type`, or nothing if `data` is that already.
/// Integers may be of any width, if their values fit. A signless integer of
/// `type` gets the file's sign.
llvm::Expected<std::optional<std::string>>
decodeNpy(const NpyHeader &header, llvm::StringRef data, ElementType &type);

std::string encodeNpy(llvm::StringRef bytes, const ElementType &type,
                      Shape shape, bool hasNoAxes);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_NPY_H
