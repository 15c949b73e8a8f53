//===- Files.cpp - Reading inputs and writing outputs ---------------------===//

#include "Files.h"

#include "Deadline.h"
#include "Errors.h"
#include "vyre/Engine/Call.h"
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

Expected<std::unique_ptr<Reader>> Reader::open(StringRef path) {
  if (path == "-")
    return std::make_unique<Reader>("standard input", STDIN_FILENO, 0);
  std::string name = ("'" + path + "'").str();
  fs::file_t file;
  if (Error error = fs::openNativeFileForRead(path).moveInto(file))
    return addContext("cannot read " + name, std::move(error));
  // The files under /proc claim to be regular and empty.
  fs::file_status status;
  bool isRegular = !fs::status(file, status) && fs::is_regular_file(status);
  return std::make_unique<Reader>(name, file, isRegular ? status.getSize() : 0);
}

Reader::~Reader() {
  if (file != STDIN_FILENO)
    close(file);
}

Expected<size_t> Reader::read(MutableArrayRef<char> bytes) const {
  Expected<size_t> count = fs::readNativeFile(file, bytes);
  if (!count)
    return addContext("cannot read " + name, count.takeError());
  return count;
}

Expected<std::unique_ptr<MemoryBuffer>> tools::readFile(StringRef path,
                                                        uint64_t limit,
                                                        const Twine &limitName,
                                                        uint64_t slack) {
  std::unique_ptr<Reader> reader;
  if (Error error = Reader::open(path).moveInto(reader))
    return error;
  // It stops just past `limit`, so that an endless stream does not fill memory.
  SmallVector<char, 0> bytes;
  auto read = [&](MutableArrayRef<char> block) { return reader->read(block); };
  if (!reader->size)
    if (Error error =
            engine::readUpTo(read, bytes, limit + slack + 1).takeError())
      return error;
  if (std::max<uint64_t>(reader->size, bytes.size()) > limit + slack)
    return makeError(reader->name + " has more than " + Twine(limit) +
                     " bytes, " + limitName);
  if (!reader->size)
    return std::make_unique<SmallVectorMemoryBuffer>(
        std::move(bytes), path == "-" ? "<stdin>" : path);
  auto mapped = MemoryBuffer::getOpenFile(reader->file, path, reader->size,
                                          /*RequiresNullTerminator=*/false);
  if (!mapped)
    return addContext("cannot read " + reader->name,
                      errorCodeToError(mapped.getError()));
  return std::move(*mapped);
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

static Error writeAll(int file, const OutputFile &from, bool shouldClose) {
  raw_fd_ostream os(file, shouldClose, /*unbuffered=*/true);
  os << from.contents;
  Error copying = from.spool ? from.spool->copyTo(os) : Error::success();
  if (shouldClose)
    os.close();
  std::error_code error = os.error();
  os.clear_error();
  return joinErrors(std::move(copying), errorCodeToError(error));
}

Expected<std::shared_ptr<Spool>> Spool::create() {
  int file = -1;
  SmallString<128> path;
  if (std::error_code error =
          fs::createTemporaryFile("vyre-run", "", file, path))
    return addContext("cannot make a temporary file", errorCodeToError(error));
  unlink(path.c_str());
  return std::make_shared<Spool>(file);
}

Spool::~Spool() { close(file); }

Error Spool::append(std::string bytes) const {
  return addContext(
      "cannot write to a temporary file; TMPDIR sets its folder",
      writeAll(file, {"", std::move(bytes)}, /*shouldClose=*/false));
}

Error Spool::copyTo(raw_ostream &os) const {
  constexpr size_t blockBytes = 1 << 20;
  std::vector<char> block(blockBytes);
  for (size_t offset = 0, count = 1; count; offset += count) {
    if (Error error =
            fs::readNativeFileSlice(file, block, offset).moveInto(count))
      return error;
    os.write(block.data(), count);
  }
  return Error::success();
}

static Error writeStream(const OutputFile &file) {
  if (isStandardOutput(file.path))
    return writeAll(STDOUT_FILENO, file, /*shouldClose=*/false);
  int descriptor = -1;
  if (std::error_code error =
          fs::openFileForWrite(file.path, descriptor, fs::CD_OpenExisting))
    return errorCodeToError(error);
  return writeAll(descriptor, file, /*shouldClose=*/true);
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
  return writeAll(descriptor, file, /*shouldClose=*/true);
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
  cancelDeadline();
  return staged.commit();
}
