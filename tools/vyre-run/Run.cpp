//===- Run.cpp - One run, from the file to the outputs --------------------===//

#include "Run.h"

#include "Arguments.h"
#include "CheckFiles.h"
#include "HashFiles.h"
#include "HostCode.h"
#include "LibraryOps.h"
#include "Outputs.h"
#include "Pipe.h"
#include "SearchFiles.h"
#include "support/Bytecode.h"
#include "support/Deadline.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Profile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;
using engine::Engine, engine::Executable, engine::Outcome, engine::Program;

/// The exit status when an op reports that it failed.
constexpr int opFailedStatus = 3;

namespace {
class Runner {
public:
  explicit Runner(Options given)
      : options(std::move(given)), engine(options.engine) {}

  Error printListing();
  Expected<int> run();

private:
  Error openDevice();
  Expected<Program> loadOp();
  Expected<Executable> loadFile();
  Expected<Program> loadEntry();
  Expected<int> execute(const Program &program);
  Expected<int> executeOnFiles(const Program &hash);

  Options options;
  Engine engine;
  /// It exists once the device is open.
  std::optional<ArgumentReader> reader;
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
    listOps(os, engine.getOps());
  if (options.describeOp) {
    Expected<const LibraryOpInfo &> op = engine.findOp(options.op);
    if (!op)
      return op.takeError();
    describeOp(os, *op);
  }
  return writeFiles(listing);
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

Error Runner::openDevice() {
  Expected<const engine::DeviceInfo &> device = engine.open();
  if (device)
    reader.emplace(options, device->limit);
  return device.takeError();
}

Expected<Program> Runner::loadOp() {
  Expected<const LibraryOpInfo &> op = engine.findOp(options.op);
  if (!op)
    return op.takeError();
  engine::OpRequest request;
  if (Error error = requestOp(*op, options).moveInto(request))
    return error;
  if (options.hashesFiles())
    if (Error error = checkHashOptions(*op, options))
      return error;
  if (Error error = openDevice())
    return error;
  if (Error error = reader->peekTypes(*op, request))
    return error;
  return engine.loadOp(*op, std::move(request));
}

Expected<Executable> Runner::loadFile() {
  std::unique_ptr<MemoryBuffer> file;
  if (Error error = readFile(options.path, INT32_MAX, "the limit for a program")
                        .moveInto(file))
    return error;
  bool isBundle = options.path.ends_with(".vyre") ||
                  vyreIsBundle(file->getBufferStart(), file->getBufferSize());
  bool isShader = !isBundle && Compiler::isShader(*file);
  if (options.exactFloats && !isShader)
    return makeError("--exact-floats is for a WGSL shader");
  if (!isBundle) {
    if (Error error = screenBytecode(*file))
      return error;
    if (Error error = handOverHostCode(*file, options, engine.getCompiler()))
      return error;
  }
  if (Error error = openDevice())
    return error;
  if (isShader) {
    // A shader has no scalar parameters, so every --param is an override.
    Assignments given = std::exchange(options.params, {});
    return engine.loadSource(
        *file,
        {options.entry, {given.begin(), given.end()}, options.exactFloats});
  }
  if (!isBundle)
    return engine.loadSource(*file);
  if (const engine::EngineOptions &given = options.engine;
      !given.interprets && (!given.target.empty() || !given.pipeline.optimize))
    return makeError(Twine("a bundle is already compiled, so it takes no ") +
                     (given.target.empty() ? "-O0" : "--target"));
  return engine.loadBundle(*file);
}

Expected<Program> Runner::loadEntry() {
  Expected<Executable> executable = loadFile();
  if (!executable)
    return executable.takeError();
  if (std::vector<StringRef> names = executable->getMainEntries();
      options.entry.empty() && names.size() > 1)
    return makeError("give --entry, with one of " + join(names, ", "));
  return executable->getProgram(options.entry);
}

//===----------------------------------------------------------------------===//
// Running it
//===----------------------------------------------------------------------===//

static Error adviseOnTimeOut(const engine::RuntimeError &error) {
  return makeError(error.getMessage() + (error.code == VYRE_TIMED_OUT
                                             ? "; --timeout sets the limit"
                                             : ""));
}

Expected<int> Runner::execute(const Program &program) {
  bool isPiped = canPipe(program, options);
  Expected<engine::Call> call = reader->readAll(program, isPiped);
  if (!call)
    return call.takeError();
  std::shared_ptr<Writer> writer;
  Expected<Outcome> outcome =
      isPiped ? runPiped(program, std::move(*call), options, writer)
              : program.run(*call);
  if (!outcome)
    return handleErrors(outcome.takeError(), adviseOnTimeOut);
  std::optional<engine::OpFailure> failure = outcome->failure;
  if (failure) {
    WithColor::error(errs(), "vyre-run") << failure->message << '\n';
    if (!failure->advice.empty())
      WithColor::note(errs(), "vyre-run") << failure->advice << '\n';
  }
  if (Error error = writeOutputs(std::move(*outcome), program.getOp(), options,
                                 std::move(writer)))
    return error;
  return failure ? opFailedStatus : 0;
}

Expected<int> Runner::executeOnFiles(const Program &hash) {
  Expected<engine::Call> call = reader->readAll(hash, /*isPiped=*/true);
  if (!call)
    return call.takeError();
  Expected<engine::Hasher> hasher =
      engine::Hasher::create(hash, std::move(call->arguments));
  if (!hasher)
    return hasher.takeError();
  const LibraryOpInfo &op = *hash.getOp();
  Expected<bool> hasPassed =
      options.check ? checkFiles(*hasher, op, options.paths, *options.check)
                    : hashFiles(*hasher, op, options.paths);
  if (!hasPassed)
    return handleErrors(hasPassed.takeError(), adviseOnTimeOut);
  cancelDeadline();
  return *hasPassed ? 0 : 1;
}

Expected<int> Runner::run() {
  if (options.search) {
    Expected<int> status = searchFiles(engine, options);
    cancelDeadline();
    if (!status)
      return handleErrors(status.takeError(), adviseOnTimeOut);
    return status;
  }
  Expected<Program> program = options.op.empty() ? loadEntry() : loadOp();
  if (!program)
    return program.takeError();
  return options.hashesFiles() ? executeOnFiles(*program) : execute(*program);
}

static void printProfiles(engine::EngineOptions &options) {
  options.profileDevice = [](const VyreRunStatistics &statistics) {
    printProfile(errs(), statistics);
  };
  options.profileInterpreter = printInterpreterProfile;
}

Expected<int> tools::run(Options options) {
  bool isListing = options.listDevices || options.listOps || options.describeOp;
  // The interpreter can say where it was, if it gets the chance.
  constexpr double interpreterGrace = 0.5;
  if (double seconds = options.engine.timeoutSeconds)
    setDeadline(seconds, options.engine.interprets ? interpreterGrace : 0);
  if (options.profile)
    printProfiles(options.engine);
  Runner runner(std::move(options));
  if (!isListing)
    return runner.run();
  if (Error error = runner.printListing())
    return error;
  return 0;
}
