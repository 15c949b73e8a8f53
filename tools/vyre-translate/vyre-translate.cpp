//===- vyre-translate.cpp - Compiles a module to a file -------------------===//

#include "support/Bytecode.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Tool.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Dialect/VyreDialect.h"
#include "vyre/Pipelines/Parser.h"
#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Registration.h"
#include "vyre/Target/Export.h"
#include "vyre/WGSL/Import.h"
#include "vyre/cxx/Runtime.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace {
enum class Action { SPIRV, Bundle, Plan, Reflect, Extract, Import };
} // namespace

static cl::OptionCategory category("vyre-translate");
static cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"),
                                      cl::init("-"), cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::desc("The output file"),
                                       cl::value_desc("path"), cl::init("-"),
                                       cl::cat(category));
static cl::opt<Action> action(
    cl::desc("What to write:"), cl::cat(category),
    cl::values(
        clEnumValN(Action::SPIRV, "vyre-to-spirv",
                   "One kernel, as a SPIR-V binary"),
        clEnumValN(Action::Bundle, "vyre-to-bundle", "A .vyre bundle"),
        clEnumValN(
            Action::Plan, "print-plan",
            "What a bundle does, as text; the input may also be a bundle"),
        clEnumValN(Action::Reflect, "vyre-reflect",
                   "The kernels' bindings and parameters, as JSON"),
        clEnumValN(Action::Extract, "extract-spirv",
                   "One kernel, as a bare spirv.module"),
        clEnumValN(Action::Import, "import-wgsl",
                   "A WGSL shader, as vyre's IR")));
static cl::opt<std::string> kernel("kernel",
                                   cl::desc("The kernel, if there are several"),
                                   cl::value_desc("name"), cl::cat(category));
static cl::list<std::string> targetSpecs(
    "target",
    cl::desc(
        "The target (default: portable); repeat it for a bundle's variants"),
    cl::value_desc("name"), cl::cat(category));

static cl::opt<bool> unoptimized("O0", cl::desc("Do not optimise"),
                                 cl::cat(category));

static cl::list<std::string>
    overrides("param", cl::desc("A value for a shader's override"),
              cl::value_desc("NAME=VALUE"), cl::cat(category));
static cl::opt<bool> exactFloats(
    "exact-floats",
    cl::desc("Give a WGSL shader vyre's float results, not the driver's"),
    cl::cat(category));

template <typename T>
static LogicalResult writeBinary(const FailureOr<std::vector<T>> &data,
                                 raw_ostream &out) {
  if (succeeded(data))
    out.write(reinterpret_cast<const char *>(data->data()),
              data->size() * sizeof(T));
  return data;
}

static LogicalResult translate(ModuleOp module, ArrayRef<vyre::Target> targets,
                               raw_ostream &out) {
  vyre::PipelineOptions options{!unoptimized};
  if (action == Action::Import) {
    module.print(out,
                 OpPrintingFlags().enableDebugInfo().printNameLocAsPrefix());
    return success();
  }
  if (action == Action::Bundle)
    return writeBinary(vyre::compileToBundle(module, targets, options), out);
  if (action == Action::Plan) {
    // One variant is enough to read.
    vyre::Target own = vyre::lookupTarget(module);
    FailureOr<std::vector<uint8_t>> bundle =
        vyre::compileToBundle(module, targets.empty() ? own : targets, options);
    if (succeeded(bundle))
      vyre::printPlans(out, *bundle);
    return bundle;
  }

  OwningOpRef<ModuleOp> lowered = vyre::lowerToSPIRV(
      module, targets.empty() ? std::nullopt : std::optional(targets.front()),
      options);
  if (!lowered)
    return failure();
  if (action == Action::SPIRV)
    return writeBinary(vyre::serializeKernel(*lowered, kernel), out);
  if (action == Action::Reflect) {
    out << llvm::formatv("{0:2}\n", vyre::reflect(*lowered));
    return success();
  }
  OwningOpRef<Operation *> bare = vyre::extractKernel(*lowered, kernel);
  if (bare)
    bare->print(out);
  return success(bool(bare));
}

static constexpr StringLiteral tool = "vyre-translate";

[[noreturn]] static void fail(const Twine &message) {
  vyre::tools::exitWithError(tool, vyre::tools::makeError(message));
}

static vyre::ShaderOptions getShaderOptions(bool isShader) {
  if (!isShader && (exactFloats || !overrides.empty()))
    fail("--param and --exact-floats are for a WGSL shader");
  if (!isShader && !kernel.empty() && action != Action::SPIRV &&
      action != Action::Extract)
    fail("--kernel goes with --vyre-to-spirv and --extract-spirv");
  vyre::ShaderOptions options{kernel, {}, exactFloats};
  for (StringRef assignment : overrides) {
    auto [name, value] = assignment.split('=');
    if (name.empty() || !assignment.contains('='))
      fail("--param takes NAME=VALUE, not '" + assignment + "'");
    if (!options.overrides.emplace(name, value).second)
      fail("--param gives '" + name + "' twice");
  }
  return options;
}

static void printStoredPlans(const llvm::MemoryBuffer &file, raw_ostream &out) {
  if (!targetSpecs.empty() || unoptimized)
    fail("a bundle is already compiled, so it takes no --target and no -O0");
  getShaderOptions(/*isShader=*/false);
  // The copy is aligned.
  std::vector<uint8_t> bytes(file.getBufferStart(), file.getBufferEnd());
  if (auto bundle = vyre::runtime::Bundle::load(bytes); !bundle.ok())
    fail(inputPath + ": " + bundle.getStatus().getMessage());
  vyre::printPlans(out, bytes);
}

static LogicalResult translateSource(const llvm::MemoryBuffer &file,
                                     ArrayRef<vyre::Target> targets,
                                     raw_ostream &out) {
  if (llvm::Error error = vyre::tools::screenBytecode(file))
    vyre::tools::exitWithError(tool, std::move(error));
  llvm::SourceMgr sources;
  llvm::MemoryBufferRef text = *sources.getMemoryBuffer(
      sources.AddNewSourceBuffer(vyre::copySource(file), SMLoc()));
  vyre::ShaderOptions shader =
      getShaderOptions(action == Action::Import || vyre::isWGSL(text));
  DialectRegistry registry;
  vyre::registerVyreDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module =
      action == Action::Import ? vyre::importWGSL(text, context, shader)
                               : vyre::parseModule(sources, context, shader);
  return module ? translate(*module, targets, out) : failure();
}

int main(int argc, char **argv) {
  vyre::tools::InitTool init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Compiles a vyre module to a file\n");
  if (action.getNumOccurrences() != 1)
    fail("give one of --vyre-to-spirv, --vyre-to-bundle, --vyre-reflect, "
         "--print-plan, --extract-spirv and --import-wgsl");
  if (targetSpecs.size() > 1 && action != Action::Bundle &&
      action != Action::Plan)
    fail("only a bundle can have several targets");
  if (action == Action::Import && (!targetSpecs.empty() || unoptimized))
    fail("--import-wgsl compiles nothing, so it takes no --target and no -O0");
  SmallVector<vyre::Target> targets;
  for (StringRef spec : targetSpecs)
    if (llvm::Error error =
            vyre::parseTarget(spec).moveInto(targets.emplace_back()))
      fail(toString(std::move(error)));

  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputFile(inputPath, &problem);
  if (!input)
    fail(problem);

  std::string output;
  llvm::raw_string_ostream stream(output);
  if (action == Action::Plan &&
      vyreIsBundle(input->getBufferStart(), input->getBufferSize()))
    printStoredPlans(*input, stream);
  else if (failed(translateSource(*input, targets, stream)))
    return 1;
  if (llvm::Error error =
          vyre::tools::writeFiles({{outputPath, std::move(output)}}))
    vyre::tools::exitWithError(tool, std::move(error));
  return 0;
}
