//===- HashFiles.cpp - Many files through a hash --------------------------===//

#include "HashFiles.h"

#include "DigestLines.h"
#include "Input.h"
#include "ReadAhead.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;
using engine::Hasher;

Error tools::checkHashOptions(const LibraryOpInfo &op, const Options &options) {
  StringRef mode = options.check ? "--check" : "several files";
  if (!Hasher::supports(op))
    return makeError(Twine(op.name) + " gives no digest, so it does not take " +
                     mode);
  if (!options.outputs.empty())
    return makeError("--output cannot go with " + mode);
  if (options.bareInput.empty())
    return makeError(Twine("--input ") + op.ports.front().name +
                     " cannot go with " + mode);
  if (asksForArray(options, options.bareInput))
    return makeError("--format npy cannot go with " + mode);
  for (const auto &[name, value] : options.inputs)
    if (name != options.bareInput && value == "@-" &&
        is_contained(options.paths, "-"))
      return makeError("standard input can be read only once");
  return Error::success();
}

Error tools::addFile(Hasher &hasher, StringRef path,
                     Hasher::Receiver receiver) {
  std::unique_ptr<Reader> reader;
  auto read = [&](MutableArrayRef<char> bytes) -> Expected<size_t> {
    if (!reader)
      if (Error error = Reader::open(path).moveInto(reader))
        return error;
    return reader->read(bytes);
  };
  return hasher.add(read, std::move(receiver));
}

Expected<bool> tools::hashFiles(Hasher &hasher, const LibraryOpInfo &op,
                                ArrayRef<std::string> paths) {
  DigestLines lines(op);
  ReadAhead ahead(paths);
  bool areAllRead = true;
  for (StringRef path : paths) {
    auto print = [&, path](Expected<StringRef> digest) -> Error {
      if (digest)
        return printLine(lines.print(*digest, path));
      areAllRead = false;
      reportUnreadable(path, digest.takeError());
      return Error::success();
    };
    std::optional<StringRef> bytes = ahead.take();
    if (Error error = bytes ? hasher.add(engine::readFrom(*bytes), print)
                            : addFile(hasher, path, print))
      return error;
  }
  if (Error error = hasher.finish())
    return error;
  return areAllRead;
}

void tools::reportUnreadable(StringRef path, Error error) {
  // The reader's errors name the file, but the engine's limit on size does not.
  std::string message = toString(std::move(error));
  WithColor::error(errs(), "vyre-run")
      << (StringRef(message).contains(Reader::describe(path))
              ? ""
              : Reader::describe(path) + ": ")
      << message << '\n';
}
