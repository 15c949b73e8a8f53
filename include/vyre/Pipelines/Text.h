//===- Text.h - Text as editors save it -------------------------*- C++ -*-===//

#ifndef VYRE_PIPELINES_TEXT_H
#define VYRE_PIPELINES_TEXT_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace vyre {

/// `text` without its byte-order mark, and in UTF-8 if that was UTF-16's. It
/// may point into `storage`. Text that is not valid UTF-16 comes back as it is.
llvm::StringRef decodeText(llvm::StringRef text, std::string &storage);

/// Whether `text` starts with UTF-16's byte-order mark, or as ASCII does in
/// UTF-16. It is for naming the cause of a refusal.
bool looksLikeUtf16(llvm::StringRef text);

} // namespace vyre

#endif // VYRE_PIPELINES_TEXT_H
