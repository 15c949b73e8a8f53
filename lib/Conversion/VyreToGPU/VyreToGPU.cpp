//===- VyreToGPU.cpp - Kernels to gpu.modules -----------------------------===//

#include "KernelFrame.h"
#include "Log.h"
#include "TargetLimits.h"
#include "vyre/Conversion/Passes.h"
#include "vyre/Dialect/Parameters.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTVYRETOGPUPASS
#include "vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// The value of an id, a length or an assumption. Null for any other op.
static Value lowerQuery(Emitter &e, Operation *op, KernelOp kernel,
                        KernelFrame &frame) {
  auto toWord = [&](Value index) {
    return e.emit<arith::IndexCastUIOp>(e.getI32Type(), index);
  };
  auto getWorkgroupId = [&](Dimension dimension) {
    return toWord(gpu::BlockIdOp::create(e, gpu::Dimension(dimension))) +
           frame.getBaseWorkgroup(dimension);
  };
  auto getExtent = [&](Dimension dimension) {
    return kernel.getWorkgroupSize()[unsigned(dimension)];
  };
  IntegerAttr noBound;
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](LengthOp query) {
        return frame.getMemory(query.getMemory()).length;
      })
      .Case([](AssumeUniformOp assumption) { return assumption.getValue(); })
      .Case([&](GlobalIdOp id) {
        Expr first =
            getWorkgroupId(id.getDimension()) * getExtent(id.getDimension());
        return first + frame.emitLocalId(e, id.getDimension());
      })
      .Case(
          [&](LocalIdOp id) { return frame.emitLocalId(e, id.getDimension()); })
      .Case([&](WorkgroupIdOp id) { return getWorkgroupId(id.getDimension()); })
      .Case([&](WorkgroupSizeOp id) {
        return e.i32(getExtent(id.getDimension()));
      })
      .Case([&](NumWorkgroupsOp id) {
        return frame.getGridSize(id.getDimension());
      })
      .Case([&](LocalIndexOp) { return frame.emitLocalIndex(e); })
      .Case([&](LaneIdOp) { return toWord(gpu::LaneIdOp::create(e, noBound)); })
      .Case([&](SubgroupIdOp) {
        return toWord(gpu::SubgroupIdOp::create(e, noBound));
      })
      .Case([&](SubgroupSizeOp) {
        return toWord(gpu::SubgroupSizeOp::create(e, noBound));
      })
      .Case([&](NumSubgroupsOp) {
        return toWord(gpu::NumSubgroupsOp::create(e, noBound));
      })
      .Default(Value());
}

static void lowerBody(KernelOp kernel, KernelFrame &frame) {
  // The frame holds values that are results of the kernel's own loads, such as
  // a length from the device. So no op is replaced until all have been lowered.
  SmallVector<std::pair<Operation *, Emitter::Values>> lowered;
  kernel.walk([&](Operation *op) {
    Emitter e(op);
    if (Value memory = getAccessedMemory(op))
      lowered.emplace_back(op, lowerAccess(e, op, frame.getMemory(memory)));
    else if (Value value = lowerQuery(e, op, kernel, frame))
      lowered.emplace_back(op, Emitter::Values{value});
  });
  // Users go first: a replacement may be the result of an earlier op.
  for (auto &[op, values] : llvm::reverse(lowered)) {
    op->replaceAllUsesWith(values);
    op->erase();
  }
  kernel.walk([](Operation *op) {
    if (isa<ArrayOp, TableOp>(op))
      op->erase();
  });
}

static LogicalResult convertKernel(KernelOp kernel, const Target &target) {
  WalkResult unready = kernel.walk([](Operation *op) -> WalkResult {
    if (isa<CallOp, IfOp, LoopOp, VarOp>(op))
      return op->emitOpError("must be lowered before convert-vyre-to-gpu");
    return WalkResult::advance();
  });
  if (unready.wasInterrupted() || failed(checkTargetLimits(kernel, target)))
    return failure();

  Emitter e(kernel);
  auto module = gpu::GPUModuleOp::create(e, kernel.getSymName());
  module.setVisibility(kernel.getVisibility());
  module->setAttr(VyreDialect::abiAttrName,
                  KernelAbiAttr::get(
                      e.getContext(), kernel.getArgNames(),
                      kernel.getFunctionType(), kernel.getWorkgroupSizeAttr(),
                      kernel.getFullSubgroups(), getSharedBytes(kernel),
                      Loops::Unchecked, kernel.getWidenedBy().value_or(1)));
  if (Attribute lanes = kernel->getAttr(VyreDialect::minSubgroupSizeAttrName))
    module->setAttr(VyreDialect::minSubgroupSizeAttrName, lanes);
  if (Attribute parameters = getPresentationAttrs(kernel))
    module->setAttr(VyreDialect::parametersAttrName, parameters);
  FailureOr<SmallVector<Attribute>> messages = lowerMessages(kernel);
  if (failed(messages))
    return failure();
  if (!messages->empty())
    module->setAttr(VyreDialect::messagesAttrName, e.getArrayAttr(*messages));
  KernelFrame frame(kernel, module, target);
  lowerBody(kernel, frame);
  frame.finish();
  kernel.erase();
  return success();
}

namespace {
struct ConvertVyreToGPU
    : vyre::impl::ConvertVyreToGPUPassBase<ConvertVyreToGPU> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    Target target = lookupTarget(module);
    for (KernelOp kernel :
         llvm::make_early_inc_range(module.getOps<KernelOp>()))
      if (failed(convertKernel(kernel, target)))
        return signalPassFailure();
  }
};
} // namespace
