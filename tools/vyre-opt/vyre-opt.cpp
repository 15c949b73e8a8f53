//===- vyre-opt.cpp - Runs passes on a module -----------------------------===//

#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

static llvm::cl::opt<std::string>
    target("target",
           llvm::cl::desc("The target to compile for (default: portable)"),
           llvm::cl::value_desc("name"));

static int fail(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "vyre-opt") << message << '\n';
  return 1;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  vyre::registerVyreDialects(registry);
  vyre::registerVyrePasses();
  registerTransformsPasses();
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "vyre's optimizer driver\n", registry);

  const MlirOptMainConfig given = MlirOptMainConfig::createFromCLOptions();
  if (given.shouldShowDialects() || given.shouldListPasses())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));
  MlirOptMainConfig config = given;
  config.setPassPipelineSetupFn([&](PassManager &pm) {
    if (!target.empty())
      pm.addPass(vyre::createSetTargetPass({target}));
    return given.setupPassPipeline(pm);
  });

  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputFile(inputPath, &problem);
  if (!input)
    return fail(problem);
  std::string output;
  llvm::raw_string_ostream stream(output);
  if (failed(MlirOptMain(stream, std::move(input), registry, config)))
    return 1;
  if (llvm::Error error =
          llvm::writeToOutput(outputPath, [&](raw_ostream &file) {
            file << output;
            return llvm::Error::success();
          }))
    return fail(toString(std::move(error)));
  return 0;
}
