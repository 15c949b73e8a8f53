//===- HostToLLVM.cpp - The pipeline for host code ------------------------===//

#include "vyre/Host/Passes.h"
#include "vyre/Import/Passes.h"
#include "vyre/Linalg/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace vyre {
#define GEN_PASS_DEF_CHECKHOSTLOWEREDPASS
#define GEN_PASS_DEF_EXPANDCOLLAPSESPASS
#include "vyre/Host/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

namespace {
struct ExpandCollapses : vyre::impl::ExpandCollapsesPassBase<ExpandCollapses> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateCollapseExpansionPatterns(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

struct CheckHostLowered
    : vyre::impl::CheckHostLoweredPassBase<CheckHostLowered> {
  void runOnOperation() override {
    // Each op that was not lowered leaves casts beside it. Report the op, and
    // not a cast.
    Operation *found = nullptr;
    getOperation().getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!isa_and_present<LLVM::LLVMDialect>(op->getDialect()) &&
          (!found || (isa<UnrealizedConversionCastOp>(found) &&
                      !isa<UnrealizedConversionCastOp>(op))))
        found = op;
    });
    if (!found)
      return markAllAnalysesPreserved();
    emitError(found->getLoc(), "'")
        << found->getName()
        << "' is not supported in host code; lower it first";
    signalPassFailure();
  }
};
} // namespace

void vyre::buildVyreToLLVMPipeline(OpPassManager &pm,
                                   const PipelineOptions &options) {
  pm.addPass(createInlineAsyncPass());
  pm.addPass(createConvertLinalgToVyrePass());
  pm.addPass(createConvertGPUToVyrePass());
  pm.addPass(createBufferizeHostPass());
  pm.addPass(createConvertVyreHostToRuntimePass({options.optimize}));
  pm.addNestedPass<func::FuncOp>(vector::createLowerVectorMaskPass());
  pm.addNestedPass<func::FuncOp>(vector::createLowerVectorMultiReductionPass());
  pm.addPass(createConvertVectorToSCFPass());
  pm.addPass(createConvertComplexToStandardPass());
  // LLVM has a power of a float only for exponents of up to 32 bits.
  pm.addPass(createConvertMathToFuncs({.minWidthOfFPowIExponent = 33}));
  pm.addPass(memref::createExpandReallocPass());
  pm.addPass(memref::createExpandOpsPass());
  pm.addPass(createExpandCollapsesPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createConvertVectorToLLVMPass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertMathToLLVMPass());
  pm.addPass(createConvertMathToLibmPass());
  pm.addPass(createConvertComplexToLLVMPass());
  pm.addPass(createFinalizeMemRefToLLVMConversionPass());
  pm.addPass(createConvertFuncToLLVMPass());
  pm.addPass(createArithToLLVMConversionPass());
  pm.addPass(createConvertControlFlowToLLVMPass());
  pm.addPass(createConvertIndexToLLVMPass());
  pm.addPass(createUBToLLVMConversionPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  pm.addPass(createCheckHostLoweredPass());
}
