//===- Files.h - Reading inputs and writing outputs -------------*- C++ -*-===//
//
// The path `-` is standard input or standard output.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_SUPPORT_FILES_H
#define VYRE_TOOLS_SUPPORT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace vyre::tools {

/// Reads a file or a stream, but gives up once that is past `limit` bytes. The
/// error then ends with `limitName`.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path, uint64_t limit, const llvm::Twine &limitName);

struct OutputFile {
  std::string path;
  std::string contents;
};

/// Whether writing to `path` would write to standard output.
bool isStandardOutput(llvm::StringRef path);

/// Creates or replaces every regular file among `files`, or none. What cannot
/// be taken back, such as a pipe, is written once all of those are safely
/// stored.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_FILES_H
