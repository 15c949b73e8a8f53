//===- Simplify.cpp - Folds, merges and removes ops -----------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/FoldUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace vyre {
#define GEN_PASS_DEF_SIMPLIFYPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// The patterns of `scf.if` that clean up after early exits. Those left out
/// merge branches, or take time quadratic in the size of the kernel.
static bool isWanted(const RewritePattern &pattern) {
  return llvm::any_of(
      ArrayRef<StringRef>{"RemoveStaticCondition", "RemoveEmptyElseBranch",
                          "ConvertTrivialIfToSelect"},
      [&](StringRef name) { return pattern.getDebugName().ends_with(name); });
}

static void removeDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && isOpTriviallyDead(op))
      op->erase();
  });
}

/// After each change, the greedy driver searches the ops around it for effects,
/// which is quadratic in a long run of arithmetic. Folding everything in one
/// walk first leaves the driver few changes to make.
static void foldOnce(Operation *root) {
  OperationFolder folder(root->getContext());
  root->walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::ConstantLike>())
      folder.insertKnownConstant(op);
    else if (op != root)
      (void)folder.tryToFold(op);
  });
}

namespace {
struct Simplify : vyre::impl::SimplifyPassBase<Simplify> {
  using SimplifyPassBase::SimplifyPassBase;

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet candidates(context);
    scf::IfOp::getCanonicalizationPatterns(candidates, context);
    llvm::erase_if(candidates.getNativePatterns(),
                   [](const auto &pattern) { return !isWanted(*pattern); });
    for (RegisteredOperationName name :
         context->getRegisteredOperationsByDialect(
             VyreDialect::getDialectNamespace()))
      name.getCanonicalizationPatterns(candidates, context);
    patterns = std::move(candidates);
    return success();
  }

  void runOnOperation() override {
    if (optimize)
      foldOnce(getOperation());
    removeDeadOps(getOperation());
    if (!optimize)
      return;
    GreedyRewriteConfig config;
    config.setUseTopDownTraversal().setRegionSimplificationLevel(
        GreedySimplifyRegionLevel::Disabled);
    // The code is right whether or not it has reached a fixed point.
    (void)applyPatternsGreedily(getOperation(), patterns, config);
    IRRewriter rewriter(&getContext());
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, getOperation());
  }

  FrozenRewritePatternSet patterns;
};
} // namespace
