//===- InlineAsync.cpp - Tasks that run where they are made ---------------===//

#include "vyre/Host/Passes.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/IR/PatternMatch.h"

namespace vyre {
#define GEN_PASS_DEF_INLINEASYNCPASS
#include "vyre/Host/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// Puts a value in an `!async.value`, or takes it out. Such casts cancel.
static Value rewrap(OpBuilder &builder, Location loc, Type type,
                    ValueRange contents) {
  SmallVector<Value> results;
  builder.createOrFold<UnrealizedConversionCastOp>(results, loc, type,
                                                   contents);
  return results.front();
}

static void inlineTask(IRRewriter &rewriter, async::ExecuteOp op) {
  Block &body = *op.getBody();
  Operation *yield = body.getTerminator();
  SmallVector<Value> arguments, results;
  for (auto [operand, type] :
       llvm::zip_equal(op.getBodyOperands(), body.getArgumentTypes()))
    arguments.push_back(rewrap(rewriter, op.getLoc(), type, operand));
  rewriter.inlineBlockBefore(&body, op, arguments);
  results.push_back(rewrap(rewriter, op.getLoc(), op.getToken().getType(), {}));
  for (auto [value, type] :
       llvm::zip_equal(yield->getOperands(), op.getBodyResults().getTypes()))
    results.push_back(rewrap(rewriter, op.getLoc(), type, value));
  rewriter.eraseOp(yield);
  rewriter.replaceOp(op, results);
}

namespace {
struct InlineAsync : vyre::impl::InlineAsyncPassBase<InlineAsync> {
  void runOnOperation() override {
    SmallVector<Operation *> ops;
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<async::AwaitOp, async::ExecuteOp>(op))
        ops.push_back(op);
    });
    if (ops.empty())
      return markAllAnalysesPreserved();
    IRRewriter rewriter(&getContext());
    for (Operation *op : ops) {
      rewriter.setInsertionPoint(op);
      if (auto task = dyn_cast<async::ExecuteOp>(op))
        inlineTask(rewriter, task);
      else if (op->getNumResults() == 0)
        rewriter.eraseOp(op);
      else
        rewriter.replaceOp(op,
                           rewrap(rewriter, op->getLoc(),
                                  op->getResultTypes()[0], op->getOperands()));
    }
    getOperation()->walk([](UnrealizedConversionCastOp cast) {
      if (cast->use_empty())
        cast.erase();
    });
  }
};
} // namespace
