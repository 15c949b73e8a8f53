//===- Patterns.h - An op's text, from a parameter or a file ----*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_PATTERNS_H
#define VYRE_TOOLS_VYRE_RUN_PATTERNS_H

#include "Options.h"
#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::tools {

/// The strings for a port of text. `@PATH` names a file, and `@@` stands for a
/// leading `@`. A list has a string on each line that is not empty. A file's
/// byte-order mark and last line end are no part of the text, unless it
/// is raw: then all of it is one string.
llvm::Expected<std::vector<std::string>>
readPatterns(const Port &port, llvm::StringRef value,
             std::optional<Format> format);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_PATTERNS_H
