//===- Literals.h - Values as text ------------------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_LITERALS_H
#define VYRE_TOOLS_VYRE_RUN_LITERALS_H

#include "vyre/runtime.h"
#include "llvm/Support/Error.h"

namespace vyre::tools {

/// A decimal or hexadecimal number with no sign.
llvm::Expected<uint64_t> parseCount(llvm::StringRef text);

llvm::Expected<bool> parseBool(llvm::StringRef text);

/// The bits of one scalar, zero-extended.
llvm::Expected<uint64_t> parseScalar(llvm::StringRef text,
                                     const VyreLeaf &leaf);

/// The bytes of a buffer, from its scalars with commas between them. Brackets
/// are ignored, so that what `printElements` gives can be read back.
llvm::Expected<std::string> parseElements(llvm::StringRef text,
                                          const VyreType &type);

/// Prints `[1, 2, 3]`. With `elide`, a long list loses its middle.
void printElements(llvm::raw_ostream &os, llvm::StringRef bytes,
                   const VyreType &type, bool elide);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_LITERALS_H
