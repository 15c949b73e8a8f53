//===- vyre-jit.cpp - Runs host code and its kernels ----------------------===//
//
// vyre-run hands over to this program, so that it need not load LLVM itself.
//
//===----------------------------------------------------------------------===//

#include "Faults.h"
#include "Interpretation.h"
#include "support/Bytecode.h"
#include "support/Deadline.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Profile.h"
#include "support/Tool.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Engine/DeviceTarget.h"
#include "vyre/Engine/Engine.h"
#include "vyre/Host/Passes.h"
#include "vyre/Pipelines/Parser.h"
#include "vyre/Registration.h"
#include "vyre/Transforms/Passes.h"
#include "vyre/cxx/Runtime.h"
#include "vyre/runtime_host.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"

using namespace mlir;
using namespace vyre;
namespace cl = llvm::cl;

namespace {
struct Options {
  cl::OptionCategory category{"vyre-jit options"};
  cl::cat ours{category};

  cl::opt<std::string> path{cl::Positional, cl::desc("[FILE]"), cl::init("-"),
                            ours};
  cl::opt<std::string> source{
      "source", cl::desc("Read FILE's contents from here"), cl::Hidden, ours};
  cl::opt<std::string> entry{"entry", cl::value_desc("NAME"),
                             cl::desc("The function to run (default main)"),
                             cl::init("main"), ours};
  cl::opt<std::string> device{"device",
                              cl::value_desc("INDEX|PART-OF-NAME|interpreter"),
                              cl::desc("The device to run on"), ours};
  cl::opt<std::string> target{"target", cl::value_desc("SPEC"),
                              cl::desc("Compile for this, not for the device"),
                              ours};
  cl::opt<bool> unoptimized{"O0", cl::desc("Do not optimise"), ours};
  cl::opt<double> timeout{
      "timeout", cl::value_desc("SECONDS"),
      cl::desc("Give up after this long (default: 300 for each launch)"), ours};
  cl::opt<bool> profile{"profile", cl::desc("Time each launch"), ours};
  cl::list<std::string> libraries{
      "shared-libs", cl::value_desc("PATH,..."), cl::CommaSeparated,
      cl::desc("Libraries that the host code calls"), ours};

  // As in vyre-run, which checks them.
  cl::opt<uint32_t> subgroupSize{"subgroup-size", cl::Hidden, ours};
  cl::opt<uint64_t> seed{"seed", cl::Hidden, ours};
  cl::opt<uint64_t> maxSteps{
      "max-steps", cl::init(interpreter::Options().maxSteps), cl::Hidden, ours};
  cl::opt<bool> reportOutOfBounds{"report-out-of-bounds", cl::Hidden, ours};
};
} // namespace

template <typename T>
static T take(llvm::Expected<T> value) {
  if (!value)
    tools::exitWithError("vyre-jit", value.takeError());
  return std::move(*value);
}

/// Upstream's Vulkan runner gives the first three lines these names.
static void printTimes(const char *where, const VyreRunStatistics *statistics) {
  llvm::errs() << llvm::formatv(
      "{0}:\nCompute shader execution time: {1:f1}us\n"
      "Command buffer submit time: {2:f1}us\nWait idle time: {3:f1}us\n",
      where, 1e6 * statistics->deviceSeconds, 1e6 * statistics->submitSeconds,
      1e6 * statistics->waitSeconds);
  tools::printProfile(llvm::errs(), *statistics);
}

/// `interpretation` is null for a device.
static LogicalResult lower(ModuleOp module, const Target &target,
                           const Options &options,
                           tools::Interpretation *interpretation) {
  PassManager naming(module.getContext()), lowering(module.getContext());
  naming.addPass(createSetTargetPass({printTarget(target), {}}));
  buildVyreToLLVMPipeline(lowering, {.optimize = !options.unoptimized});
  return failure(
      failed(naming.run(module)) ||
      (interpretation && failed(interpretation->load(module, target))) ||
      failed(lowering.run(module)));
}

/// Whether the entry gives an exit status.
static FailureOr<bool> checkEntry(ModuleOp module, StringRef name) {
  auto entry = module.lookupSymbol<FunctionOpInterface>(name);
  if (!entry || entry.isExternal() ||
      !isa<func::FuncOp, LLVM::LLVMFuncOp>(*entry))
    return emitError(module.getLoc(), "there is no host function @") << name;
  ArrayRef<Type> results = entry.getResultTypes();
  if (entry.getNumArguments() != 0 || results.size() > 1 ||
      (!results.empty() && !results.front().isInteger(32)))
    return emitError(entry.getLoc(), "@")
           << name
           << " must take nothing, and return nothing or an exit status of i32";
  return !results.empty();
}

static llvm::StringMap<void *> getRuntimeSymbols() {
#define VYRE_SYMBOL(name)                                                      \
  {                                                                            \
    #name, reinterpret_cast<void *>(name)                                      \
  }
  return {VYRE_SYMBOL(vyreHostAlloc), VYRE_SYMBOL(vyreHostAssert),
          VYRE_SYMBOL(vyreHostCopy),  VYRE_SYMBOL(vyreHostFill),
          VYRE_SYMBOL(vyreHostFree),  VYRE_SYMBOL(vyreHostQueue),
          VYRE_SYMBOL(vyreHostWait)};
#undef VYRE_SYMBOL
}

/// Makes the symbols of the runtime and of the libraries known to the JIT, and
/// checks that no other is needed: the JIT would not say where.
static LogicalResult link(ModuleOp module, ArrayRef<std::string> given) {
  using llvm::sys::DynamicLibrary;
  for (auto &[name, address] : getRuntimeSymbols())
    DynamicLibrary::AddSymbol(name, address);
  std::vector<std::string> libraries = {VYRE_RUNNER_UTILS, VYRE_C_RUNNER_UTILS};
  llvm::append_range(libraries, given);
  DynamicLibrary::LoadLibraryPermanently(nullptr);
  for (const std::string &path : libraries)
    if (std::string problem;
        DynamicLibrary::LoadLibraryPermanently(path.c_str(), &problem))
      tools::exitWithError("vyre-jit", tools::makeError(problem));

  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function.isExternal() && !function.getName().starts_with("llvm.") &&
        !DynamicLibrary::SearchForAddressOfSymbol(function.getName().str()) &&
        !function.symbolKnownUseEmpty(module))
      return emitError(function.getLoc(), "no library defines '")
             << function.getName() << "'; name one with --shared-libs";
  return success();
}

static int execute(ModuleOp module, bool givesStatus, const Options &options) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto optimize = makeOptimizingTransformer(
      options.unoptimized ? 0 : 2, /*sizeLevel=*/0, /*targetMachine=*/nullptr);
  ExecutionEngineOptions settings;
  settings.transformer = optimize;
  settings.enablePerfNotificationListener = false;
  std::unique_ptr<ExecutionEngine> engine =
      take(ExecutionEngine::create(module, settings));
  engine->registerSymbols([](llvm::orc::MangleAndInterner intern) {
    llvm::orc::SymbolMap symbols;
    for (auto &[name, address] : getRuntimeSymbols())
      symbols[intern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address),
                               llvm::JITSymbolFlags::Exported};
    return symbols;
  });
  engine->initialize();
  auto *entry = take(engine->lookupPacked(options.entry));

  tools::reportFaultsInHostCode();
  int32_t status = 0;
  void *result = &status;
  entry(givesStatus ? &result : nullptr);
  if (std::fflush(stdout) != 0 || std::ferror(stdout))
    tools::exitWithError("vyre-jit",
                         tools::makeError("cannot write to standard output"));
  return status;
}

static int runOnDevice(ModuleOp module, bool givesStatus,
                       const Options &options) {
  runtime::DeviceOptions settings;
  settings.timeoutSeconds = options.timeout;
  runtime::Device device =
      take(tools::check(runtime::Device::open(options.device, settings)));
  if (failed(lower(module,
                   take(engine::getTarget(device.getInfo(), options.target)),
                   options, nullptr)) ||
      failed(link(module, options.libraries)))
    return 1;
  vyreHostSetDevice(device.get());
  if (options.profile)
    vyreHostSetProfiler(printTimes);
  return execute(module, givesStatus, options);
}

static int interpret(ModuleOp module, bool givesStatus,
                     const Options &options) {
  engine::EngineOptions request{.interprets = true, .target = options.target};
  if (options.subgroupSize.getNumOccurrences())
    request.subgroupSize = options.subgroupSize;
  engine::Engine engine(request);
  llvm::Expected<const engine::DeviceInfo &> info = engine.open();
  if (!info)
    tools::exitWithError("vyre-jit", info.takeError());

  interpreter::Options settings{.seed = options.seed,
                                .maxSteps = options.maxSteps,
                                .reportOutOfBounds = options.reportOutOfBounds};
  if (uint32_t size = request.subgroupSize.value_or(info->target.subgroupSize))
    settings.subgroupSize = size;
  if (options.timeout > 0)
    settings.timeoutSeconds = options.timeout;
  tools::Interpretation interpretation(settings, options.profile);
  if (failed(lower(module, info->target, options, &interpretation)) ||
      failed(link(module, options.libraries)))
    return 1;
  vyreHostSetRunner(&interpretation.getRunner());
  return execute(module, givesStatus, options);
}

static void registerHostDialects(DialectRegistry &registry) {
  // All of them, so that an op that is not lowered yet is refused by its name.
  registerAllDialects(registry);
  registerAllVyreDialects(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

int main(int argc, char **argv) {
  tools::InitTool init(argc, argv);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, "runs host code and its kernels\n");
  if (options.timeout > 0)
    tools::setDeadline(options.timeout);

  std::unique_ptr<llvm::MemoryBuffer> file = take(
      tools::readFile(options.source.empty() ? options.path : options.source,
                      INT32_MAX, "the limit for a program"));
  llvm::MemoryBufferRef source(
      file->getBuffer(),
      options.source.empty() ? file->getBufferIdentifier() : options.path);
  if (llvm::Error error = tools::screenBytecode(source, registerHostDialects))
    tools::exitWithError("vyre-jit", std::move(error));
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(copySource(source), SMLoc());
  DialectRegistry registry;
  registerHostDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module = parseModule(sources, context);
  if (!module)
    return 1;
  FailureOr<bool> givesStatus = checkEntry(*module, options.entry);
  if (failed(givesStatus))
    return 1;

  return options.device == "interpreter"
             ? interpret(*module, *givesStatus, options)
             : runOnDevice(*module, *givesStatus, options);
}
