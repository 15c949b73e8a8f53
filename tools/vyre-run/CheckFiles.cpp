//===- CheckFiles.cpp - Files against lists of their digests --------------===//

#include "CheckFiles.h"

#include "DigestLines.h"
#include "HashFiles.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "vyre/Pipelines/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;
using engine::Hasher;

namespace {
/// The check of one list.
class ListCheck {
public:
  ListCheck(Hasher &hasher, DigestLines &lines, size_t numDigits,
            CheckOptions options, StringRef path)
      : hasher(hasher), lines(lines), numDigits(numDigits), options(options),
        path(path), name(path == "-" ? "'standard input'" : path) {}

  /// Says whether the list passed.
  Expected<bool> run();

private:
  Error addLine(StringRef line, size_t number);
  Error judge(const ListedFile &file, Expected<StringRef> digest);
  void summarize() const;

  Hasher &hasher;
  DigestLines &lines;
  size_t numDigits;
  CheckOptions options;
  StringRef path, name;
  uint64_t numProper = 0, numImproper = 0;
  uint64_t numMatched = 0, numMismatched = 0, numUnreadable = 0;
};
} // namespace

/// These have sha256sum's words, which scripts look for.
static void remarkOnCheck(const Twine &message) {
  errs() << "vyre-run: " << message << '\n';
}

Error ListCheck::addLine(StringRef line, size_t number) {
  line.consume_back("\r");
  if (line.empty() || line.starts_with('#'))
    return Error::success();
  std::optional<ListedFile> file = lines.parse(line, numDigits);
  if (!file || (file->path == "-" && path == "-")) {
    ++numImproper;
    if (options.warns && !options.isSilent)
      remarkOnCheck(name + ": " + Twine(number) + ": improperly formatted " +
                    lines.getTag() + " checksum line");
    return Error::success();
  }
  ++numProper;
  if (options.ignoresMissing && file->path != "-" &&
      sys::fs::access(file->path, sys::fs::AccessMode::Exist) ==
          std::errc::no_such_file_or_directory)
    return Error::success();
  return addFile(hasher, file->path,
                 [this, listed = *file](Expected<StringRef> digest) {
                   return judge(listed, std::move(digest));
                 });
}

Error ListCheck::judge(const ListedFile &file, Expected<StringRef> digest) {
  auto say = [&](StringRef verdict) {
    return options.isSilent
               ? Error::success()
               : printLine(DigestLines::printVerdict(file.path, verdict));
  };
  if (!digest) {
    ++numUnreadable;
    reportUnreadable(file.path, digest.takeError());
    return say("FAILED open or read");
  }
  if (lines.spell(*digest) != file.digestText) {
    ++numMismatched;
    return say("FAILED");
  }
  ++numMatched;
  return options.isQuiet ? Error::success() : say("OK");
}

void ListCheck::summarize() const {
  if (numProper == 0)
    return remarkOnCheck(name + ": no properly formatted checksum lines found");
  if (options.isSilent)
    return;
  auto warn = [](uint64_t count, StringRef one, StringRef several,
                 StringRef fault) {
    if (count)
      remarkOnCheck("WARNING: " + Twine(count) + " " +
                    (count == 1 ? one : several) + " " + fault);
  };
  warn(numImproper, "line is", "lines are", "improperly formatted");
  warn(numUnreadable, "listed file", "listed files", "could not be read");
  warn(numMismatched, "computed checksum", "computed checksums",
       "did NOT match");
  if (options.ignoresMissing && numMatched == 0)
    remarkOnCheck(name + ": no file was verified");
}

Expected<bool> ListCheck::run() {
  constexpr uint64_t longestList = 1 << 30;
  std::unique_ptr<MemoryBuffer> list;
  if (Error error =
          readFile(path, longestList, "the limit for a list").moveInto(list)) {
    reportUnreadable(path, std::move(error));
    return false;
  }
  std::string storage;
  size_t number = 0;
  for (StringRef line : split(decodeText(list->getBuffer(), storage), '\n'))
    if (Error error = addLine(line, ++number))
      return error;
  if (Error error = hasher.finish())
    return error;
  summarize();
  return numMatched != 0 && numMismatched == 0 && numUnreadable == 0 &&
         (numImproper == 0 || !options.isStrict);
}

/// An op does not declare its digest's size, but any message shows it.
static Expected<size_t> countDigestDigits(Hasher &hasher) {
  size_t numDigits = 0;
  if (Error error = hasher.add([](MutableArrayRef<char>) { return 0; },
                               [&](Expected<StringRef> digest) {
                                 if (digest)
                                   numDigits = 2 * digest->size();
                                 return digest.takeError();
                               }))
    return error;
  if (Error error = hasher.finish())
    return error;
  return numDigits;
}

Expected<bool> tools::checkFiles(Hasher &hasher, const LibraryOpInfo &op,
                                 ArrayRef<std::string> lists,
                                 CheckOptions options) {
  Expected<size_t> numDigits = countDigestDigits(hasher);
  if (!numDigits)
    return numDigits.takeError();
  DigestLines lines(op);
  bool haveAllPassed = true;
  for (StringRef path : lists) {
    Expected<bool> hasPassed =
        ListCheck(hasher, lines, *numDigits, options, path).run();
    if (!hasPassed)
      return hasPassed;
    haveAllPassed &= *hasPassed;
  }
  return haveAllPassed;
}
