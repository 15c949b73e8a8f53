//===- Pipelines.cpp - The passes, in order -------------------------------===//

#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Conversion/Passes.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Import/Passes.h"
#include "vyre/Linalg/Passes.h"
#include "vyre/Optimizer/Passes.h"
#include "vyre/Target/Export.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace vyre;

static void addExpansionPasses(OpPassManager &pm, bool fuses) {
  pm.addPass(createConvertLinalgToVyrePass());
  pm.addPass(createConvertGPUToVyrePass({.dropsHostCode = true}));
  pm.addPass(createExpandComplexPass());
  pm.addPass(createUnrollVectorsPass());
  pm.addPass(createRoundUpIntegersPass());
  // Once for the user's code, and again for what expansion has made of it.
  pm.addPass(createCheckPass());
  pm.addPass(createEmulateMatricesPass());
  pm.addPass(createMarkLoopsPass());
  if (fuses) {
    // Fusion erases the dispatches that seem to have no effect.
    pm.addPass(createPrepareMessagesPass());
    pm.addPass(createExpandLibraryPass({.isEarly = true}));
    pm.addPass(createFuseMapsPass());
  }
  pm.addPass(createExpandLibraryPass());
  pm.addPass(createCheckPass());
  pm.addPass(createPrepareMessagesPass());
}

static void addFlatteningPasses(OpPassManager &pm) {
  pm.addPass(createTotalizePass());
  pm.addPass(createLowerExitsPass());
  pm.addPass(createInlinePass());
  pm.addNestedPass<KernelOp>(createPromoteVariablesPass());
  pm.addNestedPass<KernelOp>(createKeepLoopsPass());
  pm.addNestedPass<KernelOp>(createPromoteVariablesPass());
  // Before anything is optimised, so that every optimisation level accepts the
  // same kernels.
  pm.addNestedPass<KernelOp>(createCheckUniformityPass());
}

static void addKernelOptimizations(OpPassManager &pm) {
  pm.addNestedPass<KernelOp>(createUnrollLoopsPass());
  pm.addNestedPass<KernelOp>(createLoopInvariantCodeMotionPass());
  pm.addNestedPass<KernelOp>(createSimplifyPass());
  pm.addPass(createRemoveZeroingPass());
  pm.addNestedPass<KernelOp>(createWidenAccessesPass());
}

void vyre::buildVyreToGPUPipeline(OpPassManager &pm,
                                  const PipelineOptions &options) {
  addExpansionPasses(pm, options.optimize);
  addFlatteningPasses(pm);
  if (options.optimize)
    pm.addPass(createRemoveDeadOutputsPass());
  pm.addPass(createResolveLengthsPass());
  // Not on the whole module: no code may move in a kernel that is SPIR-V.
  pm.addNestedPass<KernelOp>(createSimplifyPass({options.optimize}));
  pm.addNestedPass<ProgramOp>(createSimplifyPass({options.optimize}));
  pm.addPass(createSymbolDCEPass());
  if (options.optimize)
    addKernelOptimizations(pm);
  pm.addPass(createConvertVyreToGPUPass());

  OpPassManager &gpu = pm.nest<gpu::GPUModuleOp>();
  gpu.addPass(createScalarizePass());
  gpu.addPass(createExpandSubgroupOpsPass());
  gpu.addPass(createExpandArithmeticPass());
  if (options.optimize)
    gpu.addPass(createRemoveGuardsPass());
  gpu.addPass(createEmulateFloatsPass());
  gpu.addPass(createWidenIntegersPass());
  gpu.addPass(createEmulateInt64Pass());
  gpu.addPass(createScalarizePass());
  gpu.addPass(createSimplifyPass({options.optimize}));
  gpu.addPass(createCheckLoopsPass());
  gpu.addPass(createPackArgumentsPass());
  gpu.addPass(createFlattenBranchesPass());
}

void vyre::buildVyreToSPIRVPipeline(OpPassManager &pm,
                                    const PipelineOptions &options) {
  buildVyreToGPUPipeline(pm, options);
  pm.addPass(createConvertVyreGPUToSPIRVPass());
}

LogicalResult vyre::expandToCore(ModuleOp module, Target target) {
  if (isLowered(module))
    return emitError(module.getLoc(), "the module is already lowered");
  PassManager expansion(module.getContext()), flattening(module.getContext());
  expansion.enableVerifier(false);
  flattening.enableVerifier(false);
  target.matrices = false;
  expansion.addPass(createSetTargetPass({printTarget(target), {}}));
  addExpansionPasses(expansion, /*fuses=*/false);
  addFlatteningPasses(flattening);
  if (failed(expansion.run(module)))
    return failure();
  // Only a flat kernel's barriers can be checked.
  OwningOpRef<ModuleOp> flat = module.clone();
  return flattening.run(*flat);
}

OwningOpRef<ModuleOp> vyre::lowerToSPIRV(ModuleOp module,
                                         std::optional<Target> target,
                                         const PipelineOptions &options) {
  PassManager pm(module.getContext());
  pm.enableVerifier(false);
  if (target)
    pm.addPass(createSetTargetPass({printTarget(*target), {}}));
  buildVyreToSPIRVPipeline(pm, options);
  OwningOpRef<ModuleOp> lowered = module.clone();
  if (failed(pm.run(*lowered)))
    return nullptr;
  return lowered;
}

using Variants = SmallVector<OwningOpRef<ModuleOp>>;

/// Whether any value in the module is, or holds, a `Float`.
template <typename Float>
static bool usesFloat(ModuleOp module) {
  AttrTypeWalker walker;
  walker.addWalk([](Float) { return WalkResult::interrupt(); });
  auto holds = [&](Type type) { return walker.walk(type).wasInterrupted(); };
  return module
      .walk([&](Operation *op) {
        return llvm::any_of(op->getOperandTypes(), holds) ||
                       llvm::any_of(op->getResultTypes(), holds)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

/// The module's own target, and the variants of it that some drivers need. A
/// variant that fails is null.
static Variants lowerForAnyDriver(ModuleOp module,
                                  const PipelineOptions &options) {
  Target target = lookupTarget(module);
  Variants variants;
  ModuleOp plain =
      *variants.emplace_back(lowerToSPIRV(module, target, options));
  if (!plain || isLowered(module))
    return variants;
  if (!target.checkLoops && hasUncheckedLoops(plain)) {
    Target checked = target;
    checked.checkLoops = true;
    variants.push_back(lowerToSPIRV(module, checked, options));
  }
  if (target != Target())
    return variants;
  // A driver gives these two guarantees only to a kernel that asks for them, so
  // a module that needs one gets a variant that asks.
  for (auto [isNeeded, feature] :
       {std::pair(computesOnFloats(plain), &Target::floatControls),
        std::pair(usesSubgroups(plain), &Target::uniformControlFlow)}) {
    if (!isNeeded)
      continue;
    target.*feature = true;
    variants.insert(variants.begin(), lowerToSPIRV(module, target, options));
  }
  // The device's own floats are many times faster than emulated ones.
  for (auto [isUsed, floats, bits] :
       {std::tuple(usesFloat<Float64Type>(module), &Target::float64,
                   &Target::int64),
        std::tuple(usesFloat<Float16Type>(module), &Target::float16,
                   &Target::int16)}) {
    if (!isUsed)
      continue;
    // Not every device with such floats has the uniform control flow.
    for (bool keepsFlow : {false, true}) {
      if (keepsFlow && !target.uniformControlFlow)
        break;
      Target native = target;
      native.*floats = native.*bits = native.floatControls = true;
      native.uniformControlFlow = keepsFlow;
      variants.insert(variants.begin(), lowerToSPIRV(module, native, options));
    }
  }
  return variants;
}

FailureOr<std::vector<uint8_t>>
vyre::compileToBundle(ModuleOp module, ArrayRef<Target> targets,
                      const PipelineOptions &options) {
  Variants variants =
      targets.empty() ? lowerForAnyDriver(module, options) : Variants();
  for (const Target &target : targets)
    if (!variants.emplace_back(lowerToSPIRV(module, target, options)))
      break;
  if (llvm::any_of(variants, std::logical_not()))
    return failure();
  return serializeBundle(llvm::map_to_vector(
      variants, [](const OwningOpRef<ModuleOp> &variant) { return *variant; }));
}
