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

/// Upstream's inliner would refuse a read_write buffer that is passed to a
/// helper that only reads it, and would canonicalize.
static void inlineCalls(Operation *root, SymbolTable &symbols) {
  root->walk([&](CallOp call) {
    auto callee = symbols.lookup<FuncOp>(call.getCallee());
    inlineCalls(callee, symbols);

    OpBuilder builder(call);
    IRMapping mapping;
    mapping.map(callee.getArguments(), call.getArguments());
    for (Operation &op : callee.front().without_terminator())
      builder.clone(op, mapping);
    for (auto [result, value] : llvm::zip_equal(
             call.getResults(), callee.front().back().getOperands()))
      result.replaceAllUsesWith(mapping.lookup(value));
    call.erase();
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
    for (KernelOp kernel : module.getOps<KernelOp>())
      inlineCalls(kernel, symbols);
    for (FuncOp helper : llvm::make_early_inc_range(module.getOps<FuncOp>()))
      helper.erase();
  }
};
} // namespace
