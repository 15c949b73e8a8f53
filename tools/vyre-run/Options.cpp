//===- Options.cpp - The command line -------------------------------------===//

#include "Options.h"

#include "Literals.h"
#include "Npy.h"
#include "support/Errors.h"
#include "support/Tool.h"
#include "vyre/Dialect/TargetSpec.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

namespace {
struct Flags {
  cl::OptionCategory category{"vyre-run options"};
  cl::cat ours{category};

  cl::list<std::string> paths{cl::Positional, cl::desc("[FILE]..."), ours};
  cl::opt<std::string> entry{
      "entry", cl::value_desc("NAME"),
      cl::desc("The program, kernel or host function to run"), ours};
  cl::opt<std::string> op{
      "op", cl::value_desc("OP"),
      cl::desc("Run one library op; add --help to describe it"), ours};
  cl::list<std::string> inputs{
      "input", cl::value_desc("NAME=@PATH|NAME=1,2,3"),
      cl::desc("A buffer: a .npy, text or raw file, or a literal"), ours};
  cl::list<std::string> formats{
      "format", cl::value_desc("[NAME=]text|npy|raw|hex"),
      cl::desc("How to read the input files, or one file or pattern"), ours};
  cl::list<std::string> outputs{
      "output", cl::value_desc("NAME=@PATH"),
      cl::desc("Write an output to a raw or .npy file"), ours};
  cl::list<std::string> params{
      "param", cl::value_desc("NAME=VALUE"),
      cl::desc("A scalar, an op's flag or a shader's override"), ours};
  cl::list<std::string> sizes{"size", cl::value_desc("NAME=N"),
                              cl::desc("Start a writable buffer as N zeros"),
                              ours};
  cl::opt<std::string> grid{"grid", cl::value_desc("X[,Y,Z]"),
                            cl::desc("A bare kernel's workgroups"), ours};
  cl::opt<std::string> device{"device",
                              cl::value_desc("INDEX|PART-OF-NAME|interpreter"),
                              cl::desc("The device to run on"), ours};
  cl::opt<std::string> target{"target", cl::value_desc("SPEC"),
                              cl::desc("Compile for this, not for the device"),
                              ours};
  cl::opt<bool> unoptimized{"O0", cl::desc("Do not optimise"), ours};
  cl::opt<bool> exactFloats{
      "exact-floats",
      cl::desc("Give a WGSL shader vyre's float results, not the driver's"),
      ours};
  cl::opt<double> timeout{"timeout", cl::value_desc("SECONDS"),
                          cl::desc("Give up on the whole run after this long"),
                          ours};
  cl::opt<bool> profile{
      "profile", cl::desc("Time each dispatch, and say what was not optimised"),
      ours};
  cl::opt<uint64_t> pieceSize{
      "piece-size", cl::value_desc("BYTES"),
      cl::desc("Stream an op's input in pieces of this (default 64 MiB)"),
      cl::init(engine::EngineOptions().pieceSize), ours};
  cl::list<std::string> libraries{
      "shared-libs", cl::value_desc("PATH,..."), cl::CommaSeparated,
      cl::desc("Libraries that host code calls"), ours};
  cl::opt<bool> listDevices{"list-devices", cl::desc("List the devices"), ours};
  cl::opt<bool> listOps{"list-ops", cl::desc("List the library ops"), ours};

  cl::OptionCategory checkCategory{"With a hash, as for sha256sum"};
  cl::cat checks{checkCategory};

  cl::opt<bool> check{"check", cl::desc("Check the digests that FILEs list"),
                      checks};
  cl::alias shortCheck{"c", cl::aliasopt(check),
                       cl::desc("The same as --check")};
  cl::opt<bool> ignoreMissing{
      "ignore-missing", cl::desc("Pass over listed files that do not exist"),
      checks};
  cl::opt<bool> quiet{"quiet", cl::desc("Do not print the files that match"),
                      checks};
  cl::opt<bool> status{
      "status", cl::desc("Let only the exit status show the result"), checks};
  cl::opt<bool> strict{
      "strict", cl::desc("Fail on an improperly formatted line"), checks};
  cl::opt<bool> warn{"warn", cl::desc("Name each improperly formatted line"),
                     checks};

  cl::OptionCategory searchCategory{"With a search, as for grep"};
  cl::cat searches{searchCategory};

  cl::opt<bool> lines{"lines",
                      cl::desc("Print the matching lines of FILEs and folders"),
                      searches};
  cl::opt<bool> count{
      "count", cl::desc("Print how many lines of each file match"), searches};

  cl::OptionCategory interpreterCategory{"With --device interpreter"};
  cl::cat its{interpreterCategory};

  cl::opt<uint32_t> subgroupSize{
      "subgroup-size", cl::value_desc("N"),
      cl::desc("The lanes in a subgroup (default 32)"), its};
  cl::opt<uint64_t> seed{"seed", cl::value_desc("N"),
                         cl::desc("Pick another schedule"), its};
  cl::opt<uint64_t> maxSteps{
      "max-steps", cl::value_desc("N"),
      cl::desc("The steps that a workgroup may take (default 100000000)"),
      cl::init(interpreter::Options().maxSteps), its};
  cl::opt<bool> reportOutOfBounds{
      "report-out-of-bounds",
      cl::desc("Warn of each op that goes out of bounds"), its};
};
} // namespace

constexpr char overview[] =
    R"(runs a program, a kernel, a library op or host code

  vyre-run FILE.mlir
  vyre-run FILE.mlir --input in=1,2,3
  vyre-run FILE.wgsl --grid 4 --input in=@in.npy --size out=1024
  vyre-run FILE.vyre --input in=@in.npy --output out=@out.npy
  vyre-run --op decode.base64url in.txt > out.bin
  vyre-run --op hash.sha256 FILE...
  vyre-run --op match.regex --param patterns=REGEX --lines FILE...
)";

static Error parseAssignments(const cl::list<std::string> &option,
                              Assignments &assignments) {
  for (StringRef text : option) {
    auto [name, value] = text.split('=');
    if (name.empty() || !text.contains('='))
      return makeError("--" + option.ArgStr + " takes " + option.ValueStr +
                       ", not '" + text + "'");
    if (!assignments.emplace(name, value).second)
      return makeError("--" + option.ArgStr + " gives '" + name + "' twice");
  }
  return Error::success();
}

static Error parseFormat(StringRef text, Options &options) {
  size_t start = text.find('=') + 1;
  auto format = StringSwitch<std::optional<Format>>(text.substr(start))
                    .Case("raw", Format::Raw)
                    .Case("npy", Format::Npy)
                    .Case("text", Format::Text)
                    .Case("hex", Format::Hex)
                    .Default(std::nullopt);
  if (!format)
    return makeUnknownNameError("--format", text.substr(start),
                                {"text", "npy", "raw", "hex"});
  if (format == Format::Hex && start <= 1)
    return makeError("--format hex needs a pattern's name, as in patterns=hex");
  if (!options.formats.emplace(text.take_front(start).rtrim('='), *format)
           .second)
    return makeError("--format is given twice for the same files");
  return Error::success();
}

size_t Options::countInputFiles() const {
  return count_if(make_second_range(inputs),
                  [](StringRef value) { return value.starts_with('@'); });
}

std::optional<Format> Options::getFormat(StringRef name) const {
  if (auto own = formats.find(name); own != formats.end())
    return own->second;
  // Among several files, it is the others whose format is in doubt.
  auto input = inputs.find(name);
  auto shared = formats.find("");
  if (shared == formats.end() ||
      (input != inputs.end() && isNpyPath(input->second) &&
       countInputFiles() > 1))
    return std::nullopt;
  return shared->second;
}

static Error parseGrid(StringRef text, engine::Grid &grid) {
  SmallVector<StringRef> extents;
  text.split(extents, ',');
  if (extents.size() > grid.size())
    return makeError("--grid takes at most three extents");
  grid.fill(1);
  for (auto [extent, count] : zip_first(extents, grid))
    if (Error error = parseCount(extent).moveInto(count))
      return addContext("--grid", std::move(error));
  return Error::success();
}

static Error parseValues(const Flags &flags, Options &options) {
  using Pair = std::pair<const cl::list<std::string> &, Assignments &>;
  for (auto [option, assignments] :
       {Pair(flags.inputs, options.inputs),
        Pair(flags.outputs, options.outputs),
        Pair(flags.params, options.params), Pair(flags.sizes, options.sizes)})
    if (Error error = parseAssignments(option, assignments))
      return error;
  for (StringRef format : flags.formats)
    if (Error error = parseFormat(format, options))
      return error;
  for (const auto &[name, value] : options.outputs)
    if (!value.starts_with('@') || value.size() == 1)
      return makeError("--output takes NAME=@PATH, not '" + name + "=" + value +
                       "'");
  if (flags.timeout.getNumOccurrences() && !(flags.timeout > 0))
    return makeError("--timeout must be a positive number of seconds");
  if (flags.grid.getNumOccurrences())
    return parseGrid(flags.grid, options.grid.emplace());
  return Error::success();
}

static Error parseInterpreterOptions(const Flags &flags, Options &options) {
  const cl::Option *own[] = {&flags.subgroupSize, &flags.seed, &flags.maxSteps,
                             &flags.reportOutOfBounds};
  for (const cl::Option *option : own)
    if (option->getNumOccurrences() && !options.engine.interprets)
      return makeError("--" + option->ArgStr + " needs --device interpreter");
  if (flags.subgroupSize.getNumOccurrences()) {
    options.engine.subgroupSize = flags.subgroupSize;
    // The engine reports a target that does not parse.
    std::optional<Target> target =
        expectedToOptional(parseTarget(flags.target));
    if (target && target->subgroupSize &&
        target->subgroupSize != flags.subgroupSize)
      return makeError("--subgroup-size and --target give different sizes");
  }
  options.engine.interpreter.seed = flags.seed;
  options.engine.interpreter.maxSteps = flags.maxSteps;
  options.engine.interpreter.reportOutOfBounds = flags.reportOutOfBounds;
  return Error::success();
}

static Error parseCheckOptions(const Flags &flags, Options &options) {
  for (const cl::opt<bool> *option :
       {&flags.ignoreMissing, &flags.quiet, &flags.status, &flags.strict,
        &flags.warn})
    if (*option && !flags.check)
      return makeError("--" + option->ArgStr + " needs --check");
  if (!flags.check)
    return Error::success();
  if (options.op.empty())
    return makeError("--check needs a hash, as in --op hash.sha256");
  options.check = {flags.ignoreMissing, flags.quiet, flags.status, flags.strict,
                   flags.warn};
  return Error::success();
}

static Error assignPaths(std::vector<std::string> paths, Options &options) {
  if (!options.op.empty())
    options.paths = std::move(paths);
  else if (paths.size() > 1)
    return makeError("give one file to run, not both '" + paths[0] + "' and '" +
                     paths[1] + "'");
  else if (!paths.empty())
    options.path = paths.front();
  return Error::success();
}

Expected<Options> tools::parseOptions(int argc, char **argv) {
  static Flags flags;
  Options options;

  // Even after `--`, LLVM would take the name `@FILE` for a file of options.
  char **end = argv + argc, **dashes = std::find(argv, end, StringRef("--"));
  SmallVector<const char *> arguments(argv, dashes);
  // LLVM's --help prints and exits at once, so take it away if it is the op's.
  auto isOption = [](StringRef argument, StringRef name) {
    return argument.starts_with('-') &&
           argument.ltrim('-').split('=').first == name;
  };
  if (any_of(arguments,
             [&](StringRef argument) { return isOption(argument, "op"); })) {
    erase_if(arguments, [&](StringRef argument) {
      return isOption(argument, "help") || isOption(argument, "h");
    });
    options.describeOp = arguments.size() != static_cast<size_t>(dashes - argv);
  }
  cl::HideUnrelatedOptions({&flags.category, &flags.checkCategory,
                            &flags.searchCategory, &flags.interpreterCategory});
  bool isValid = cl::ParseCommandLineOptions(arguments.size(), arguments.data(),
                                             overview, &errs());
  // For grep, 1 means that nothing matched, so even a bad option must not give
  // it.
  if (flags.lines || flags.count) {
    errorStatus = 2;
    options.search = flags.count ? Search::Count : Search::Lines;
  }
  if (!isValid)
    std::exit(errorStatus);

  options.entry = flags.entry;
  options.op = flags.op;
  options.engine.device = flags.device;
  options.engine.interprets = flags.device == "interpreter";
  options.engine.target = flags.target;
  options.libraries = flags.libraries;
  options.engine.pipeline.optimize = !flags.unoptimized;
  options.engine.pipeline.printsRemarks = flags.profile;
  options.engine.timeoutSeconds = flags.timeout;
  options.engine.pieceSize = flags.pieceSize;
  options.exactFloats = flags.exactFloats;
  options.profile = flags.profile;
  options.listDevices = flags.listDevices;
  options.listOps = flags.listOps;
  if (options.search && options.op.empty())
    return makeError(Twine(flags.count ? "--count" : "--lines") +
                     " needs a search, as in --op match.regex");
  std::vector<std::string> paths = flags.paths;
  paths.insert(paths.end(), dashes + (dashes != end), end);
  if (Error error = assignPaths(std::move(paths), options))
    return error;
  if (Error error = parseCheckOptions(flags, options))
    return error;
  if (Error error = parseValues(flags, options))
    return error;
  if (Error error = parseInterpreterOptions(flags, options))
    return error;

  if (!options.op.empty() && !options.entry.empty())
    return makeError(
        "--entry names a part of a file, so it cannot go with --op");
  if (!options.op.empty() && options.exactFloats)
    return makeError("--exact-floats is for a WGSL shader");
  if (options.op.empty() && options.path.empty() && !options.listDevices &&
      !options.listOps)
    return makeError("give a file to run, or --op; see --help");
  return options;
}
