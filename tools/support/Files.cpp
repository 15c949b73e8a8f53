//===- Files.cpp - Reading inputs and writing outputs ---------------------===//

#include "Files.h"

#include "Deadline.h"
#include "Errors.h"
#include "vyre/Engine/Call.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <filesystem>
#include <future>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;
namespace fs = llvm::sys::fs;

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

std::string Reader::describe(StringRef path) {
  return path == "-" ? "standard input" : ("'" + path + "'").str();
}

Expected<std::unique_ptr<Reader>> Reader::open(StringRef path) {
  std::string name = describe(path);
  if (path == "-")
    return std::make_unique<Reader>(name, STDIN_FILENO, 0);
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

/// One core copies out of the page cache at a tenth of the speed of a GPU's
/// bus.
static Expected<size_t> readOnThreads(fs::file_t file,
                                      MutableArrayRef<char> bytes) {
  constexpr size_t maxThreads = 8;
  size_t share = divideCeil(bytes.size(), maxThreads);
  off_t start = lseek(file, 0, SEEK_CUR);
  std::vector<std::future<Expected<size_t>>> parts;
  for (size_t offset = 0; offset < bytes.size(); offset += share)
    parts.push_back(std::async(std::launch::async, fs::readNativeFileSlice,
                               file, bytes.drop_front(offset).take_front(share),
                               start + offset));
  // Whatever follows a short part is read again by the next call.
  size_t total = 0;
  Error failure = Error::success();
  for (auto [number, part] : enumerate(parts)) {
    size_t count = 0;
    Error error = part.get().moveInto(count);
    if (total != number * share) {
      consumeError(std::move(error));
      continue;
    }
    total += count;
    failure = joinErrors(std::move(failure), std::move(error));
  }
  if (failure)
    return failure;
  lseek(file, start + total, SEEK_SET);
  return total;
}

Expected<size_t> Reader::read(MutableArrayRef<char> bytes) const {
  constexpr size_t minSharedBytes = 4 << 20;
  Expected<size_t> count =
      std::min<uint64_t>(size, bytes.size()) >= minSharedBytes
          ? readOnThreads(file, bytes)
          : fs::readNativeFile(file, bytes);
  if (!count)
    return addContext("cannot read " + name, count.takeError());
  return count;
}

bool Reader::awaitInput() const {
  constexpr int milliseconds = 5;
  pollfd request = {file, POLLIN, 0};
  return poll(&request, 1, milliseconds) != 0;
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

static bool isWrittenInPlace(StringRef path) {
  return isStandardOutput(path) ||
         (fs::exists(path) && !fs::is_regular_file(path) &&
          !fs::is_directory(path));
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

Expected<std::unique_ptr<Writer>> Writer::open(StringRef path) {
  auto writer = std::make_unique<Writer>(path.str());
  if (std::error_code error = isWrittenInPlace(path) ? writer->openInPlace()
                                                     : writer->openTemporary())
    return writer->blame(errorCodeToError(error));
  return writer;
}

std::error_code Writer::openInPlace() {
  if (!isStandardOutput(path))
    return fs::openFileForWrite(path, file, fs::CD_OpenExisting);
  file = STDOUT_FILENO;
  return {};
}

std::error_code Writer::openTemporary() {
  std::filesystem::path resolved = resolve(path);
  target = resolved;
  fs::file_status old;
  std::error_code absence = fs::status(target, old);
  if (absence && absence != std::errc::no_such_file_or_directory)
    return absence;
  if (fs::is_directory(old))
    return std::make_error_code(std::errc::is_a_directory);
  if (!absence && !fs::can_write(target))
    return std::make_error_code(std::errc::permission_denied);

  // Not a TempFile, which would mangle a folder with a % in its name.
  std::string name =
      resolved.parent_path() /
      (".vyre-run-" + std::to_string(sys::Process::GetRandomNumber()));
  if (std::error_code error =
          fs::openFileForWrite(name, file, fs::CD_CreateNew))
    return error;
  temporary = std::move(name);
  sys::RemoveFileOnSignal(temporary);
  return absence ? std::error_code()
                 : fs::setPermissions(file, old.permissions());
}

Writer::~Writer() {
  consumeError(close());
  if (!temporary.empty())
    unlink(temporary.c_str());
}

Error Writer::blame(Error error) const {
  return addContext(path == "-" ? "cannot write to standard output"
                                : "cannot write '" + path + "'",
                    std::move(error));
}

Error Writer::write(StringRef bytes) const {
  // A pipe's usual 64 KiB would wake its reader too often. Any other file
  // refuses this.
  if (constexpr int pipeBytes = 1 << 20; bytes.size() > 64 << 10)
    fcntl(file, F_SETPIPE_SZ, pipeBytes);
  raw_fd_ostream os(file, /*shouldClose=*/false, /*unbuffered=*/true);
  os << bytes;
  std::error_code error = os.error();
  os.clear_error();
  return blame(errorCodeToError(error));
}

Error Writer::close() {
  if (file < 0 || file == STDOUT_FILENO)
    return Error::success();
  return blame(errorCodeToError(fs::closeFile(file)));
}

Error Writer::commit() {
  if (temporary.empty())
    return Error::success();
  if (std::error_code error = fs::rename(temporary, target))
    return blame(errorCodeToError(error));
  temporary.clear();
  return Error::success();
}

bool Writer::isTerminal() const {
  return sys::Process::FileDescriptorIsDisplayed(file);
}

bool Writer::feeds(const Reader &reader) const {
  fs::file_status written, read;
  return !fs::status(file, written) && !fs::status(reader.file, read) &&
         fs::is_regular_file(written) && fs::equivalent(written, read);
}

Error tools::printLine(const Twine &line) {
  return cantFail(Writer::open("-"))->write((line + "\n").str());
}

Error tools::writeFiles(ArrayRef<OutputFile> files) {
  std::vector<std::shared_ptr<Writer>> writers;
  auto writeWhole = [&](const OutputFile &file) -> Error {
    std::shared_ptr<Writer> writer = file.writer;
    if (!writer)
      if (Error error = Writer::open(file.path).moveInto(writer))
        return error;
    if (StringRef target = writer->getTarget();
        !target.empty() && any_of(writers, [&](const auto &other) {
          return other->getTarget() == target;
        }))
      return writer->blame(makeError("another output goes there too"));
    writers.push_back(writer);
    if (Error error = writer->write(file.contents))
      return error;
    return writer->close();
  };
  for (bool wantsInPlace : {false, true})
    for (const OutputFile &file : files)
      if (isWrittenInPlace(file.path) == wantsInPlace)
        if (Error error = writeWhole(file))
          return error;
  cancelDeadline();
  for (const std::shared_ptr<Writer> &writer : writers)
    if (Error error = writer->commit())
      return error;
  return Error::success();
}
