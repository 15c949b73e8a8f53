//===- Decompositions.cpp - Ops that are written as others ----------------===//

#include "Decompositions.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace vyre::tensors {

static LogicalResult moveSoftmaxToTensors(linalg::SoftmaxOp op,
                                          PatternRewriter &rewriter) {
  if (!op.hasPureBufferSemantics())
    return failure();
  auto toTensor = [&](Value buffer) -> Value {
    return bufferization::ToTensorOp::create(
        rewriter, op.getLoc(),
        memref::getTensorTypeFromMemRefType(buffer.getType()), buffer);
  };
  Value input = toTensor(op.getInput()), output = toTensor(op.getOutput());
  auto onTensors =
      linalg::SoftmaxOp::create(rewriter, op.getLoc(), output.getType(), input,
                                output, op.getDimension());
  rewriter
      .replaceOpWithNewOp<bufferization::MaterializeInDestinationOp>(
          op, onTensors->getResult(0), op.getOutput())
      .setWritable(true);
  return success();
}

// A row's sum is at least 1, so its reciprocal is safe, and costs a division
// for the row in place of one for each element. In f16 the reciprocal could
// underflow.
static LogicalResult decomposeSoftmax(linalg::SoftmaxOp op,
                                      PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics() ||
      !isa<FloatType>(op.getInputOperandType().getElementType()))
    return failure();
  FailureOr<SmallVector<Value>> results = op.decomposeOperation(rewriter);
  if (failed(results))
    return failure();
  rewriter.replaceOp(op, *results);
  auto last = results->front().getDefiningOp<linalg::GenericOp>();
  arith::DivFOp division = *last.getBody()->getOps<arith::DivFOp>().begin();
  if (division.getType().getIntOrFloatBitWidth() < 32)
    return success();
  rewriter.setInsertionPoint(division);
  Value one = arith::ConstantOp::create(
      rewriter, division.getLoc(), rewriter.getOneAttr(division.getType()));
  Value reciprocal = arith::DivFOp::create(rewriter, division.getLoc(), one,
                                           division.getRhs());
  rewriter.replaceOpWithNewOp<arith::MulFOp>(division, division.getLhs(),
                                             reciprocal);
  return success();
}

/// Upstream does this only for a loop with no results.
static LogicalResult orderTrips(scf::ForallOp op, PatternRewriter &rewriter) {
  if (op.getOutputs().empty() ||
      !llvm::all_of(op.getTerminator().getYieldingOps(), [](Operation &each) {
        return isa<tensor::ParallelInsertSliceOp>(each);
      }))
    return failure();
  auto buildTrip = [&](OpBuilder &inner, Location, ValueRange counters,
                       ValueRange earlier) {
    IRMapping mapping;
    mapping.map(op.getInductionVars(), counters);
    mapping.map(op.getRegionIterArgs(), earlier);
    for (Operation &each : op.getBody()->without_terminator())
      inner.clone(each, mapping);
    scf::ValueVector later(earlier.begin(), earlier.end());
    for (Operation &each : op.getTerminator().getYieldingOps()) {
      auto given = cast<tensor::ParallelInsertSliceOp>(each);
      OwningOpRef<tensor::ParallelInsertSliceOp> mapped =
          cast<tensor::ParallelInsertSliceOp>(given->clone(mapping));
      Value &whole = later[cast<BlockArgument>(given.getDest()).getArgNumber() -
                           op.getRank()];
      whole = tensor::InsertSliceOp::create(
          inner, given.getLoc(), mapped->getSource(), whole,
          mapped->getMixedOffsets(), mapped->getMixedSizes(),
          mapped->getMixedStrides());
    }
    return later;
  };
  rewriter.replaceOp(
      op, scf::buildLoopNest(rewriter, op.getLoc(), op.getLowerBound(rewriter),
                             op.getUpperBound(rewriter), op.getStep(rewriter),
                             op.getOutputs(), buildTrip)
              .results);
  return success();
}

void populateDecompositionPatterns(RewritePatternSet &patterns) {
  patterns.add(orderTrips);
  if (patterns.getContext()->getLoadedDialect<linalg::LinalgDialect>())
    patterns.add(moveSoftmaxToTensors).add(decomposeSoftmax);
}

} // namespace vyre::tensors
