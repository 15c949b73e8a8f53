//===- Run.cpp - One run, from the file to the outputs --------------------===//

#include "Run.h"

#include "Backend.h"
#include "HostCode.h"
#include "LibraryOps.h"
#include "Outputs.h"
#include "Streaming.h"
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
  std::string explain(const Output &status, const Outcome &outcome);
  Expected<Outcome> runOnce(const VyreEntry &entry,
                            std::vector<Argument> arguments);
  Expected<Outcome> runGrowing(const VyreEntry &entry,
                               std::vector<Argument> arguments);
  Expected<Outcome> runOrStream(const VyreEntry &entry);
  Expected<int> execute(const VyreEntry &entry);

  Options options;
  Compiler compiler;
  std::unique_ptr<Backend> backend;
  /// Null unless there is an --op.
  const LibraryOpInfo *op = nullptr;
  OpConfiguration configuration;
  /// The op needs a capacity, and none was given.
  bool growsCapacity = false;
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
  if (Error error = findOp(compiler, options.op).moveInto(op))
    return error;
  auto capacity = std::ranges::find(op->ports, "capacity", &Port::name);
  growsCapacity = capacity != op->ports.end() && !capacity->isOptional &&
                  options.params.emplace("capacity", "0").second;
  if (Error error = configureOp(*op, options).moveInto(configuration))
    return error;
  return backend->loadOp(*op, configuration);
}

Error Runner::loadFile() {
  std::unique_ptr<MemoryBuffer> file;
  if (Error error = readFile(options.path, INT32_MAX, "the limit for a program")
                        .moveInto(file))
    return error;
  if (options.path.ends_with(".vyre") ||
      vyreIsBundle(file->getBufferStart(), file->getBufferSize()))
    return backend->loadBundle(*file);
  if (Error error = handOverHostCode(*file, options, compiler))
    return error;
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

std::string Runner::explain(const Output &status, const Outcome &outcome) {
  ArrayRef<Argument> arguments = outcome.arguments;
  Failure failure{status.getWord(0), status.getWord(1), std::nullopt,
                  outcome.base};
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

static size_t findParameter(const VyreEntry &entry, StringRef name) {
  std::span parameters = runtime::getParameters(entry);
  return find_if(parameters,
                 [&](const VyreParameter *parameter) {
                   return parameter->name == name;
                 }) -
         parameters.begin();
}

/// One, or as many as the `offsets` bound.
static uint64_t countMessages(const VyreEntry &entry,
                              ArrayRef<Argument> arguments) {
  size_t offsets = findParameter(entry, "offsets");
  return offsets < arguments.size()
             ? std::max<uint64_t>(arguments[offsets].size / sizeof(uint32_t),
                                  1) -
                   1
             : 1;
}

Expected<Outcome> Runner::runOnce(const VyreEntry &entry,
                                  std::vector<Argument> arguments) {
  std::vector<std::string> contents;
  if (Error error = backend->run(entry, arguments).moveInto(contents))
    return error;
  return Outcome{nameOutputs(entry, std::move(contents)), std::move(arguments)};
}

/// Runs again with more room for as long as the output is full.
Expected<Outcome> Runner::runGrowing(const VyreEntry &entry,
                                     std::vector<Argument> arguments) {
  constexpr uint64_t least = 64 << 10, most = 1 << 30, growth = 4,
                     outputFull = 5;
  // Bytes are expanded, each message into a capacity of its own. Anything else
  // is picked out of the input.
  uint64_t elementSize = runtime::getResults(entry).front()->type->size;
  uint64_t count = std::max<uint64_t>(
      elementSize == 1 ? countMessages(entry, arguments) : 1, 1);
  // An op may round each capacity up to whole 128-bit accesses.
  uint64_t limit =
      alignDown(std::min(most, backend->getBufferLimit().bytes) / count, 16) /
      elementSize;
  uint64_t size = arguments.front().size,
           guess = elementSize == 1 ? 2 * growth * size : size / 16;
  uint64_t &capacity = arguments[findParameter(entry, "capacity")].bits;
  for (capacity = std::max(least, guess) / count + 1;; capacity *= growth) {
    capacity = std::min(capacity, limit);
    Expected<Outcome> outcome = runOnce(entry, arguments);
    if (!outcome || outcome->outputs.back().getWord(0) != outputFull)
      return outcome;
    if (capacity == limit) {
      outcome->advice = formatv(
          "a capacity of {0} is the most that was tried; split the {1}", limit,
          count > 1 ? "batch, since each message gets that much" : "input");
      return outcome;
    }
  }
}

Expected<Outcome> Runner::runOrStream(const VyreEntry &entry) {
  bool isStreamed =
      op && canStream(*op, options) && !configuration.flags.lookup("partial");
  BufferLimit limit = backend->getBufferLimit();
  std::vector<Argument> arguments;
  if (Error error =
          readArguments(options, entry, limit, isStreamed).moveInto(arguments))
    return error;
  std::optional<Outcome> streamed;
  if (isStreamed)
    if (Error error = Stream{*op, configuration, options, compiler, limit}
                          .run(arguments)
                          .moveInto(streamed))
      return error;
  if (streamed)
    return std::move(*streamed);
  return growsCapacity ? runGrowing(entry, std::move(arguments))
                       : runOnce(entry, std::move(arguments));
}

Expected<int> Runner::execute(const VyreEntry &entry) {
  Outcome outcome;
  if (Error error = runOrStream(entry).moveInto(outcome))
    return error;
  std::vector<Output> &outputs = outcome.outputs;
  // A hash has no status. It fails with no digest, or a state of one element.
  if (op && options.inputs.contains("resume") && outputs.front().isDigest() &&
      outputs.front().bytes.size() / outputs.front().type->size ==
          size_t(configuration.flags.lookup("partial")))
    return makeError("'resume' comes from another op or another seed");
  auto failure = std::ranges::find_if(outputs, &Output::isFailure);
  bool hasFailed = failure != outputs.end();
  if (hasFailed) {
    WithColor::error(errs(), "vyre-run") << explain(*failure, outcome) << '\n';
    if (!outcome.advice.empty())
      WithColor::note(errs(), "vyre-run") << outcome.advice << '\n';
    if (outcome.base)
      failure->setDetail(outcome.base + failure->getWord(1));
    std::erase_if(outputs, [&](const Output &output) {
      assert((!op || output.isStatus() || output.bytes.empty()) &&
             "a library op that fails gives nothing but its status");
      return !output.isStatus();
    });
  }
  if (Error error = writeOutputs(std::move(outputs), options,
                                 countMessages(entry, outcome.arguments)))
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
