//===- signal-opt.cpp - Lowers the signal dialect to vyre -----------------===//
//
// One op becomes a kernel of its own, and the other a call of the library.
//
//===----------------------------------------------------------------------===//

#include "vyre/Host/HostOps.h"
#include "vyre/Registration.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

#include "SignalDialect.h.inc"
#define GET_OP_CLASSES
#include "SignalOps.h.inc"

#include "SignalDialect.cpp.inc"
#define GET_OP_CLASSES
#include "SignalOps.cpp.inc"

using namespace mlir;
using namespace samples;

void SignalDialect::initialize() { addOperations<ClipOp, MedianOp>(); }

static constexpr int32_t workgroupSize = 256;
static constexpr StringLiteral clipKernel = "signal.clip";

/// An invocation past the end has no effect, since its one store is dropped.
static void buildClipKernel(ImplicitLocOpBuilder &b) {
  SmallVector<Type> types = {
      vyre::BufferType::get(b.getF32Type(), vyre::Access::ReadWrite),
      b.getF32Type()};
  SmallVector<StringRef> names = {"samples", "limit"};
  auto kernel =
      vyre::KernelOp::create(b, clipKernel, types, names, workgroupSize);
  Value samples = kernel.getArgument(0), limit = kernel.getArgument(1);

  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(&kernel.front());
  Value i = vyre::GlobalIdOp::create(b, vyre::Dimension::X);
  Value sample = vyre::LoadOp::create(b, samples, i).getResult(0);
  Value clipped = arith::MinNumFOp::create(b, sample, limit);
  vyre::StoreOp::create(b, clipped, samples, i);
  vyre::ReturnOp::create(b);
}

static LogicalResult lowerClip(ClipOp op, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value count = memref::DimOp::create(b, op.getSamples(), 0);
  Value grid = arith::CeilDivUIOp::create(
      b, count, arith::ConstantIndexOp::create(b, workgroupSize));
  rewriter.replaceOpWithNewOp<vyre::InvokeOp>(
      op, clipKernel, grid, op->getOperands(), ValueRange(), nullptr);
  return success();
}

static LogicalResult lowerMedian(MedianOp op, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value count = memref::DimOp::create(b, op.getSamples(), 0);
  Value sorted = memref::AllocOp::create(
      b, MemRefType::get(ShapedType::kDynamic, b.getF32Type()), count);
  vyre::InvokeLibraryOp::create(b, "sort.radix",
                                vyre::NamedValue{"keys", op.getSamples()},
                                vyre::NamedValue{"sorted_keys", sorted});
  Value middle =
      arith::DivUIOp::create(b, count, arith::ConstantIndexOp::create(b, 2));
  Value median = memref::LoadOp::create(b, sorted, middle);
  memref::DeallocOp::create(b, sorted);
  rewriter.replaceOp(op, median);
  return success();
}

namespace {
struct SignalToVyre : PassWrapper<SignalToVyre, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SignalToVyre)

  StringRef getArgument() const override { return "signal-to-vyre"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<memref::MemRefDialect, vyre::VyreDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    // vyre compiles only the kernels that are invoked.
    auto builder =
        ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
    buildClipKernel(builder);
    RewritePatternSet patterns(&getContext());
    patterns.add(lowerClip).add(lowerMedian);
    walkAndApplyPatterns(module, std::move(patterns));
  }
};
} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<SignalDialect>();
  vyre::registerAllVyreDialects(registry);
  vyre::registerAllVyrePasses();
  PassRegistration<SignalToVyre>();
  return asMainReturnCode(
      MlirOptMain(argc, argv, "signal's driver\n", registry));
}
