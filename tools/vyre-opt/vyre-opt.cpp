//===- vyre-opt.cpp - Runs passes on a module -----------------------------===//

#include "support/Bytecode.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Tool.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Pipelines/Parser.h"
#include "vyre/Registration.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/Error.h"

using namespace mlir;

static llvm::cl::list<std::string>
    targets("target",
            llvm::cl::desc("The target to compile for (default: portable). "
                           "Host code can embed several."),
            llvm::cl::value_desc("name"));

static llvm::cl::opt<bool>
    unoptimized("O0",
                llvm::cl::desc("Leave optimisation out of the pipelines"));

static constexpr StringLiteral tool = "vyre-opt";

[[noreturn]] static void fail(const Twine &message) {
  vyre::tools::exitWithError(tool, vyre::tools::makeError(message));
}

static LogicalResult checkInput(llvm::MemoryBufferRef input,
                                const DialectRegistry &registry,
                                const MlirOptMainConfig &config) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(input, /*RequiresNullTerminator=*/false),
      SMLoc());
  SourceMgrDiagnosticHandler handler(sources, &context);
  return vyre::checkNesting(input, context);
}

int main(int argc, char **argv) {
  vyre::tools::InitTool init(argc, argv);
  DialectRegistry registry;
  vyre::registerAllVyreDialects(registry);
  vyre::registerAllVyrePasses(
      [] { return vyre::PipelineOptions{!unoptimized}; });
  registerTransformsPasses();
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "vyre's optimizer driver\n", registry);

  for (const std::string &target : targets)
    if (llvm::Error error = vyre::parseTarget(target).takeError())
      fail(toString(std::move(error)));

  const MlirOptMainConfig given = MlirOptMainConfig::createFromCLOptions();
  if (given.shouldShowDialects() || given.shouldListPasses())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));
  MlirOptMainConfig config = given;
  config.setPassPipelineSetupFn([&](PassManager &pm) {
    if (!targets.empty())
      pm.addPass(vyre::createSetTargetPass(
          {targets.front(), llvm::to_vector(llvm::drop_begin(targets))}));
    if (failed(given.setupPassPipeline(pm)))
      return failure();
    if (targets.size() > 1 && llvm::none_of(pm.getPasses(), [](Pass &pass) {
          return pass.getArgument() == "convert-vyre-host-to-runtime";
        }))
      fail("only a bundle can have several targets; --vyre-to-llvm embeds one");
    return success();
  });

  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputFile(inputPath, &problem);
  if (!input)
    fail(problem);
  if (llvm::Error error =
          vyre::tools::screenBytecode(*input, vyre::registerAllVyreDialects))
    vyre::tools::exitWithError(tool, std::move(error));
  input = vyre::copySource(*input);
  if (failed(checkInput(*input, registry, config)))
    return 1;
  std::string output;
  llvm::raw_string_ostream stream(output);
  if (failed(MlirOptMain(stream, std::move(input), registry, config)))
    return 1;
  if (llvm::Error error =
          vyre::tools::writeFiles({{outputPath, std::move(output)}}))
    vyre::tools::exitWithError(tool, std::move(error));
  return 0;
}
