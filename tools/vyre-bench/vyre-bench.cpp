//===- vyre-bench.cpp - Times the library against a copy ------------------===//

#include "Repeatability.h"
#include "Report.h"
#include "Timing.h"
#include "support/Errors.h"
#include "support/Profile.h"
#include "support/Tool.h"
#include "vyre/Dialect/TargetSpec.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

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

/// A workload, and the same on the device.
struct Prepared {
  Workload work;
  Resident resident;
};
} // namespace

/// The cases that have no workload.
constexpr StringLiteral launchCase = "launch", transferCase = "transfer";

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
  return cases;
}

static Expected<std::vector<Case>> selectCases(ArrayRef<std::string> names) {
  std::vector<Case> cases = getAllCases();
  auto known = to_vector(
      map_range(cases, [](const Case &subject) { return subject.name; }));
  known.append({launchCase, transferCase});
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

static Error prepare(const Case &subject, const Setting &setting,
                     Prepared &prepared) {
  if (Error error = subject.prepare(setting).moveInto(prepared.work))
    return error;
  return Resident::create(setting.device, prepared.work)
      .moveInto(prepared.resident);
}

static Error runCase(const Case &subject, const Setting &setting,
                     Prepared &prepared, Resident &copy, const Options &options,
                     Report &report) {
  if (Error error = measure(subject, prepared.work, prepared.resident, copy)
                        .moveInto(report.results.emplace_back()))
    return error;
  if (options.recheck)
    if (Error error = checkRepeatability(setting, prepared.work,
                                         prepared.resident, options.recheck))
      return error;
  if (!options.profile)
    return Error::success();
  if (Error error = warmUp([&] { return copy.run().takeError(); }))
    return error;
  if (Error error = prepared.resident.run(/*profile=*/true).takeError())
    return error;
  errs() << subject.name << ":\n";
  printProfile(errs(), prepared.resident.getStatistics());
  return Error::success();
}

static Error runCases(ArrayRef<Case> cases, const Setting &setting,
                      const Options &options, Report &report) {
  // The copy is the yardstick and the warm-up, whether or not it is reported.
  Prepared copy;
  double seconds = 0;
  if (Error error = prepare(getCopyCase(), setting, copy))
    return addContext("copy", std::move(error));
  if (cases.front().name == "copy") {
    if (Error error = runCase(cases.consume_front(), setting, copy,
                              copy.resident, options, report))
      return addContext("copy", std::move(error));
    seconds = report.results.back().seconds;
  } else if (Error error =
                 measureResident(copy.work, copy.resident, copy.resident)
                     .moveInto(seconds)) {
    return addContext("copy", std::move(error));
  }
  report.copyBytesPerSecond = copy.work.countBytes() / seconds;
  copy.work = {};

  for (const Case &subject : cases) {
    Prepared prepared;
    if (Error error = prepare(subject, setting, prepared))
      return addContext(subject.name, std::move(error));
    if (Error error =
            runCase(subject, setting, prepared, copy.resident, options, report))
      return addContext(subject.name, std::move(error));
  }
  return Error::success();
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

  Setting setting{engine, *device->vulkan, 0, options.text};
  if (Error error = chooseSize(options, info).moveInto(setting.size))
    return error;

  Report report{info.name, printTarget(device->target), setting.size, 0, {}};
  if (!cases.empty())
    if (Error error = runCases(cases, setting, options, report))
      return error;
  if (options.cases.empty() || is_contained(options.cases, launchCase))
    if (Error error = measureLaunches(setting).moveInto(report.launch))
      return addContext(launchCase, std::move(error));
  if (options.cases.empty() || is_contained(options.cases, transferCase))
    if (Error error = measureTransfers(setting).moveInto(report.transfer))
      return addContext(transferCase, std::move(error));
  options.json ? report.printJson(outs()) : report.printTable(outs());
  outs().flush();
  return addContext("cannot write to standard output",
                    errorCodeToError(outs().error()));
}

int main(int argc, char **argv) {
  tools::InitTool init(argc, argv);
  Options options;
  std::string overview = "checks and times these cases:\n";
  for (const Case &subject : getAllCases())
    overview += ("  " + subject.name + "\n").str();
  overview += ("  " + launchCase + "\n  " + transferCase + "\n").str();
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, overview);
  if (options.once)
    sampleOnlyOnce();
  if (Error error = run(options))
    exitWithError("vyre-bench", std::move(error));
  return 0;
}
