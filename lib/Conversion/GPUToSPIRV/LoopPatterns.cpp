//===- LoopPatterns.cpp - Loops and their branches to SPIR-V --------------===//

#include "vyre/Conversion/GPUToSPIRV.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

using namespace mlir;

namespace {
/// A Function variable for each of some types.
class Variables {
public:
  Variables(OpBuilder &builder, Location loc, TypeRange types)
      : builder(builder), loc(loc) {
    constexpr auto function = spirv::StorageClass::Function;
    for (Type type : types)
      pointers.push_back(spirv::VariableOp::create(
          builder, loc, spirv::PointerType::get(type, function), function,
          /*initializer=*/nullptr));
  }

  void store(ValueRange values) const {
    for (auto [pointer, value] : llvm::zip_equal(pointers, values))
      spirv::StoreOp::create(builder, loc, pointer, value);
  }
  SmallVector<Value> load() const {
    return llvm::map_to_vector(pointers, [&](Value pointer) -> Value {
      return spirv::LoadOp::create(builder, loc, pointer);
    });
  }

private:
  OpBuilder &builder;
  Location loc;
  SmallVector<Value> pointers;
};

/// Builds entry -> header -> test -> body -> continue -> header, with the test
/// also branching to the merge block.
///
/// Upstream's pattern gives an invalid OpPhi when loops nest, and a loop's
/// results can serialise as id 0. So values pass through Function variables,
/// which drivers promote, and no block has arguments.
struct ConvertWhile : OpConversionPattern<scf::WhileOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(scf::WhileOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    if (!getTypeConverter()->isLegal(op))
      return rewriter.notifyMatchFailure(op,
                                         "carries a type that SPIR-V lacks");

    Variables carried(rewriter, loc, op.getInits().getTypes());
    Variables forwarded(rewriter, loc, op.getResultTypes());
    carried.store(adaptor.getInits());
    auto loop = spirv::LoopOp::create(rewriter, loc, spirv::LoopControl::None);
    loop.addEntryAndMergeBlock(rewriter);
    Block *merge = loop.getMergeBlock();
    Block *header = rewriter.createBlock(merge);
    Block *test = rewriter.createBlock(merge);
    Block *body = rewriter.createBlock(merge);
    Block *next = rewriter.createBlock(merge);
    auto branch = [&](Block *from, Block *to) {
      rewriter.setInsertionPointToEnd(from);
      spirv::BranchOp::create(rewriter, loc, to);
    };

    scf::ConditionOp condition = op.getConditionOp();
    rewriter.setInsertionPointToEnd(test);
    rewriter.mergeBlocks(op.getBeforeBody(), test, carried.load());
    rewriter.setInsertionPointToEnd(test);
    forwarded.store(condition.getArgs());
    spirv::BranchConditionalOp::create(rewriter, loc, condition.getCondition(),
                                       body, ValueRange(), merge, ValueRange());
    rewriter.eraseOp(condition);

    scf::YieldOp yield = op.getYieldOp();
    rewriter.setInsertionPointToEnd(body);
    rewriter.mergeBlocks(op.getAfterBody(), body, forwarded.load());
    rewriter.setInsertionPointToEnd(body);
    carried.store(yield.getResults());
    rewriter.eraseOp(yield);

    branch(loop.getEntryBlock(), header);
    branch(header, test);
    branch(body, next);
    branch(next, header);

    rewriter.setInsertionPoint(op);
    rewriter.replaceOp(op, forwarded.load());
    return success();
  }
};

struct ConvertIfByArms : OpConversionPattern<scf::IfOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(scf::IfOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!op.elseBlock() || !op->getParentOfType<spirv::LoopOp>() ||
        !getTypeConverter()->isLegal(op))
      return rewriter.notifyMatchFailure(op, "is no two-way branch in a loop");
    Location loc = op.getLoc();
    Variables results(rewriter, loc, op.getResultTypes());
    auto moveHere = [&](Block *arm) {
      Operation *yield = arm->getTerminator();
      rewriter.inlineBlockBefore(arm, rewriter.getInsertionBlock(),
                                 rewriter.getInsertionPoint());
      results.store(yield->getOperands());
      rewriter.eraseOp(yield);
    };
    auto moveUnder = [&](Value condition, Block *arm) {
      spirv::SelectionOp::createIfThen(
          loc, condition, [&](OpBuilder &) { moveHere(arm); }, rewriter);
    };
    // If one arm only yields, its values are stored before the branch, and the
    // other arm overwrites them.
    Block *thenArm = op.thenBlock(), *elseArm = op.elseBlock();
    if (llvm::hasSingleElement(*elseArm))
      moveHere(elseArm);
    else
      moveUnder(
          spirv::LogicalNotOp::create(rewriter, loc, adaptor.getCondition()),
          elseArm);
    moveUnder(adaptor.getCondition(), thenArm);
    rewriter.replaceOp(op, results.load());
    return success();
  }
};
} // namespace

void vyre::populateOneArmedIfToSPIRVPatterns(
    const SPIRVTypeConverter &converter, RewritePatternSet &patterns) {
  patterns.add<ConvertIfByArms>(converter, patterns.getContext(),
                                /*benefit=*/2);
}

void vyre::populateLoopToSPIRVPatterns(const SPIRVTypeConverter &converter,
                                       RewritePatternSet &patterns) {
  patterns.add<ConvertWhile>(converter, patterns.getContext(), /*benefit=*/2);
}
