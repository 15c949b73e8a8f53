//===- Normalize.cpp - Fewer kinds of op, in one block --------------------===//

#include "Import.h"
#include "vyre/Dialect/Limits.h"
#include "vyre/Import/Passes.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace vyre;

//===----------------------------------------------------------------------===//
// Branches and calls
//===----------------------------------------------------------------------===//

/// Upstream's lifting of `cf` to `scf` casts a switch's flag to `index`, which
/// loses wide or negative cases. So such a switch is rewritten to switch on the
/// case's position.
static void numberCases(cf::SwitchOp op) {
  std::optional<DenseIntElementsAttr> cases = op.getCaseValues();
  if (!cases || (op.getFlag().getType().getWidth() <= 32 &&
                 llvm::none_of(*cases, std::mem_fn(&APInt::isNegative))))
    return;
  Emitter e(op);
  SmallVector<int32_t> numbers;
  Value chosen = e.i32(cases->size());
  for (const APInt &value : *cases) {
    Value wanted = arith::ConstantOp::create(
        e, e.getIntegerAttr(op.getFlag().getType(), value));
    chosen = (e(op.getFlag()) == wanted).select(numbers.size(), chosen);
    numbers.push_back(numbers.size());
  }
  op.getFlagMutable().assign(chosen);
  op.setCaseValuesAttr(e.getI32VectorAttr(numbers));
}

static LogicalResult liftBranches(Operation *root) {
  root->walk(numberCases);
  IRRewriter rewriter(root->getContext());
  ControlFlowToSCFTransformation lifting;
  WalkResult result = root->walk([&](Operation *op) -> WalkResult {
    for (Region &region : op->getRegions()) {
      if (region.empty() || region.hasOneBlock())
        continue;
      (void)eraseUnreachableBlocks(rewriter, region);
      DominanceInfo dominance;
      if (failed(transformCFGToSCF(region, lifting, dominance)))
        return WalkResult::interrupt();
      if (!region.hasOneBlock())
        return op->emitOpError("has branches that cannot be structured");
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// Replaces `op` with a block, whose terminator gives the results.
static void replaceWithBlock(RewriterBase &rewriter, Operation *op,
                             Block &block, ValueRange arguments = {}) {
  Operation *terminator = block.getTerminator();
  rewriter.inlineBlockBefore(&block, op, arguments);
  rewriter.replaceOp(op, terminator->getOperands());
  rewriter.eraseOp(terminator);
}

namespace {
/// Upstream's inliner passes over a recursive call, and has no limit on growth.
class Inliner {
public:
  Inliner(SymbolTable &scope, llvm::SetVector<Operation *> &helpers)
      : scope(scope), helpers(helpers) {}

  /// `depth` counts the regions around the function's body, in its callers.
  LogicalResult flatten(Operation *function, unsigned depth);

private:
  LogicalResult inlineCall(func::CallOp call, unsigned depth);

  SymbolTable &scope;
  llvm::SetVector<Operation *> &helpers;
  llvm::SetVector<Operation *> callers;
  uint64_t numInlinedOps = 0;
};
} // namespace

LogicalResult Inliner::flatten(Operation *function, unsigned depth) {
  if (failed(liftBranches(function)))
    return failure();
  // Not a walk: branches and calls can nest deeper than the stack allows one.
  SmallVector<std::pair<Operation *, unsigned>> pending = {{function, depth}};
  while (!pending.empty()) {
    auto [parent, level] = pending.pop_back_val();
    if (level > maxNesting)
      return emitError(parent->getLoc(), "the nesting depth is ")
             << level << "; the limit is " << maxNesting;
    for (Region &region : parent->getRegions())
      for (Operation &op : llvm::make_early_inc_range(region.getOps())) {
        if (op.getNumRegions() != 0)
          pending.emplace_back(&op, level + 1);
        else if (auto call = dyn_cast<func::CallOp>(op);
                 call && failed(inlineCall(call, level)))
          return failure();
      }
  }
  return success();
}

LogicalResult Inliner::inlineCall(func::CallOp call, unsigned depth) {
  auto callee = scope.lookup<func::FuncOp>(call.getCallee());
  if (!callee || callee.isExternal())
    return call.emitOpError("in a kernel needs the body of ")
           << call.getCalleeAttr();
  if (!callers.insert(callee))
    return call.emitOpError("makes ") << call.getCalleeAttr() << " recursive";
  if (callers.size() > maxCallDepth)
    return emitError(call.getLoc(), "the call depth is ")
           << callers.size() << "; the limit is " << maxCallDepth;
  helpers.insert(callee);

  OwningOpRef<func::FuncOp> copy = callee.clone();
  copy->walk([&](Operation *op) {
    ++numInlinedOps;
    if (isa<gpu::BarrierOp, gpu::AllReduceOp>(op))
      op->setLoc(CallSiteLoc::get(op->getLoc(), call.getLoc()));
  });
  if (numInlinedOps > maxInlinedOps)
    return emitError(call.getLoc(),
                     "the number of ops after inlining is above the limit, ")
           << maxInlinedOps;
  if (failed(flatten(*copy, depth)))
    return failure();
  callers.pop_back();
  IRRewriter rewriter(call);
  replaceWithBlock(rewriter, call, copy->front(), call.getOperands());
  return success();
}

//===----------------------------------------------------------------------===//
// Patterns
//===----------------------------------------------------------------------===//

template <typename Op>
static LogicalResult dissolve(Op op, PatternRewriter &rewriter) {
  if (!op->getRegion(0).hasOneBlock())
    return rewriter.notifyMatchFailure(op, "has branches");
  replaceWithBlock(rewriter, op, op->getRegion(0).front());
  return success();
}

static LogicalResult expandSwitch(scf::IndexSwitchOp op,
                                  PatternRewriter &rewriter) {
  if (op.getCases().empty()) {
    replaceWithBlock(rewriter, op, op.getDefaultBlock());
    return success();
  }
  // A tree, so that the nesting grows only with the logarithm of the cases.
  SmallVector<std::pair<int64_t, Region *>> cases;
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions()))
    cases.emplace_back(value, &region);
  llvm::sort(cases);
  Location loc = op.getLoc();
  auto compare = [&](arith::CmpIPredicate predicate, int64_t value) -> Value {
    return arith::CmpIOp::create(
        rewriter, loc, predicate, op.getArg(),
        arith::ConstantIndexOp::create(rewriter, loc, value));
  };
  auto moveInto = [&](Region &target, Region &source) {
    rewriter.inlineRegionBefore(source, target, target.end());
  };
  auto fill = [&](auto &self, Region &target,
                  ArrayRef<std::pair<int64_t, Region *>> some) -> void {
    if (some.size() == 1)
      return moveInto(target, *some.front().second);
    rewriter.createBlock(&target);
    size_t half = some.size() / 2;
    auto branch =
        scf::IfOp::create(rewriter, loc, op.getResultTypes(),
                          compare(arith::CmpIPredicate::slt, some[half].first),
                          /*addThenBlock=*/false, /*addElseBlock=*/false);
    scf::YieldOp::create(rewriter, loc, branch.getResults());
    self(self, branch.getThenRegion(), some.take_front(half));
    self(self, branch.getElseRegion(), some.drop_front(half));
  };

  Value isListed = compare(arith::CmpIPredicate::eq, op.getCases().front());
  for (int64_t value : op.getCases().drop_front())
    isListed = arith::OrIOp::create(rewriter, loc, isListed,
                                    compare(arith::CmpIPredicate::eq, value));
  auto top = scf::IfOp::create(rewriter, loc, op.getResultTypes(), isListed,
                               /*addThenBlock=*/false, /*addElseBlock=*/false);
  fill(fill, top.getThenRegion(), cases);
  moveInto(top.getElseRegion(), op.getDefaultRegion());
  rewriter.replaceOp(op, top);
  return success();
}

static LogicalResult definePoison(ub::PoisonOp op, PatternRewriter &rewriter) {
  if (!isa<IntegerType, IndexType, FloatType, VectorType>(op.getType()))
    return rewriter.notifyMatchFailure(op, "the type has no zero");
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, rewriter.getZeroAttr(op.getType()));
  return success();
}

static LogicalResult expandCopy(memref::CopyOp op, PatternRewriter &rewriter) {
  auto type = dyn_cast<MemRefType>(op.getSource().getType());
  if (!type || !isa<MemRefType>(op.getTarget().getType()))
    return rewriter.notifyMatchFailure(op, "the rank is not known");
  Location loc = op.getLoc();
  auto repeat = [&](int64_t number) {
    return SmallVector<Value>(
        type.getRank(), arith::ConstantIndexOp::create(rewriter, loc, number));
  };
  SmallVector<Value> zeros = repeat(0), ones = repeat(1), sizes;
  for (int64_t axis : llvm::seq(type.getRank()))
    sizes.push_back(memref::DimOp::create(rewriter, loc, op.getSource(), axis));
  scf::buildLoopNest(
      rewriter, loc, zeros, sizes, ones,
      [&](OpBuilder &body, Location, ValueRange indices) {
        Value element =
            memref::LoadOp::create(body, loc, op.getSource(), indices);
        memref::StoreOp::create(body, loc, element, op.getTarget(), indices);
      });
  rewriter.eraseOp(op);
  return success();
}

template <typename From, typename To>
static LogicalResult renameOp(From op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<To>(op, op->getResultTypes(), op->getOperands());
  return success();
}

template <typename Op>
static LogicalResult convertConstant(Op op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, cast<TypedAttr>(Attribute(op.getValueAttr())));
  return success();
}

static LogicalResult foldSizeOf(index::SizeOfOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(op, 64);
  return success();
}

static LogicalResult convertComparison(index::CmpOp op,
                                       PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<arith::CmpIOp>(
      op, *arith::symbolizeCmpIPredicate(stringifyEnum(op.getPred())),
      op.getLhs(), op.getRhs());
  return success();
}

static void populateIndexToArithPatterns(RewritePatternSet &patterns) {
  patterns.add(renameOp<index::AddOp, arith::AddIOp>)
      .add(renameOp<index::SubOp, arith::SubIOp>)
      .add(renameOp<index::MulOp, arith::MulIOp>)
      .add(renameOp<index::DivSOp, arith::DivSIOp>)
      .add(renameOp<index::DivUOp, arith::DivUIOp>)
      .add(renameOp<index::CeilDivSOp, arith::CeilDivSIOp>)
      .add(renameOp<index::CeilDivUOp, arith::CeilDivUIOp>)
      .add(renameOp<index::FloorDivSOp, arith::FloorDivSIOp>)
      .add(renameOp<index::RemSOp, arith::RemSIOp>)
      .add(renameOp<index::RemUOp, arith::RemUIOp>)
      .add(renameOp<index::MaxSOp, arith::MaxSIOp>)
      .add(renameOp<index::MaxUOp, arith::MaxUIOp>)
      .add(renameOp<index::MinSOp, arith::MinSIOp>)
      .add(renameOp<index::MinUOp, arith::MinUIOp>)
      .add(renameOp<index::ShlOp, arith::ShLIOp>)
      .add(renameOp<index::ShrSOp, arith::ShRSIOp>)
      .add(renameOp<index::ShrUOp, arith::ShRUIOp>)
      .add(renameOp<index::AndOp, arith::AndIOp>)
      .add(renameOp<index::OrOp, arith::OrIOp>)
      .add(renameOp<index::XOrOp, arith::XOrIOp>)
      .add(renameOp<index::CastSOp, arith::IndexCastOp>)
      .add(renameOp<index::CastUOp, arith::IndexCastUIOp>)
      .add(convertConstant<index::ConstantOp>)
      .add(convertConstant<index::BoolConstantOp>)
      .add(foldSizeOf)
      .add(convertComparison);
}

void vyre::populateKernelNormalizationPatterns(RewritePatternSet &patterns) {
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  populateIndexToArithPatterns(patterns);
  populateCollapseExpansionPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  // They make a shape static if its sizes are constants.
  memref::AllocOp::getCanonicalizationPatterns(patterns, patterns.getContext());
  memref::AllocaOp::getCanonicalizationPatterns(patterns,
                                                patterns.getContext());
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  patterns.add(dissolve<scf::ExecuteRegionOp>)
      .add(dissolve<memref::AllocaScopeOp>)
      .add(expandSwitch)
      .add(definePoison)
      .add(expandCopy);
}

//===----------------------------------------------------------------------===//
// The whole
//===----------------------------------------------------------------------===//

static LogicalResult checkTypes(Operation *op) {
  for (Type type : op->getResultTypes()) {
    if (failed(checkVectorSize(op, type)))
      return failure();
    if (!isa<MemRefType, gpu::MMAMatrixType>(type) &&
        !importer::getStoredScalar(type))
      return op->emitOpError("cannot use the type ") << type << " in a kernel";
  }
  return success();
}

LogicalResult vyre::inlineCalls(Operation *function, SymbolTable &scope) {
  llvm::SetVector<Operation *> helpers;
  return Inliner(scope, helpers).flatten(function, /*depth=*/0);
}

LogicalResult importer::normalize(gpu::GPUFuncOp function, SymbolTable &scope,
                                  llvm::SetVector<Operation *> &helpers) {
  if (failed(Inliner(scope, helpers).flatten(function, /*depth=*/0)) ||
      failed(expandComplexOps(function)))
    return failure();
  markLoops(function);
  expandVectorPrints(function);
  RewritePatternSet patterns(function.getContext());
  populateKernelNormalizationPatterns(patterns);
  // What is left over is refused later, at the op.
  (void)applyPatternsGreedily(
      function, std::move(patterns),
      GreedyRewriteConfig()
          .setUseTopDownTraversal()
          .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled));
  WalkResult result =
      function.walk([](Operation *op) -> WalkResult { return checkTypes(op); });
  return failure(result.wasInterrupted());
}
