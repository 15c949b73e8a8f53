//===- BufferizeHost.cpp - Memory for the host's tensors ------------------===//

#include "vyre/Analysis/Contains.h"
#include "vyre/Host/HostOps.h"
#include "vyre/Host/Passes.h"

#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Dialect/Arith/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferViewFlowOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/FuncBufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/AllocationOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/SubsetInsertionOpInterfaceImpl.h"
#include "mlir/Dialect/Vector/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Vector/Transforms/SubsetOpInterfaceImpl.h"
#include "mlir/Pass/PassManager.h"

namespace vyre {
#define GEN_PASS_DEF_BUFFERIZEHOSTPASS
#include "vyre/Host/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

static bool hasTensors(func::FuncOp function) {
  return llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<TensorType>) ||
         containsAny(function, hasType<TensorType>);
}

/// Keeps upstream's deallocation away from the host code's own memory. That is
/// all of it but a program's result, which no op could free.
static void markOwnMemory(Operation *op) {
  if (isa<memref::AllocOp>(op) &&
      llvm::all_of(
          op->getUsers(),
          llvm::IsaPred<InvokeOp, memref::LoadOp, bufferization::ToTensorOp>))
    return;
  if (hasEffect<MemoryEffects::Allocate>(op) ||
      hasEffect<MemoryEffects::Free>(op))
    op->setAttr(bufferization::BufferizationDialect::kManualDeallocation,
                UnitAttr::get(op->getContext()));
}

/// Upstream's deallocation has a caller free each memref that it is given, and
/// needs to know what each op does to memory.
static bool hasUnknownOwners(func::FuncOp function) {
  auto returnsMemRef = [](TypeRange results) {
    return llvm::any_of(results, llvm::IsaPred<BaseMemRefType>);
  };
  return returnsMemRef(function.getResultTypes()) ||
         function.getBody()
             .walk([&](Operation *op) {
               bool isKnown =
                   isa<CallOpInterface>(op)
                       ? !returnsMemRef(op->getResultTypes())
                       : isa<MemoryEffectOpInterface>(op) ||
                             op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
               return isKnown ? WalkResult::advance() : WalkResult::interrupt();
             })
             .wasInterrupted();
}

/// Upstream would copy a tensor for a function that it cannot see, such as
/// `printMemrefF32`, but it cannot copy one of unknown rank.
static void markUnrankedAsRead(func::FuncOp declaration) {
  StringRef access = bufferization::BufferizationDialect::kBufferAccessAttrName;
  for (auto [position, type] : llvm::enumerate(declaration.getArgumentTypes()))
    if (isa<UnrankedTensorType>(type) &&
        !declaration.getArgAttr(position, access))
      declaration.setArgAttr(position, access,
                             StringAttr::get(type.getContext(), "read"));
}

static void addBufferization(OpPassManager &pm) {
  using enum bufferization::LayoutMapOption;
  bufferization::OneShotBufferizePassOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.bufferizeFunctionBoundaries = true;
  options.functionBoundaryTypeConversion = IdentityLayoutMap;
  options.unknownTypeConversion = IdentityLayoutMap;
  pm.addPass(bufferization::createOneShotBufferizePass(options));
}

static void addLowering(OpPassManager &pm) {
  pm.addPass(bufferization::createLowerDeallocationsPass());
  pm.addPass(createConvertBufferizationToMemRefPass());
  // Bufferization fills and copies with linalg's ops.
  pm.addNestedPass<func::FuncOp>(createConvertLinalgToLoopsPass());
}

namespace {
struct BufferizeHost : vyre::impl::BufferizeHostPassBase<BufferizeHost> {
  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager pm(ModuleOp::getOperationName());
    addBufferization(pm);
    addLowering(pm);
    pm.getDependentDialects(registry);
    arith::registerBufferDeallocationOpInterfaceExternalModels(registry);
    arith::registerBufferViewFlowOpInterfaceExternalModels(registry);
    arith::registerBufferizableOpInterfaceExternalModels(registry);
    bufferization::func_ext::registerBufferizableOpInterfaceExternalModels(
        registry);
    cf::registerBufferDeallocationOpInterfaceExternalModels(registry);
    cf::registerBufferizableOpInterfaceExternalModels(registry);
    linalg::registerBufferizableOpInterfaceExternalModels(registry);
    memref::registerAllocationOpInterfaceExternalModels(registry);
    scf::registerBufferDeallocationOpInterfaceExternalModels(registry);
    scf::registerBufferizableOpInterfaceExternalModels(registry);
    tensor::registerBufferizableOpInterfaceExternalModels(registry);
    tensor::registerSubsetOpInterfaceExternalModels(registry);
    vector::registerBufferizableOpInterfaceExternalModels(registry);
    vector::registerSubsetOpInterfaceExternalModels(registry);
  }

  LogicalResult bufferize(ModuleOp module) {
    SmallVector<func::FuncOp> functions(
        llvm::make_filter_range(module.getOps<func::FuncOp>(), hasTensors));
    if (functions.empty())
      return success();
    bool frees = llvm::none_of(functions, hasUnknownOwners);
    for (func::FuncOp function : functions) {
      function.walk(markOwnMemory);
      if (function.isExternal())
        markUnrankedAsRead(function);
    }

    OpPassManager bufferization(ModuleOp::getOperationName()),
        deallocation(func::FuncOp::getOperationName()),
        lowering(ModuleOp::getOperationName());
    addBufferization(bufferization);
    deallocation.addPass(
        bufferization::createOwnershipBasedBufferDeallocationPass());
    addLowering(lowering);
    if (failed(runPipeline(bufferization, module)))
      return failure();
    for (func::FuncOp function : functions)
      if (frees && failed(runPipeline(deallocation, function)))
        return failure();
    return runPipeline(lowering, module);
  }

  void runOnOperation() override {
    if (failed(bufferize(getOperation())))
      signalPassFailure();
  }
};
} // namespace
