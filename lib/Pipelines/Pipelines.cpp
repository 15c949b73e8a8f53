//===- Pipelines.cpp - The passes, in order -------------------------------===//

#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Conversion/Passes.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Host/HostOps.h"
#include "vyre/Import/Passes.h"
#include "vyre/Optimizer/Passes.h"
#include "vyre/Stdlib.h"
#include "vyre/Target/Export.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace vyre;

static void addExpansionPasses(OpPassManager &pm, bool fuses) {
  pm.addPass(createConvertGPUToVyrePass({.dropsHostCode = true}));
  // Once for the user's code, and again for what expansion has made of it.
  pm.addPass(createCheckPass());
  if (fuses) {
    pm.addPass(createExpandLibraryPass({.isEarly = true}));
    pm.addPass(createFuseMapsPass());
  }
  pm.addPass(createExpandLibraryPass());
  pm.addPass(createCheckPass());
}

static void addFlatteningPasses(OpPassManager &pm) {
  pm.addPass(createTotalizePass());
  pm.addPass(createLowerExitsPass());
  pm.addPass(createInlinePass());
  pm.addNestedPass<KernelOp>(createPromoteVariablesPass());
  // Before anything is optimised, so that every level accepts the same kernels.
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
  gpu.addPass(createWidenIntegersPass());
  gpu.addPass(createEmulateInt64Pass());
  gpu.addPass(createScalarizePass());
  gpu.addPass(createSimplifyPass({options.optimize}));
  gpu.addPass(createCheckLoopsPass());
}

void vyre::buildVyreToSPIRVPipeline(OpPassManager &pm,
                                    const PipelineOptions &options) {
  buildVyreToGPUPipeline(pm, options);
  pm.addPass(createConvertVyreGPUToSPIRVPass());
}

void vyre::registerVyrePasses(std::function<PipelineOptions()> getOptions) {
  registerVyreImportPasses();
  registerVyreTransformsPasses();
  registerVyreOptimizerPasses();
  registerVyreConversionPasses();
  PassPipelineRegistration<>(
      "vyre-to-gpu", "Lowers kernels to the gpu dialect",
      [=](OpPassManager &pm) { buildVyreToGPUPipeline(pm, getOptions()); });
  PassPipelineRegistration<>(
      "vyre-to-spirv", "Lowers kernels to the spirv dialect",
      [=](OpPassManager &pm) { buildVyreToSPIRVPipeline(pm, getOptions()); });
}

void vyre::registerVyreDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, func::FuncDialect, gpu::GPUDialect,
                  index::IndexDialect, math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, spirv::SPIRVDialect, ub::UBDialect,
                  vector::VectorDialect, VyreDialect>();
  registerHostOps(registry);
  registerVyreStdlib(registry);
}

LogicalResult vyre::expandToCore(ModuleOp module, const Target &target) {
  if (isLowered(module))
    return emitError(module.getLoc(), "the module is already lowered");
  PassManager expansion(module.getContext()), flattening(module.getContext());
  expansion.enableVerifier(false);
  flattening.enableVerifier(false);
  expansion.addPass(createSetTargetPass({printTarget(target)}));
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
    pm.addPass(createSetTargetPass({printTarget(*target)}));
  buildVyreToSPIRVPipeline(pm, options);
  OwningOpRef<ModuleOp> lowered = module.clone();
  if (failed(pm.run(*lowered)))
    return nullptr;
  return lowered;
}

FailureOr<std::vector<uint8_t>>
vyre::compileToBundle(ModuleOp module, ArrayRef<Target> targets,
                      const PipelineOptions &options) {
  SmallVector<OwningOpRef<ModuleOp>> variants;
  auto add = [&](const Target &target) {
    return success(
        bool(variants.emplace_back(lowerToSPIRV(module, target, options))));
  };
  for (const Target &target : targets)
    if (failed(add(target)))
      return failure();

  if (targets.empty()) {
    Target target = lookupTarget(module);
    if (failed(add(target)))
      return failure();
    if (!isLowered(module) && hasUncheckedLoops(*variants.front())) {
      target.checkLoops = true;
      if (failed(add(target)))
        return failure();
    }
  }
  return serializeBundle(llvm::map_to_vector(
      variants, [](const OwningOpRef<ModuleOp> &variant) { return *variant; }));
}
