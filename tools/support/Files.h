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
  /// What a message calls the file at `path`.
  static std::string describe(llvm::StringRef path);
  Reader(std::string name, int file, uint64_t size)
      : name(std::move(name)), file(file), size(size) {}
  Reader(const Reader &) = delete;
  ~Reader();

  /// Fills the start of `bytes`, and says how many it gave: 0 only at the end.
  llvm::Expected<size_t> read(llvm::MutableArrayRef<char> bytes) const;
  /// Waits a few milliseconds at most, and says whether `read` would not wait.
  bool awaitInput() const;
  /// 0 if it is not known.
  uint64_t getSize() const { return size; }

private:
  friend class Writer;
  friend llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  readFile(llvm::StringRef, uint64_t, const llvm::Twine &, uint64_t);

  std::string name;
  int file;
  uint64_t size;
};

/// An output that is being written. A regular file is written beside its path,
/// under a name that vanishes unless it is committed. Anything else, such as a
/// pipe or standard output, gets the bytes at once.
class Writer {
public:
  static llvm::Expected<std::unique_ptr<Writer>> open(llvm::StringRef path);
  explicit Writer(std::string path) : path(std::move(path)) {}
  Writer(const Writer &) = delete;
  ~Writer();

  llvm::Error write(llvm::StringRef bytes) const;
  llvm::Error close();
  /// Gives a closed file its name.
  llvm::Error commit();

  bool isTerminal() const;
  /// Whether `reader` would go on to read what is written here.
  bool feeds(const Reader &reader) const;
  /// The file that `commit` replaces, with links followed; or else empty.
  llvm::StringRef getTarget() const { return target; }

  /// Starts the message of `error` by saying that this cannot be written.
  llvm::Error blame(llvm::Error error) const;

private:
  std::error_code openInPlace();
  std::error_code openTemporary();

  std::string path, target, temporary;
  int file = -1;
};

struct OutputFile {
  std::string path;
  std::string contents;
  /// If set, it is open at `path`, and has had what comes before `contents`.
  std::shared_ptr<Writer> writer = nullptr;
};

/// Whether writing to `path` would write to standard output.
bool isStandardOutput(llvm::StringRef path);

/// Writes `line` and a line end to standard output, at once.
llvm::Error printLine(const llvm::Twine &line);

/// Creates or replaces every regular file among `files`, or none. What cannot
/// be taken back, such as a pipe, is written once all of those are safely
/// stored.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_FILES_H
