//===- vyre-bench.cpp - Times the library against a copy ------------------===//

#include "Repeatability.h"
#include "Report.h"
#include "Timing.h"
#include "support/Errors.h"
#include "support/Profile.h"
#include "support/Tool.h"
#include "vyre/Dialect/TargetSpec.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <malloc.h>
#include <unistd.h>

#include <future>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;
using namespace vyre::tools;

namespace {
struct Options {
  cl::OptionCategory category{"vyre-bench options"};
  cl::cat ours{category};

  cl::list<std::string> cases{cl::Positional, cl::desc("[CASE...]"), ours};
  cl::opt<bool> json{"json", cl::desc("Print JSON instead of a table"), ours};
  cl::opt<std::string> device{"device", cl::value_desc("INDEX|PART-OF-NAME"),
                              cl::desc("The device to run on"), ours};
  cl::opt<std::string> target{"target", cl::value_desc("SPEC"),
                              cl::desc("Compile for this, not for the device"),
                              ours};
  cl::opt<uint64_t> size{"size", cl::value_desc("BYTES"),
                         cl::desc("The size of each input (default 1 GiB)"),
                         ours};
  cl::opt<bool> profile{"profile", cl::desc("Print the time of each dispatch"),
                        ours};
  cl::opt<std::string> text{"text", cl::value_desc("PATH"),
                            cl::desc("A file or a folder of UTF-8 text"),
                            cl::init("/usr/share/common-licenses"), ours};
  cl::opt<bool> unoptimized{"O0", cl::desc("Do not optimise"), ours};
  cl::opt<bool> once{
      "once", cl::desc("Time a single run of each case, with no warm-up"),
      ours};
  cl::opt<unsigned> recheck{
      "recheck", cl::value_desc("N"),
      cl::desc("Run each case N more times, and check every result"), ours};
};

/// What the host can do for a case while the device runs another.
struct Prepared {
  Workload work;
  std::optional<RivalTime> onHost;
  Resident resident;
  Outputs outputs;
};
} // namespace

/// The cases that have no workload.
constexpr StringLiteral launchCase = "launch", transferCase = "transfer",
                        shellCase = "shell", textShellCase = "shell_text";
constexpr StringLiteral otherCases[] = {launchCase, transferCase, shellCase,
                                        textShellCase};

static std::vector<Case> getAllCases() {
  std::vector<Case> cases = {getCopyCase()};
  append_range(cases, getCodecCases());
  append_range(cases, getArrayCases());
  append_range(cases, getSortCases());
  append_range(cases, getKeyedCases());
  append_range(cases, getBufferCases());
  append_range(cases, getHashCases());
  append_range(cases, getDecompressCases());
  append_range(cases, getGraphCases());
  cases.push_back(getUnionFindCase());
  append_range(cases, getTreeCases());
  append_range(cases, getTextCases());
  append_range(cases, getOptimizerCases());
  append_range(cases, getTensorCases());
  for (StringRef name : {"scan", "reduce", "sort", "sort_pairs"})
    for (unsigned power : {12, 16, 20, 24}) {
      Case smaller = *std::ranges::find(cases, name, &Case::name);
      smaller.name += "/" + std::to_string(power);
      smaller.maxSize = sizeof(uint32_t) << power;
      cases.push_back(std::move(smaller));
    }
  return cases;
}

static Expected<std::vector<Case>> selectCases(ArrayRef<std::string> names) {
  std::vector<Case> cases = getAllCases();
  auto known = to_vector(map_range(
      cases, [](const Case &subject) { return StringRef(subject.name); }));
  append_range(known, otherCases);
  for (StringRef name : names)
    if (!is_contained(known, name))
      return makeUnknownNameError("case", name, known);
  erase_if(cases, [&](const Case &subject) {
    return !names.empty() && !is_contained(names, subject.name);
  });
  return cases;
}

static Expected<uint64_t> chooseSize(const Options &options,
                                     const VyreDeviceInfo &device) {
  constexpr uint64_t minSize = 16, fullSize = 1 << 30, sizeForCpus = 32 << 20;
  if (options.size.getNumOccurrences()) {
    if (options.size < minSize || options.size > device.maxBufferBytes)
      return makeError("--size must be from " + Twine(minSize) + " to " +
                       Twine(device.maxBufferBytes) + " on " + device.name);
    return options.size;
  }
  // The copy stays on the device beside each case's inputs, outputs and
  // scratch.
  uint64_t size = bit_floor(
      std::min({device.kind == VYRE_DEVICE_CPU ? sizeForCpus : fullSize,
                device.maxBufferBytes, device.memoryBytes / 6}));
  if (size < fullSize)
    WithColor::note(errs(), "vyre-bench")
        << "the inputs are " << (size >> 20) << " MiB, not 1 GiB, to suit "
        << device.name << '\n';
  return size;
}

static Expected<Prepared> prepareCase(const Case &subject, Setting setting) {
  setting.size = std::min(setting.size, subject.maxSize);
  Prepared prepared;
  if (Error error = subject.prepare(setting).moveInto(prepared.work))
    return error;
  if (Error error = measureHostRival(prepared.work).moveInto(prepared.onHost))
    return error;
  if (Error error = Resident::compile(setting.device, prepared.work)
                        .moveInto(prepared.resident))
    return error;
  prepared.outputs = Outputs::makeRoom(prepared.work);
  return prepared;
}

/// With no `copy`, the case is its own warm-up, and is left there.
static Expected<Measurement> runCase(const Case &subject,
                                     const Setting &setting, Prepared &prepared,
                                     std::optional<Resident> &copy,
                                     const Options &options) {
  std::optional<Resident> own;
  std::optional<Resident> &resident = copy ? own : copy;
  resident = std::move(prepared.resident);
  if (Error error = resident->bind(setting.device, prepared.work))
    return error;
  Expected<Measurement> result =
      measure(subject, prepared.work, *resident, *copy, prepared.outputs);
  if (!result)
    return result;
  result->host = prepared.onHost;
  if (options.recheck)
    if (Error error =
            checkRepeatability(setting, prepared.work, prepared.outputs,
                               *resident, options.recheck))
      return error;
  if (!options.profile)
    return result;
  if (Error error = warmUp([&] { return copy->run().takeError(); }))
    return error;
  if (Error error = resident->run(/*profile=*/true).takeError())
    return error;
  errs() << subject.name << ":\n";
  printProfile(errs(), resident->getStatistics());
  return result;
}

static Expected<Measurement> checkCase(Prepared prepared,
                                       Expected<Measurement> result) {
  if (!result)
    return result;
  if (Error error = prepared.outputs.check(prepared.work))
    return error;
  return result;
}

/// Half of the cores prepare cases, so that the timings have the others.
static size_t countCasesAhead(const Setting &setting) {
  constexpr uint64_t buffersPerCase = 8;
  uint64_t memory = uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min<uint64_t>(std::thread::hardware_concurrency() / 2,
                            memory / (buffersPerCase * setting.size));
}

/// A case that fails does not stop the others.
static Error runCases(std::vector<Case> cases, const Setting &setting,
                      const Options &options, Report &report) {
  // The copy is the yardstick and the warm-up, whether or not it is reported.
  bool reportsCopy = cases.front().name == "copy";
  if (!reportsCopy)
    cases.insert(cases.begin(), getCopyCase());
  // A device that is a CPU would share its cores with them.
  size_t numAhead = setting.device.getInfo().kind == VYRE_DEVICE_CPU
                        ? 0
                        : countCasesAhead(setting);
  std::vector<std::future<Expected<Prepared>>> preparations;
  // Each case's outputs are checked while the next one runs.
  std::vector<std::future<Expected<Measurement>>> checks;
  std::optional<Resident> copy;
  for (auto [position, subject] : enumerate(cases)) {
    while (preparations.size() <
           std::min(position + numAhead + 1, cases.size()))
      preparations.push_back(std::async(std::launch::async, prepareCase,
                                        cases[preparations.size()], setting));
    Prepared prepared;
    Error error = preparations[position].get().moveInto(prepared);
    Expected<Measurement> result =
        error ? std::move(error)
              : runCase(subject, setting, prepared, copy, options);
    if (result && (position != 0 || reportsCopy))
      errs() << formatv("[{0}/{1}] {2}: {3:f4} ms\n", position + reportsCopy,
                        cases.size() - !reportsCopy, subject.name,
                        1e3 * result->seconds);
    checks.push_back(std::async(std::launch::async, checkCase,
                                std::move(prepared), std::move(result)));
    if (numAhead == 0)
      checks.back().wait();
  }

  Error failures = Error::success();
  for (auto [position, subject, check] : enumerate(cases, checks)) {
    Expected<Measurement> result = check.get();
    if (!result)
      failures = joinErrors(std::move(failures),
                            addContext(subject.name, result.takeError()));
    else if (position == 0)
      report.copyBytesPerSecond = result->bytes / result->seconds;
    if (result && (position != 0 || reportsCopy))
      report.results.push_back(std::move(*result));
  }
  return failures;
}

/// The one beside this program, on the same device.
static std::vector<std::string> getVyreRun(const Options &options) {
  SmallString<128> path(sys::fs::getMainExecutable("vyre-bench", nullptr));
  sys::path::remove_filename(path);
  std::vector<std::string> command = {(path + "/vyre-run").str()};
  for (const cl::opt<std::string> *option : {&options.device, &options.target})
    if (!option->empty())
      command.insert(command.end(), {"--" + option->ArgStr.str(), *option});
  return command;
}

static Error run(const Options &options) {
  std::vector<Case> cases;
  if (Error error = selectCases(options.cases).moveInto(cases))
    return error;
  engine::Engine engine({.device = options.device,
                         .target = options.target,
                         .pipeline = {.optimize = !options.unoptimized}});
  Expected<const engine::DeviceInfo &> device = engine.open();
  if (!device)
    return device.takeError();
  const VyreDeviceInfo &info = device->vulkan->getInfo();
  if (!info.hasTimestamps)
    return makeError(Twine(info.name) + " has no timestamps");

  std::mutex engineMutex;
  Setting setting{engine, *device->vulkan, 0, options.text, engineMutex};
  if (Error error = chooseSize(options, info).moveInto(setting.size))
    return error;

  Report report{info.name, printTarget(device->target), setting.size, 0, {}};
  Error failures = Error::success();
  auto note = [&](Error error) {
    failures = joinErrors(std::move(failures), std::move(error));
  };
  auto isWanted = [&](StringRef name) {
    return options.cases.empty() || is_contained(options.cases, name);
  };
  if (isWanted(transferCase))
    note(addContext(transferCase,
                    measureTransfers(setting).moveInto(report.transfer)));
  if (isWanted(shellCase))
    note(addContext(shellCase,
                    measureShell(setting, getVyreRun(options), report.shell)));
  if (is_contained(options.cases, textShellCase))
    note(addContext(
        textShellCase,
        measureShellOnText(setting, getVyreRun(options), report.shell)));
  if (!cases.empty())
    note(runCases(cases, setting, options, report));
  // It comes last, since it shares the device's queue for good.
  if (isWanted(launchCase))
    note(addContext(launchCase,
                    measureLaunches(setting).moveInto(report.launch)));
  options.json ? report.printJson(outs()) : report.printTable(outs());
  outs().flush();
  note(addContext("cannot write to standard output",
                  errorCodeToError(outs().error())));
  return failures;
}

int main(int argc, char **argv) {
  tools::InitTool init(argc, argv);
  Options options;
  std::string overview = "checks and times these cases:\n";
  for (const Case &subject : getAllCases())
    overview += "  " + subject.name + "\n";
  for (StringRef name : otherCases)
    overview += "  " + name.str() + "\n";
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, overview);
  // Fresh pages cost more than most of the host's work, so freed ones are kept.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  if (options.once)
    sampleOnlyOnce();
  if (Error error = run(options))
    exitWithError("vyre-bench", std::move(error));
  return 0;
}
