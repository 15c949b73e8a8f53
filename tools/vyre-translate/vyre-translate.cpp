//===- vyre-translate.cpp - Compiles a module to a file -------------------===//

#include "support/Errors.h"
#include "support/Files.h"
#include "support/Tool.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Pipelines/Parser.h"
#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Target/Export.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace {
enum class Action { SPIRV, Bundle, Reflect, Extract };
} // namespace

static cl::OptionCategory category("vyre-translate");
static cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"),
                                      cl::init("-"), cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::desc("The output file"),
                                       cl::value_desc("path"), cl::init("-"),
                                       cl::cat(category));
static cl::opt<Action> action(
    cl::desc("What to write:"), cl::cat(category),
    cl::values(clEnumValN(Action::SPIRV, "vyre-to-spirv",
                          "One kernel, as a SPIR-V binary"),
               clEnumValN(Action::Bundle, "vyre-to-bundle", "A .vyre bundle"),
               clEnumValN(Action::Reflect, "vyre-reflect",
                          "The kernels' bindings and parameters, as JSON"),
               clEnumValN(Action::Extract, "extract-spirv",
                          "One kernel, as a bare spirv.module")));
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
  if (action == Action::Bundle)
    return writeBinary(vyre::compileToBundle(module, targets, options), out);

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

int main(int argc, char **argv) {
  vyre::tools::InitTool init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Compiles a vyre module to a file\n");
  if (action.getNumOccurrences() != 1)
    fail("give one of --vyre-to-spirv, --vyre-to-bundle, --vyre-reflect and "
         "--extract-spirv");
  if (targetSpecs.size() > 1 && action != Action::Bundle)
    fail("only a bundle can have several targets");
  if (!kernel.empty() &&
      (action == Action::Bundle || action == Action::Reflect))
    fail("--kernel goes with --vyre-to-spirv and --extract-spirv");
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
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(input), SMLoc());
  DialectRegistry registry;
  vyre::registerVyreDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticHandler handler(sources, &context);

  std::string output;
  llvm::raw_string_ostream stream(output);
  OwningOpRef<ModuleOp> module = vyre::parseModule(sources, context);
  if (!module || failed(translate(*module, targets, stream)))
    return 1;
  if (llvm::Error error =
          vyre::tools::writeFiles({{outputPath, std::move(output)}}))
    vyre::tools::exitWithError(tool, std::move(error));
  return 0;
}
