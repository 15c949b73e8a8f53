//===- Files.cpp - Reading inputs and writing outputs ---------------------===//

#include "Files.h"

#include "Errors.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <unistd.h>

#include <filesystem>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;
namespace fs = llvm::sys::fs;

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

/// Stops a little past `limit`, so that an endless stream does not fill memory.
static Expected<std::unique_ptr<MemoryBuffer>>
readStream(fs::file_t file, StringRef name, uint64_t limit) {
  constexpr size_t chunkBytes = 1 << 20;
  SmallVector<char, 0> bytes;
  for (size_t count = 1; count && bytes.size() <= limit;) {
    size_t size = bytes.size();
    bytes.resize_for_overwrite(size + chunkBytes);
    if (Error error =
            fs::readNativeFile(file, MutableArrayRef(bytes).drop_front(size))
                .moveInto(count))
      return error;
    bytes.truncate(size + count);
  }
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(bytes), name);
}

static Expected<std::unique_ptr<MemoryBuffer>> readPath(StringRef path,
                                                        uint64_t limit) {
  if (path == "-")
    return readStream(fs::getStdinHandle(), "<stdin>", limit);
  fs::file_t file;
  if (Error error = fs::openNativeFileForRead(path).moveInto(file))
    return error;
  scope_exit close([&] { fs::closeFile(file); });
  // The files under /proc claim to be regular and empty.
  fs::file_status status;
  if (fs::status(file, status) || !fs::is_regular_file(status) ||
      !status.getSize())
    return readStream(file, path, limit);
  return errorOrToExpected(
      MemoryBuffer::getOpenFile(file, path, status.getSize(),
                                /*RequiresNullTerminator=*/false));
}

Expected<std::unique_ptr<MemoryBuffer>>
tools::readFile(StringRef path, uint64_t limit, const Twine &limitName) {
  std::string name = path == "-" ? "standard input" : ("'" + path + "'").str();
  std::unique_ptr<MemoryBuffer> buffer;
  if (Error error = readPath(path, limit).moveInto(buffer))
    return addContext("cannot read " + name, std::move(error));
  if (buffer->getBufferSize() > limit)
    return makeError(name + " has more than " + Twine(limit) + " bytes, " +
                     limitName);
  return buffer;
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

bool tools::isStandardOutput(StringRef path) {
  // Nothing is gained by calling /dev/null standard output, even when it is.
  fs::file_status named, standard;
  return path == "-" || (path != "/dev/null" && !fs::status(path, named) &&
                         !fs::status(STDOUT_FILENO, standard) &&
                         fs::equivalent(named, standard));
}

static Error writeAll(int file, StringRef contents, bool shouldClose) {
  raw_fd_ostream os(file, shouldClose, /*unbuffered=*/true);
  os << contents;
  if (shouldClose)
    os.close();
  std::error_code error = os.error();
  os.clear_error();
  return errorCodeToError(error);
}

static Error writeStream(const OutputFile &file) {
  if (isStandardOutput(file.path))
    return writeAll(STDOUT_FILENO, file.contents, /*shouldClose=*/false);
  int descriptor = -1;
  if (std::error_code error =
          fs::openFileForWrite(file.path, descriptor, fs::CD_OpenExisting))
    return errorCodeToError(error);
  return writeAll(descriptor, file.contents, /*shouldClose=*/true);
}

/// Follows links, even to a file that is yet to be made, so that they survive.
static std::filesystem::path resolve(std::filesystem::path path) {
  constexpr unsigned maxLinks = 40;
  std::error_code error;
  for (unsigned i = 0; i < maxLinks && is_symlink(path, error); ++i)
    path = path.parent_path() / read_symlink(path, error);
  std::filesystem::path canonical =
      weakly_canonical(absolute(path, error), error);
  return error ? path : canonical;
}

namespace {
/// Files written under other names, which vanish unless they are committed.
class StagedFiles {
public:
  ~StagedFiles() {
    for (Staged &file : files)
      unlink(file.temporary.c_str());
  }

  Error add(const OutputFile &file);
  Error commit();

private:
  struct Staged {
    std::string target, temporary;
  };
  std::vector<Staged> files;
};
} // namespace

Error StagedFiles::add(const OutputFile &file) {
  std::filesystem::path target = resolve(file.path);
  if (any_of(files,
             [&](const Staged &other) { return other.target == target; }))
    return makeError("another output goes there too");
  fs::file_status old;
  std::error_code absence = fs::status(target.string(), old);
  if (absence && absence != std::errc::no_such_file_or_directory)
    return errorCodeToError(absence);
  if (!absence && !fs::can_write(target.string()))
    return errorCodeToError(std::make_error_code(std::errc::permission_denied));

  // Not a TempFile, which would mangle a folder with a % in its name.
  std::string temporary =
      target.parent_path() /
      (".vyre-run-" + std::to_string(sys::Process::GetRandomNumber()));
  int descriptor = -1;
  if (std::error_code error =
          fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew))
    return errorCodeToError(error);
  sys::RemoveFileOnSignal(temporary);
  files.push_back({target, temporary});
  if (!absence)
    if (std::error_code error =
            fs::setPermissions(descriptor, old.permissions()))
      return errorCodeToError(error);
  return writeAll(descriptor, file.contents, /*shouldClose=*/true);
}

Error StagedFiles::commit() {
  for (; !files.empty(); files.pop_back()) {
    const auto &[target, temporary] = files.back();
    if (std::error_code error = fs::rename(temporary, target))
      return makeError("cannot write '" + target + "': " + error.message());
  }
  return Error::success();
}

Error tools::writeFiles(ArrayRef<OutputFile> files) {
  auto blame = [](const OutputFile &file, Error error) {
    return addContext(file.path == "-" ? "cannot write to standard output"
                                       : "cannot write '" + file.path + "'",
                      std::move(error));
  };
  StagedFiles staged;
  std::vector<const OutputFile *> streams;
  for (const OutputFile &file : files) {
    if (fs::is_directory(file.path))
      return blame(file, errorCodeToError(
                             std::make_error_code(std::errc::is_a_directory)));
    if (isStandardOutput(file.path) ||
        (fs::exists(file.path) && !fs::is_regular_file(file.path)))
      streams.push_back(&file);
    else if (Error error = staged.add(file))
      return blame(file, std::move(error));
  }
  for (const OutputFile *file : streams)
    if (Error error = writeStream(*file))
      return blame(*file, std::move(error));
  return staged.commit();
}
