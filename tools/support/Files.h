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

/// Reads a file or a stream, but gives up once that is past `limit` bytes and
/// the `slack` that a header may take. The error then ends with `limitName`.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path, uint64_t limit, const llvm::Twine &limitName,
         uint64_t slack = 0);

/// Reads a file or a stream from start to end.
class Reader {
public:
  static llvm::Expected<std::unique_ptr<Reader>> open(llvm::StringRef path);
  Reader(std::string name, int file, uint64_t size)
      : name(std::move(name)), file(file), size(size) {}
  Reader(const Reader &) = delete;
  ~Reader();

  /// Fills the start of `bytes`, and says how many it gave: 0 only at the end.
  llvm::Expected<size_t> read(llvm::MutableArrayRef<char> bytes) const;
  /// 0 if it is not known.
  uint64_t getSize() const { return size; }

private:
  friend llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  readFile(llvm::StringRef, uint64_t, const llvm::Twine &, uint64_t);

  std::string name;
  int file;
  uint64_t size;
};

/// Output that waits in a temporary file, until it is known to be good.
class Spool {
public:
  static llvm::Expected<std::shared_ptr<Spool>> create();
  explicit Spool(int file) : file(file) {}
  Spool(const Spool &) = delete;
  ~Spool();

  llvm::Error append(std::string bytes) const;
  llvm::Error copyTo(llvm::raw_ostream &os) const;

private:
  int file;
};

struct OutputFile {
  std::string path;
  std::string contents;
  /// If set, it follows `contents`.
  std::shared_ptr<Spool> spool = nullptr;
};

/// Whether writing to `path` would write to standard output.
bool isStandardOutput(llvm::StringRef path);

/// Creates or replaces every regular file among `files`, or none. What cannot
/// be taken back, such as a pipe, is written once all of those are safely
/// stored.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_FILES_H
