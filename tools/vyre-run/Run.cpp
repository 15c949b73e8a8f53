//===- Run.cpp - One run, from the file to the outputs --------------------===//

#include "Run.h"

#include "LibraryOps.h"
#include "Outputs.h"
#include "support/DeviceTarget.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Profile.h"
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
  explicit Runner(Options options) : options(std::move(options)) {}

  Error printListing();
  Expected<int> run();

private:
  Error openDevice();
  Error loadOp();
  Error loadFile();
  Error loadCompiled(Expected<BundleBytes> bytes);
  Expected<const VyreEntry *> chooseEntry() const;
  std::string explain(const Output &status, ArrayRef<Argument> arguments);
  Expected<int> execute(runtime::Call &call);

  Options options;
  Compiler compiler;
  runtime::Device device;
  Target target;
  runtime::Bundle bundle;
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
// Getting a bundle
//===----------------------------------------------------------------------===//

Error Runner::openDevice() {
  if (Error error =
          check(runtime::Device::open(options.device)).moveInto(device))
    return error;
  return getTarget(device.getInfo(), options.target).moveInto(target);
}

Error Runner::loadCompiled(Expected<BundleBytes> bytes) {
  if (!bytes)
    return bytes.takeError();
  return check(runtime::Bundle::load(*bytes)).moveInto(bundle);
}

Error Runner::loadOp() {
  Expected<const LibraryOpInfo *> op = findOp(compiler, options.op);
  if (!op)
    return op.takeError();
  Expected<OpConfiguration> configuration = configureOp(**op, options);
  if (!configuration)
    return configuration.takeError();
  if (Error error = openDevice())
    return error;
  return loadCompiled(compiler.compile(**op, *configuration, target));
}

Error Runner::loadFile() {
  std::unique_ptr<MemoryBuffer> file;
  if (Error error = readFile(options.path, INT32_MAX, "the limit for a program")
                        .moveInto(file))
    return error;
  ArrayRef<uint8_t> bytes = arrayRefFromStringRef(file->getBuffer());
  if (options.path.ends_with(".vyre") ||
      vyreIsBundle(bytes.data(), bytes.size())) {
    if (!options.target.empty())
      return makeError("a bundle is already compiled, so it takes no --target");
    if (Error error = check(runtime::Bundle::load(bytes)).moveInto(bundle))
      return addContext(file->getBufferIdentifier(), std::move(error));
    return openDevice();
  }
  if (Error error = openDevice())
    return error;
  // MLIR's lexer needs a null at the end, which a mapped file lacks.
  file = MemoryBuffer::getMemBufferCopy(file->getBuffer(),
                                        file->getBufferIdentifier());
  return loadCompiled(compiler.compile(*file, target));
}

Expected<const VyreEntry *> Runner::chooseEntry() const {
  std::vector<const VyreEntry *> entries = bundle.getEntries();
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

Expected<int> Runner::execute(runtime::Call &call) {
  std::vector<Argument> arguments;
  if (Error error = bindArguments(options, device, call).moveInto(arguments))
    return error;
  runtime::RunOptions settings;
  settings.timeoutSeconds = options.timeoutSeconds;
  settings.profile = options.profile;
  if (runtime::Status status = call.run(settings); !status.ok())
    return makeError(status.getMessage() + (status.getCode() == VYRE_TIMED_OUT
                                                ? "; --timeout sets the limit"
                                                : ""));
  if (options.profile)
    printProfile(errs(), *call.getStatistics());

  std::vector<Output> outputs;
  if (Error error = fetchOutputs(call, arguments).moveInto(outputs))
    return error;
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
  Expected<runtime::Call> call =
      check(runtime::Call::create(device, bundle, (*entry)->name));
  if (!call)
    return call.takeError();
  return execute(*call);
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
