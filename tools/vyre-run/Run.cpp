//===- Run.cpp - One run, from the file to the outputs --------------------===//

#include "Run.h"

#include "Backend.h"
#include "LibraryOps.h"
#include "Outputs.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

/// The exit status when an op reports that it failed.
constexpr int opFailedStatus = 3;

namespace {
class Runner {
public:
  explicit Runner(Options given)
      : options(std::move(given)), compiler(options.pipeline),
        backend(options.wantsInterpreter()
                    ? createInterpreterBackend(options, compiler)
                    : createVulkanBackend(options, compiler)) {}

  Error printListing();
  Expected<int> run();

private:
  Error loadOp();
  Error loadFile();
  Expected<const VyreEntry *> chooseEntry() const;
  std::string explain(const Output &status, ArrayRef<Argument> arguments);
  Expected<int> execute(const VyreEntry &entry);

  Options options;
  Compiler compiler;
  std::unique_ptr<Backend> backend;
};
} // namespace

//===----------------------------------------------------------------------===//
// Listings
//===----------------------------------------------------------------------===//

static Error listDevices(raw_ostream &os) {
  runtime::DeviceList devices;
  if (Error error = check(runtime::DeviceList::create()).moveInto(devices))
    return error;
  constexpr const char *kinds[] = {"other", "integrated GPU", "discrete GPU",
                                   "virtual GPU", "CPU"};
  for (size_t i = 0; i < devices.size(); ++i) {
    const VyreDeviceInfo &info = devices[i];
    os << formatv("{0}: {1}{2}\n   {3}; {4}; buffers up to {5} MiB{6}\n", i,
                  info.name, i == devices.getDefault() ? " [default]" : "",
                  kinds[info.kind], info.driver, info.maxBufferBytes >> 20,
                  info.cutsLoops ? "; cuts long loops short" : "");
  }
  return Error::success();
}

Error Runner::printListing() {
  OutputFile listing{"-", ""};
  raw_string_ostream os(listing.contents);
  if (options.listDevices)
    if (Error error = listDevices(os))
      return error;
  if (options.listOps)
    listOps(os, compiler);
  if (options.describeOp) {
    Expected<const LibraryOpInfo *> op = findOp(compiler, options.op);
    if (!op)
      return op.takeError();
    describeOp(os, **op);
  }
  return writeFiles(listing);
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

Error Runner::loadOp() {
  Expected<const LibraryOpInfo *> op = findOp(compiler, options.op);
  if (!op)
    return op.takeError();
  Expected<OpConfiguration> configuration = configureOp(**op, options);
  if (!configuration)
    return configuration.takeError();
  return backend->loadOp(**op, *configuration);
}

Error Runner::loadFile() {
  std::unique_ptr<MemoryBuffer> file;
  if (Error error = readFile(options.path, INT32_MAX, "the limit for a program")
                        .moveInto(file))
    return error;
  if (options.path.ends_with(".vyre") ||
      vyreIsBundle(file->getBufferStart(), file->getBufferSize()))
    return backend->loadBundle(*file);
  return backend->loadSource(*file);
}

Expected<const VyreEntry *> Runner::chooseEntry() const {
  std::vector<const VyreEntry *> entries = backend->getEntries();
  auto getNames = [&] {
    return to_vector(map_range(entries, [](const VyreEntry *entry) {
      return StringRef(entry->name);
    }));
  };
  if (!options.entry.empty()) {
    for (const VyreEntry *entry : entries)
      if (entry->name == options.entry)
        return entry;
    return makeUnknownNameError("entry", options.entry, getNames());
  }
  if (!std::ranges::all_of(entries, &VyreEntry::isKernel))
    std::erase_if(entries, std::mem_fn(&VyreEntry::isKernel));
  if (entries.empty())
    return makeError("the file has no program or kernel");
  if (entries.size() > 1)
    return makeError("give --entry, with one of " + join(getNames(), ", "));
  return entries.front();
}

//===----------------------------------------------------------------------===//
// Running it
//===----------------------------------------------------------------------===//

std::string Runner::explain(const Output &status,
                            ArrayRef<Argument> arguments) {
  Failure failure{status.getWord(0), status.getWord(1), std::nullopt};
  if (int32_t input = status.result->statusInput;
      input >= 0 && arguments[input].contents)
    failure.input =
        arrayRefFromStringRef(arguments[input].contents->getBuffer());
  if (const char *name = status.result->statusOf)
    for (const LibraryOpInfo *op : compiler.getLibraryOps())
      if (op->name == name && op->explain)
        return name + (": " + op->explain(failure));
  return formatv("'{0}' reports code {1}, detail {2}", status.name,
                 failure.code, failure.detail);
}

Expected<int> Runner::execute(const VyreEntry &entry) {
  std::vector<Argument> arguments;
  if (Error error = readArguments(options, entry, backend->getBufferLimit())
                        .moveInto(arguments))
    return error;
  std::vector<std::string> contents;
  if (Error error = backend->run(entry, arguments).moveInto(contents))
    return error;

  std::vector<Output> outputs = nameOutputs(entry, std::move(contents));
  auto failure = std::ranges::find_if(outputs, &Output::isFailure);
  bool hasFailed = failure != outputs.end();
  if (hasFailed) {
    WithColor::error(errs(), "vyre-run")
        << explain(*failure, arguments) << '\n';
    std::erase_if(outputs,
                  [](const Output &output) { return !output.isStatus(); });
  }
  if (Error error = writeOutputs(std::move(outputs), options))
    return error;
  return hasFailed ? opFailedStatus : 0;
}

Expected<int> Runner::run() {
  if (Error error = options.op.empty() ? loadFile() : loadOp())
    return error;
  Expected<const VyreEntry *> entry = chooseEntry();
  if (!entry)
    return entry.takeError();
  return execute(**entry);
}

Expected<int> tools::run(Options options) {
  bool isListing = options.listDevices || options.listOps || options.describeOp;
  Runner runner(std::move(options));
  if (!isListing)
    return runner.run();
  if (Error error = runner.printListing())
    return error;
  return 0;
}
