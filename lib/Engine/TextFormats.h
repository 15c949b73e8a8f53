//===- TextFormats.h - What the first bytes of a file show ------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_TEXTFORMATS_H
#define VYRE_LIB_ENGINE_TEXTFORMATS_H

#include "vyre/Dialect/LibraryOpInfo.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace vyre::engine {

/// The functions here need this much of a file, or else its first line.
constexpr size_t formatHeadSize = 64;

/// The one of `ops` that decompresses a file that starts with `head`, or null.
const LibraryOpInfo *findDecompressor(llvm::ArrayRef<const LibraryOpInfo *> ops,
                                      llvm::StringRef head);

/// If a search of the file's bytes would miss its text, says why, and what to
/// do.
std::optional<std::string> explainHiddenText(llvm::StringRef head);

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_TEXTFORMATS_H
