//===- SearchFiles.cpp - Many files through a search, as by grep ----------===//

#include "SearchFiles.h"

#include "Folders.h"
#include "HashFiles.h"
#include "LibraryOps.h"
#include "WriteBehind.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Tool.h"
#include "vyre/Engine/LineSearcher.h"
#include "llvm/Support/FileSystem.h"

#include <charconv>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;
using engine::LineSearcher;

namespace {
class FileSearch {
public:
  FileSearch(LineSearcher searcher, const Options &options)
      : searcher(std::move(searcher)), options(options) {}

  Expected<int> run();

private:
  Error addPath(StringRef path);
  /// A `fault` is reported in its turn, in place of the file's lines.
  Error addFile(StringRef path, bool showsName, bool mayStall,
                std::error_code fault = {});
  LineSearcher::Receiver makeReceiver(const std::string &path, bool showsName);
  Error printLines(StringRef name, ArrayRef<LineSearcher::Line> lines);
  Error printSummary(StringRef path, bool showsName,
                     Expected<LineSearcher::Summary> summary);

  LineSearcher searcher;
  const Options &options;
  std::unique_ptr<Writer> output = cantFail(Writer::open("-"));
  WriteBehind printer{*output};
  bool hasMatch = false, hasFault = false;
};
} // namespace

static StringRef getGrepName(StringRef path) {
  return path == "-" ? "(standard input)" : path;
}

Error FileSearch::printLines(StringRef name,
                             ArrayRef<LineSearcher::Line> lines) {
  for (const LineSearcher::Line &line : lines) {
    // With a raw_ostream, formatting would take longer than the search.
    char label[24] = ":";
    char *end = std::to_chars(label + 1, std::end(label) - 1, line.number).ptr;
    *end++ = ':';
    if (Error error = line.isFirstPart
                          ? printer.append({name, StringRef(label, end - label),
                                            line.bytes})
                          : printer.append({line.bytes}))
      return error;
  }
  return printer.submit();
}

Error FileSearch::printSummary(StringRef path, bool showsName,
                               Expected<LineSearcher::Summary> summary) {
  if (Error error = printer.flush()) {
    consumeError(summary.takeError());
    return error;
  }
  if (!summary) {
    hasFault = true;
    reportUnreadable(path, summary.takeError());
    return Error::success();
  }
  hasMatch |= summary->numMatchingLines != 0;
  if (options.search == Search::Count)
    return printLine((showsName ? getGrepName(path).str() + ":" : "") +
                     Twine(summary->numMatchingLines));
  if (summary->hasBinaryMatch)
    errs() << "vyre-run: " << getGrepName(path) << ": binary file matches\n";
  return Error::success();
}

LineSearcher::Receiver FileSearch::makeReceiver(const std::string &path,
                                                bool showsName) {
  LineSearcher::Receiver receiver;
  if (options.search == Search::Lines)
    receiver.takeLines = [this, path](ArrayRef<LineSearcher::Line> lines) {
      return printLines(getGrepName(path), lines);
    };
  receiver.takeSummary = [this, path,
                          showsName](Expected<LineSearcher::Summary> summary) {
    return printSummary(path, showsName, std::move(summary));
  };
  return receiver;
}

Error FileSearch::addFile(StringRef path, bool showsName, bool mayStall,
                          std::error_code fault) {
  std::unique_ptr<Reader> reader;
  auto open = [&]() -> Error {
    if (fault)
      return addContext("cannot read " + Reader::describe(path),
                        errorCodeToError(fault));
    if (Error error = Reader::open(path).moveInto(reader))
      return error;
    // Each line that was printed would match again, without end.
    if (options.search == Search::Lines && output->feeds(*reader))
      return makeError("it is also the output");
    return Error::success();
  };
  auto read = [&](MutableArrayRef<char> bytes) -> Expected<size_t> {
    if (!reader)
      if (Error error = open())
        return error;
    return reader->read(bytes);
  };
  // Even opening a FIFO may stall, until it has a writer.
  std::function<bool()> awaitInput;
  if (mayStall)
    awaitInput = [&] { return reader && reader->awaitInput(); };
  return searcher.add(read, makeReceiver(path.str(), showsName), awaitInput);
}

Error FileSearch::addPath(StringRef path) {
  bool isStandardInput = path == "-";
  sys::fs::file_status status;
  // Opening the file will say why this fails.
  std::ignore = sys::fs::status(path, status);
  if (isStandardInput || !is_directory(status))
    return addFile(path, /*showsName=*/options.paths.size() > 1,
                   /*mayStall=*/isStandardInput || is_other(status));
  return walkFolder(path, [&](StringRef file, std::error_code fault) {
    return addFile(file, /*showsName=*/true, /*mayStall=*/false, fault);
  });
}

Expected<int> FileSearch::run() {
  for (StringRef path : options.paths)
    if (Error error = addPath(path))
      return error;
  if (Error error = searcher.finish())
    return error;
  if (hasFault)
    return errorStatus;
  return hasMatch ? 0 : 1;
}

/// What is left in `options` once the op's flags are taken out would be
/// ignored.
static Error checkSearchOptions(const Options &options, StringRef mode) {
  std::pair<bool, StringRef> misfits[] = {
      {options.bareInput.empty(), "--input"},
      {!options.outputs.empty(), "--output"},
      {!options.formats.empty(), "--format, but for a pattern,"},
      {!options.sizes.empty(), "--size"},
      {options.grid.has_value(), "--grid"},
      {options.check.has_value(), "--check"},
      {!options.libraries.empty(), "--shared-libs"}};
  for (auto [isGiven, option] : misfits)
    if (isGiven)
      return makeError(option + " cannot go with " + mode);
  return Error::success();
}

Expected<int> tools::searchFiles(engine::Engine &engine, Options &options) {
  StringRef mode = options.search == Search::Count ? "--count" : "--lines";
  Expected<const LibraryOpInfo &> op = engine.findOp(options.op);
  if (!op)
    return op.takeError();
  if (!LineSearcher::supports(*op))
    return makeError(Twine(op->name) +
                     " cannot select lines, so it does not take " + mode);
  bool readsPatternsFromInput =
      is_contained(make_second_range(options.params), "@-");
  if (readsPatternsFromInput &&
      (options.paths.empty() || is_contained(options.paths, "-")))
    return makeError("standard input can be read only once");
  Expected<engine::OpRequest> request = requestOp(*op, options);
  if (!request)
    return request.takeError();
  if (Error error = checkSearchOptions(options, mode))
    return error;
  Expected<LineSearcher> searcher =
      LineSearcher::create(engine, *op, std::move(request->configuration));
  if (!searcher)
    return searcher.takeError();
  return FileSearch(std::move(*searcher), options).run();
}
