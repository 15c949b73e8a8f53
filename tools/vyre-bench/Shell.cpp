//===- Shell.cpp - Whole runs of vyre-run, beside the usual tools ---------===//

#include "Shell.h"

#include "Timing.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

#include <zlib.h>

#include <set>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;
using namespace vyre::tools;

/// Errors, addresses, times and the like, as people search logs for them.
constexpr StringLiteral everydayRegexes = R"(ERROR.{0,40}timeout
(FATAL|PANIC|CRITICAL):
[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}
[0-9]{4}-[0-9]{2}-[0-9]{2}
[0-9]{2}:[0-9]{2}:[0-9]{2}
[a-z0-9._]+@[a-z0-9]+\.(com|org|net)
https?://[a-z0-9./]+
[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}
0x[0-9a-f]{8}
(GET|POST|PUT|DELETE) /[a-z]+
HTTP/1\.[01]" 5[0-9]{2}
[Ff]ailed (password|login) for
[Cc]onnection (refused|reset|closed)
[Pp]ermission denied
[Oo]ut of memory
[Ss]egmentation fault
[A-Z][a-z]+Exception
^Traceback
^\s+at [a-z.]+\(
user(name)?=[a-z]+
pid[ =][0-9]+
port [0-9]{2,5}
took [0-9]+ ?ms
exit(ed with)? (code|status) [1-9]
retry(ing)? [0-9]+/[0-9]+
/var/log/[a-z]+
([0-9a-f]{2}:){5}[0-9a-f]{2}
v[0-9]+\.[0-9]+\.[0-9]+
(TODO|FIXME|XXX)\b
disk (is )?full$
)";

namespace {
using Command = std::vector<std::string>;

/// Runs commands in a temporary folder.
class Shell {
public:
  Shell(ArrayRef<std::string> vyreRun, ShellTimes &times)
      : vyreRun(vyreRun), times(times) {}
  Shell(const Shell &) = delete;
  ~Shell() {
    if (!folder.empty())
      (void)sys::fs::remove_directories(folder);
  }

  Error open() {
    return addContext(
        "cannot make a temporary folder",
        errorCodeToError(sys::fs::createUniqueDirectory("vyre-bench", folder)));
  }
  /// Writes a file of `head`, and then of `count` copies of `sample`.
  Error write(const Twine &name, StringRef sample, uint64_t count = 1,
              StringRef head = "") const;
  /// `sink` is the rest of a line of bash.
  Error run(const Command &command, StringRef sink = "") const;
  /// vyre-run's output must start with `expected`, or with none be the peer's.
  Error compare(StringRef name, const Command &arguments, const Command &peer,
                StringRef expected = "");

private:
  /// A first run fills the caches, and leaves its output in a file.
  Expected<double> measure(const Command &command, StringRef output) const;

  ArrayRef<std::string> vyreRun;
  ShellTimes &times;
  SmallString<128> folder;
};
} // namespace

Error Shell::write(const Twine &name, StringRef sample, uint64_t count,
                   StringRef head) const {
  std::unique_ptr<Writer> file;
  if (Error error = Writer::open((folder + "/" + name).str()).moveInto(file))
    return error;
  for (uint64_t i = 0; i <= count; ++i)
    if (Error error = file->write(i == 0 ? head : sample))
      return error;
  if (Error error = file->close())
    return error;
  return file->commit();
}

Error Shell::run(const Command &command, StringRef sink) const {
  std::string script = (R"(cd "$0" && "$@" )" + sink).str();
  SmallVector<StringRef> words = {"env", "bash", "-o",  "pipefail",
                                  "-c",  script, folder};
  append_range(words, command);
  if (int status = sys::ExecuteAndWait("/usr/bin/env", words))
    return makeError(
        formatv("{0} ended with status {1}", command.front(), status));
  return Error::success();
}

Expected<double> Shell::measure(const Command &command,
                                StringRef output) const {
  constexpr double samplingSeconds = 1;
  if (Error error = run(command, "> " + output.str()))
    return error;
  return measureOnHost([&] { return run(command, "| cat > /dev/null"); },
                       samplingSeconds);
}

Error Shell::compare(StringRef name, const Command &arguments,
                     const Command &peer, StringRef expected) {
  Command ours = vyreRun.vec();
  append_range(ours, arguments);
  ShellTime time = {name.str(), peer.front(), 0, 0};
  if (Error error = measure(ours, "ours").moveInto(time.seconds))
    return addContext(name, std::move(error));
  if (Error error = measure(peer, "theirs").moveInto(time.peerSeconds))
    return addContext(name, std::move(error));
  Command check = {"cmp", "ours", "theirs"};
  if (!expected.empty())
    check = {"grep", "-q", "^" + expected.str(), "ours"};
  if (Error error = run(check))
    return addContext(name + " is wrong", std::move(error));
  errs() << formatv("{0}: {1:f3} s\n", name, time.seconds);
  times.push_back(std::move(time));
  return Error::success();
}

static uint64_t countCopies(StringRef sample, uint64_t size) {
  return std::max<uint64_t>(size / sample.size(), 1);
}

/// cksum has another polynomial, so zlib says what is right.
static Error timeChecksum(Shell &shell, StringRef name, StringRef sample,
                          uint64_t count) {
  uLong one = crc32(0, sample.bytes_begin(), sample.size()), all = 0;
  for (uint64_t i = 0; i < count; ++i)
    all = crc32_combine(all, one, sample.size());
  if (Error error = shell.write("data", sample, count))
    return error;
  return shell.compare(name, {"--op", "hash.crc32", "data"}, {"cksum", "data"},
                       utohexstr(all, /*LowerCase=*/true, /*Width=*/8));
}

static Error timeDigests(Shell &shell, uint64_t size) {
  // At 1 GiB, each has 500 KB.
  constexpr unsigned numFiles = 2000, shareOfSize = 2147;
  Bytes content = makeRandomBytes(size / shareOfSize);
  Command ours = {"--op", "hash.sha256"}, peer = {"sha256sum"};
  for (unsigned number = 0; number < numFiles; ++number) {
    std::string name = "file" + std::to_string(number);
    if (Error error = shell.write(name, toStringRef(content), 1, name))
      return error;
    ours.push_back(name);
    peer.push_back(name);
  }
  return shell.compare("sha256_files", ours, peer);
}

Error bench::measureShell(const Setting &setting, ArrayRef<std::string> vyreRun,
                          ShellTimes &times) {
  Shell shell(vyreRun, times);
  std::string digits = encodeBase64(
      makeRandomBytes(3 * std::min<uint64_t>(setting.size / 4, 1 << 18)));
  std::ranges::replace(digits, '+', '-');
  std::ranges::replace(digits, '/', '_');
  if (Error error = shell.open())
    return error;
  if (Error error = timeChecksum(shell, "crc32_4_bytes", "vyre", 1))
    return error;
  if (Error error = timeChecksum(shell, "crc32", digits,
                                 countCopies(digits, setting.size)))
    return error;
  if (Error error =
          shell.compare("base64url", {"--op", "decode.base64url", "data"},
                        {"basenc", "-d", "--base64url", "data"}))
    return error;
  return timeDigests(shell, setting.size);
}

/// The first long words of a text, one to a line.
static std::string listLongWords(StringRef text) {
  constexpr size_t numWords = 300, minLength = 11;
  std::set<StringRef> words;
  while (!text.empty() && words.size() < numWords) {
    StringRef word = text.take_while(isAlpha);
    if (word.size() >= minLength)
      words.insert(word);
    text = text.substr(word.size() + 1);
  }
  return join(words, "\n");
}

Error bench::measureShellOnText(const Setting &setting,
                                ArrayRef<std::string> vyreRun,
                                ShellTimes &times) {
  Shell shell(vyreRun, times);
  Bytes bytes;
  if (Error error = readText(setting).moveInto(bytes))
    return error;
  StringRef text = toStringRef(bytes);
  if (Error error = shell.open())
    return error;
  if (Error error = joinErrors(
          joinErrors(shell.write("words", listLongWords(text)),
                     shell.write("regexes", everydayRegexes)),
          shell.write("text", text, countCopies(text, 4 * setting.size))))
    return error;
  if (Error error = shell.compare("lines_words",
                                  {"--op", "match.aho_corasick", "--param",
                                   "patterns=@words", "--lines", "text"},
                                  {"rg", "-HnFf", "words", "text"}))
    return error;
  if (Error error =
          shell.compare("lines_regexes",
                        {"--op", "match.regex", "--param", "patterns=@regexes",
                         "--lines", "text"},
                        {"rg", "--no-unicode", "-Hnf", "regexes", "text"}))
    return error;
  if (Error error = shell.write("text", text, countCopies(text, setting.size)))
    return error;
  if (Error error = shell.run({"gzip", "-1", "text"}))
    return error;
  return shell.compare("gzip", {"--op", "decompress.gzip", "text.gz"},
                       {"gzip", "-dc", "text.gz"});
}
