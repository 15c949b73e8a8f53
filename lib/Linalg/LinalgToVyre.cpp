//===- LinalgToVyre.cpp - Functions on tensors to programs ----------------===//

#include "Converter.h"
#include "Decompositions.h"
#include "HostCode.h"
#include "vyre/Analysis/Contains.h"
#include "vyre/Import/Passes.h"
#include "vyre/Linalg/Passes.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Tensor/IR/TensorInferTypeOpInterfaceImpl.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTLINALGTOVYREPASS
#include "vyre/Linalg/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::tensors;

void vyre::registerTensorDialects(DialectRegistry &registry) {
  registry.insert<bufferization::BufferizationDialect, linalg::LinalgDialect,
                  tensor::TensorDialect, tosa::TosaDialect>();
  tensor::registerInferTypeOpInterfaceExternalModels(registry);
  registry.addExtension(+[](MLIRContext *context, func::FuncDialect *) {
    context->loadDialect<bufferization::BufferizationDialect>();
  });
  registry.addExtension(+[](MLIRContext *context, tosa::TosaDialect *) {
    context->loadDialect<index::IndexDialect, linalg::LinalgDialect>();
  });
}

bool vyre::isTensorFunction(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  auto isTensor = llvm::IsaPred<TensorType>;
  return function && !function.isExternal() && function.getNumResults() != 0 &&
         (llvm::any_of(function.getArgumentTypes(), isTensor) ||
          llvm::any_of(function.getResultTypes(), isTensor)) &&
         DeviceCode().contains(function);
}

static LogicalResult simplify(func::FuncOp function, SymbolTable &symbols) {
  if (failed(inlineCalls(function, symbols)) ||
      failed(expandComplexOps(function)))
    return failure();
  RewritePatternSet patterns(function.getContext());
  populateKernelNormalizationPatterns(patterns);
  populateDecompositionPatterns(patterns);
  // What is left over is refused later, at the op. Upstream folds some ops on
  // tensors of dynamic shape to constants, which cannot have one.
  (void)applyPatternsGreedily(
      function, std::move(patterns),
      GreedyRewriteConfig()
          .enableFolding(false)
          .setUseTopDownTraversal()
          .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled));
  return success();
}

static bool hasOpOf(Operation *root, StringRef dialect) {
  return containsAny(root, [&](Operation *op) {
    return op->getName().getDialectNamespace() == dialect;
  });
}

static bool hasTensorWork(func::FuncOp function) {
  return hasOpOf(function, "linalg") ||
         containsAny(function, [](Operation *op) {
           return llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
         });
}

namespace {
struct ConvertLinalgToVyre
    : vyre::impl::ConvertLinalgToVyrePassBase<ConvertLinalgToVyre> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<affine::AffineDialect>();
  }

  LogicalResult lowerTosa(func::FuncOp function) {
    OpPassManager pm(func::FuncOp::getOperationName());
    pm.addPass(tosa::createTosaOptionalDecompositionsPass());
    pm.addPass(createCanonicalizerPass());
    pm.addPass(tosa::createTosaInferShapesPass());
    pm.addPass(tosa::createTosaMakeBroadcastablePass());
    pm.addPass(createTosaToSCFPass());
    pm.addPass(tosa::createTosaToLinalgNamed());
    pm.addPass(createCanonicalizerPass());
    pm.addPass(tosa::createTosaMakeBroadcastablePass());
    pm.addPass(tosa::createTosaToLinalg());
    pm.addPass(createTosaToTensorPass());
    pm.addPass(createTosaToArithPass({.includeApplyRescale = true}));
    return runPipeline(pm, function);
  }

  LogicalResult convert(ModuleOp module) {
    SmallVector<func::FuncOp> onDevice, onHost;
    for (auto function : module.getOps<func::FuncOp>()) {
      if (hasOpOf(function, "tosa") && failed(lowerTosa(function)))
        return failure();
      if (isTensorFunction(function))
        onDevice.push_back(function);
      else if (hasTensorWork(function))
        onHost.push_back(function);
    }
    if (onDevice.empty() && onHost.empty())
      return success();

    SymbolTable symbols(module);
    KernelSet kernels(symbols);
    auto build = [&](func::FuncOp function) -> FailureOr<BuiltProgram> {
      OpBuilder detached(&getContext());
      BuiltProgram built{
          ProgramOp::create(detached, function.getLoc(), function.getName()),
          {}};
      if (failed(simplify(function, symbols)) ||
          failed(Converter(*built.program, kernels, lookupTarget(module))
                     .convert(function, built.shapes)))
        return failure();
      return built;
    };
    for (func::FuncOp function : onHost)
      if (failed(outlineFromHost(function, symbols, build)))
        return failure();
    SmallVector<BuiltProgram> programs;
    for (func::FuncOp function : llvm::make_filter_range(
             onDevice, std::mem_fn(&func::FuncOp::isPublic))) {
      FailureOr<BuiltProgram> built = build(*OwningOpRef(function.clone()));
      if (failed(built))
        return failure();
      programs.push_back(std::move(*built));
    }
    for (func::FuncOp function : onDevice)
      symbols.erase(function);
    for (BuiltProgram &built : programs)
      symbols.insert(built.program.release());
    // Sizes are worked out again wherever they are needed.
    OpPassManager tidying(ModuleOp::getOperationName());
    tidying.addNestedPass<ProgramOp>(createCSEPass());
    tidying.addNestedPass<KernelOp>(createCSEPass());
    return runPipeline(tidying, module);
  }

  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }
};
} // namespace
