//===- Interpretation.cpp - Host code's launches, interpreted -------------===//

#include "Interpretation.h"
#include "support/Profile.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Host/Passes.h"
#include "vyre/Import/Passes.h"
#include "vyre/Linalg/Passes.h"
#include "vyre/Pipelines/Pipelines.h"

#include "mlir/Pass/PassManager.h"

#include <chrono>

using namespace mlir;
using namespace vyre;
using namespace vyre::tools;

Interpretation::Interpretation(const interpreter::Options &options,
                               bool profiles)
    : options(options), profiles(profiles) {
  auto run = [](void *self, const VyreEntry *entry, const uint64_t *grid,
                VyreHostValue *values) -> const char * {
    return failed(
               static_cast<Interpretation *>(self)->run(*entry, grid, values))
               ? "the interpreter stopped this launch"
               : nullptr;
  };
  runner = {run, this, options.subgroupSize};
}

LogicalResult Interpretation::load(ModuleOp module, const Target &target) {
  PassManager pm(module.getContext());
  pm.addPass(createInlineAsyncPass());
  pm.addPass(createConvertLinalgToVyrePass());
  pm.addPass(createConvertGPUToVyrePass());
  if (failed(pm.run(module)))
    return failure();
  outlineLibraryOps(module);
  code = module.cloneWithoutRegions();
  Block &body = code->getBodyRegion().emplaceBlock();
  for (Operation &op : module.getOps())
    if (isa<KernelOp, FuncOp, ProgramOp>(op))
      body.push_back(op.clone());
  return expandToCore(*code, target);
}

LogicalResult Interpretation::run(const VyreEntry &entry, const uint64_t *grid,
                                  VyreHostValue *values) {
  auto function = code->lookupSymbol<FunctionOpInterface>(entry.name);
  std::vector<interpreter::Argument> arguments;
  std::vector<VyreHostValue *> written;
  for (size_t i = 0; i < entry.parameterCount; ++i) {
    const VyreParameter &parameter = *entry.parameters[i];
    if (parameter.kind == VYRE_PARAMETER_SCALAR) {
      arguments.emplace_back(values[i].bits);
      continue;
    }
    if (values[i].size > interpreter::maxBufferBytes)
      return emitError(function.getLoc(), "'")
             << parameter.name << "' has " << values[i].size
             << " bytes; the interpreter's limit is "
             << interpreter::maxBufferBytes;
    arguments.emplace_back(
        StringRef(static_cast<char *>(values[i].data), values[i].size).str());
    if (parameter.kind == VYRE_PARAMETER_STATE)
      written.push_back(&values[i]);
  }

  // What the host has printed comes before any diagnostic.
  std::fflush(stdout);
  auto start = std::chrono::steady_clock::now();
  FailureOr<interpreter::Outcome> outcome = interpreter::run(
      function, std::move(arguments), {grid[0], grid[1], grid[2]}, options);
  if (failed(outcome))
    return failure();
  if (profiles)
    printInterpreterProfile(
        outcome->numOps,
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
            .count());

  outputs = std::move(outcome->outputs);
  for (auto [state, bytes] : llvm::zip(written, outputs))
    llvm::copy(StringRef(bytes).take_front(state->size),
               static_cast<char *>(state->data));
  for (size_t i = 0; i < entry.resultCount; ++i) {
    std::string &bytes = outputs[written.size() + i];
    values[entry.parameterCount + i] = {0, bytes.data(), bytes.size()};
  }
  return success();
}
