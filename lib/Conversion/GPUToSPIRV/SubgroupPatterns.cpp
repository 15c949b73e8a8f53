//===- SubgroupPatterns.cpp - Subgroup ops to SPIR-V ----------------------===//

#include "vyre/Conversion/GPUToSPIRV.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

using namespace mlir;
using namespace vyre;

template <typename GroupOp>
static LogicalResult replaceWith(SubgroupOp op, PatternRewriter &rewriter) {
  using spirv::GroupOperation;
  GroupOperation lanes = op.getLanes() == Lanes::Reduce ? GroupOperation::Reduce
                         : op.getLanes() == Lanes::InclusiveScan
                             ? GroupOperation::InclusiveScan
                             : GroupOperation::ExclusiveScan;
  rewriter.replaceOpWithNewOp<GroupOp>(op, op.getType(), spirv::Scope::Subgroup,
                                       lanes, op.getValue(),
                                       /*cluster_size=*/nullptr);
  return success();
}

static LogicalResult convertSubgroupOp(SubgroupOp op,
                                       PatternRewriter &rewriter) {
  using namespace spirv;
  if (op.getType().getIntOrFloatBitWidth() != 32 && !op.getType().isF64())
    return rewriter.notifyMatchFailure(op, "is neither a word nor an f64");
  bool isFloat = op.getType().isFloat();
  switch (op.getCombiner()) {
  case Combiner::Add:
    return isFloat ? replaceWith<GroupNonUniformFAddOp>(op, rewriter)
                   : replaceWith<GroupNonUniformIAddOp>(op, rewriter);
  case Combiner::Mul:
    return isFloat ? replaceWith<GroupNonUniformFMulOp>(op, rewriter)
                   : replaceWith<GroupNonUniformIMulOp>(op, rewriter);
  case Combiner::And:
    return replaceWith<GroupNonUniformBitwiseAndOp>(op, rewriter);
  case Combiner::Or:
    return replaceWith<GroupNonUniformBitwiseOrOp>(op, rewriter);
  case Combiner::Xor:
    return replaceWith<GroupNonUniformBitwiseXorOp>(op, rewriter);
  case Combiner::MinU:
    return replaceWith<GroupNonUniformUMinOp>(op, rewriter);
  case Combiner::MinS:
    return replaceWith<GroupNonUniformSMinOp>(op, rewriter);
  case Combiner::MaxU:
    return replaceWith<GroupNonUniformUMaxOp>(op, rewriter);
  case Combiner::MaxS:
    return replaceWith<GroupNonUniformSMaxOp>(op, rewriter);
  case Combiner::MinF:
    return replaceWith<GroupNonUniformFMinOp>(op, rewriter);
  case Combiner::MaxF:
    return replaceWith<GroupNonUniformFMaxOp>(op, rewriter);
  }
  llvm_unreachable("unknown combiner");
}

template <typename Op, typename GroupOp>
static LogicalResult convertPoll(Op op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<GroupOp>(op, op.getType(), spirv::Scope::Subgroup,
                                       op.getCondition());
  return success();
}

/// Upstream's pattern needs the subgroup size at compile time.
static LogicalResult convertShuffle(gpu::ShuffleOp op,
                                    PatternRewriter &rewriter) {
  if (op.getMode() != gpu::ShuffleMode::IDX || !op.getValid().use_empty())
    return rewriter.notifyMatchFailure(op, "is not a plain read of a lane");
  Value value = spirv::GroupNonUniformShuffleOp::create(
      rewriter, op.getLoc(), spirv::Scope::Subgroup, op.getValue(),
      op.getOffset());
  rewriter.replaceOp(op, {value, Value()});
  return success();
}

void vyre::populateSubgroupToSPIRVPatterns(RewritePatternSet &patterns) {
  patterns.add(convertSubgroupOp)
      .add(convertPoll<BallotOp, spirv::GroupNonUniformBallotOp>)
      .add(convertPoll<VoteAllOp, spirv::GroupNonUniformAllOp>)
      .add(convertPoll<VoteAnyOp, spirv::GroupNonUniformAnyOp>)
      .add(convertShuffle, /*benefit=*/2);
}
