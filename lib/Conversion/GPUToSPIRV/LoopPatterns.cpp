//===- LoopPatterns.cpp - scf.while to SPIR-V -----------------------------===//

#include "vyre/Conversion/GPUToSPIRV.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

using namespace mlir;

namespace {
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

    auto declare = [&](TypeRange types) {
      return llvm::map_to_vector(types, [&](Type type) -> Value {
        constexpr auto function = spirv::StorageClass::Function;
        return spirv::VariableOp::create(
            rewriter, loc, spirv::PointerType::get(type, function), function,
            /*initializer=*/nullptr);
      });
    };
    auto store = [&](ValueRange variables, ValueRange values) {
      for (auto [variable, value] : llvm::zip_equal(variables, values))
        spirv::StoreOp::create(rewriter, loc, variable, value);
    };
    auto load = [&](ValueRange variables) {
      return llvm::map_to_vector(variables, [&](Value variable) -> Value {
        return spirv::LoadOp::create(rewriter, loc, variable);
      });
    };

    SmallVector<Value> carried = declare(op.getInits().getTypes());
    SmallVector<Value> forwarded = declare(op.getResultTypes());
    store(carried, adaptor.getInits());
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
    rewriter.mergeBlocks(op.getBeforeBody(), test, load(carried));
    rewriter.setInsertionPointToEnd(test);
    store(forwarded, condition.getArgs());
    spirv::BranchConditionalOp::create(rewriter, loc, condition.getCondition(),
                                       body, ValueRange(), merge, ValueRange());
    rewriter.eraseOp(condition);

    scf::YieldOp yield = op.getYieldOp();
    rewriter.setInsertionPointToEnd(body);
    rewriter.mergeBlocks(op.getAfterBody(), body, load(forwarded));
    rewriter.setInsertionPointToEnd(body);
    store(carried, yield.getResults());
    rewriter.eraseOp(yield);

    branch(loop.getEntryBlock(), header);
    branch(header, test);
    branch(body, next);
    branch(next, header);

    rewriter.setInsertionPoint(op);
    rewriter.replaceOp(op, load(forwarded));
    return success();
  }
};
} // namespace

void vyre::populateLoopToSPIRVPatterns(const SPIRVTypeConverter &converter,
                                       RewritePatternSet &patterns) {
  patterns.add<ConvertWhile>(converter, patterns.getContext(), /*benefit=*/2);
}
