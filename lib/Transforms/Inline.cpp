//===- Inline.cpp - Inlines every call ------------------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace vyre {
#define GEN_PASS_DEF_INLINEPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// Adds the call site to the locations of the ops that vyre-check-uniformity
/// may refuse. Doing so for every op would take as much memory as the ops do.
static void noteCaller(Operation *inlined, Location caller) {
  inlined->walk([&](BarrierOp barrier) {
    barrier->setLoc(CallSiteLoc::get(barrier.getLoc(), caller));
  });
}

/// Upstream's inliner would refuse a read_write buffer that is passed to a
/// helper that only reads it, and would canonicalize.
static LogicalResult inlineCalls(Operation *root, SymbolTable &symbols,
                                 DenseSet<Operation *> &callers) {
  callers.insert(root);
  WalkResult result = root->walk([&](CallOp call) -> WalkResult {
    auto callee = symbols.lookup<FuncOp>(call.getCallee());
    if (callers.contains(callee))
      return call.emitOpError("makes ") << call.getCalleeAttr() << " recursive";
    if (failed(inlineCalls(callee, symbols, callers)))
      return WalkResult::interrupt();

    OpBuilder builder(call);
    IRMapping mapping;
    mapping.map(callee.getArguments(), call.getArguments());
    for (Operation &op : callee.front().without_terminator())
      noteCaller(builder.clone(op, mapping), call.getLoc());
    for (auto [result, value] : llvm::zip_equal(
             call.getResults(), callee.front().back().getOperands()))
      result.replaceAllUsesWith(mapping.lookup(value));
    call.erase();
    return WalkResult::advance();
  });
  callers.erase(root);
  return failure(result.wasInterrupted());
}

/// Each call has brought its own copy of the helper's tables.
static void mergeTables(KernelOp kernel) {
  DenseMap<Attribute, TableOp> merged;
  kernel.walk([&](TableOp table) {
    auto [first, isNew] = merged.try_emplace(table.getValues(), table);
    if (isNew)
      return;
    first->second->moveBefore(&kernel.front(), kernel.front().begin());
    table.replaceAllUsesWith(first->second.getResult());
    table.erase();
  });
}

namespace {
struct Inline : vyre::impl::InlinePassBase<Inline> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    WalkResult early = module.walk([](ReturnOp op) -> WalkResult {
      if (isa<IfOp, LoopOp>(op->getParentOp()))
        return op.emitOpError("must first be lowered by vyre-lower-exits");
      return WalkResult::advance();
    });
    if (early.wasInterrupted())
      return signalPassFailure();

    SymbolTable symbols(module);
    DenseSet<Operation *> callers;
    for (KernelOp kernel : module.getOps<KernelOp>()) {
      if (failed(inlineCalls(kernel, symbols, callers)))
        return signalPassFailure();
      mergeTables(kernel);
    }
    for (FuncOp helper : llvm::make_early_inc_range(module.getOps<FuncOp>()))
      helper.erase();
  }
};
} // namespace
