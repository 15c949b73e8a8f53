//===- ExpandSubgroupOps.cpp - Subgroup ops in 32 bits --------------------===//

#include "Lanes.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Words.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDSUBGROUPOPSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

/// The result is unspecified if the lane is not active.
static Expr readLane(Emitter &e, Expr value, Expr lane) {
  Expr size = getId<gpu::SubgroupSizeOp>(e), existing = lane & (size - 1);
  Words mine(e, llvm::divideCeil(value.getWidth(), 8));
  mine.set(0, value);
  Values theirs;
  for (Value word : mine.getValues())
    theirs.push_back(
        gpu::ShuffleOp::create(e, word, existing, size, gpu::ShuffleMode::IDX)
            .getShuffleResult());
  return e(Words(e, theirs).get(0, value.getType()));
}

static Expr combineLanes(Emitter &e, SubgroupOp op, Expr value) {
  return e(SubgroupOp::create(e, op.getLanes(), op.getCombiner(), value));
}

static arith::AtomicRMWKind getReductionKind(Combiner combiner) {
  switch (combiner) {
  case Combiner::MinU:
    return arith::AtomicRMWKind::minu;
  case Combiner::MinS:
    return arith::AtomicRMWKind::mins;
  case Combiner::MaxU:
    return arith::AtomicRMWKind::maxu;
  case Combiner::MaxS:
    return arith::AtomicRMWKind::maxs;
  default:
    return arith::AtomicRMWKind::muli;
  }
}

/// Visits each lane in turn, for what cannot be done on the halves of an i64.
static Value combineSerially(Emitter &e, SubgroupOp op, const Target &target) {
  arith::AtomicRMWKind kind = getReductionKind(op.getCombiner());
  Expr size = getId<gpu::SubgroupSizeOp>(e);
  Expr end = op.getLanes() == Lanes::Reduce
                 ? size
                 : getId<gpu::LaneIdOp>(e) +
                       int(op.getLanes() == Lanes::InclusiveScan);
  Value identity = arith::getIdentityValue(kind, op.getType(), e, e.getLoc());
  auto visit = [&](Expr lane, ValueRange total) -> Values {
    Value theirs = readLane(e, e(op.getValue()), lane);
    Value combined =
        arith::getReductionOp(kind, e, e.getLoc(), total[0], theirs);
    return {
        (isActive(e, lane, target) & (lane < end)).select(combined, total[0])};
  };
  return e.forLoop(e.i32(0), size, 1, identity, visit).front();
}

static Value combineLongs(Emitter &e, SubgroupOp op, const Target &target) {
  Expr value = e(op.getValue());
  switch (op.getCombiner()) {
  case Combiner::And:
  case Combiner::Or:
  case Combiner::Xor:
    return e.i64(combineLanes(e, op, value.low()),
                 combineLanes(e, op, value.high()));
  case Combiner::Add: {
    // The sums of the low word's halves cannot overflow.
    auto sum = [&](Expr part, unsigned shift) {
      return combineLanes(e, op, part).resize(64) << shift;
    };
    Expr low = sum(value.low() & 0xffff, 0) + sum(value.low() >> 16, 16);
    return low + sum(value.high(), 32);
  }
  default:
    return combineSerially(e, op, target);
  }
}

static Values expandSubgroupOp(Emitter &e, SubgroupOp op,
                               const Target &target) {
  Expr value = e(op.getValue());
  Combiner combiner = op.getCombiner();
  if (combiner == Combiner::MinF || combiner == Combiner::MaxF) {
    auto type = cast<FloatType>(op.getType());
    APFloat infinity =
        APFloat::getInf(type.getFloatSemantics(), combiner == Combiner::MaxF);
    Value identity = arith::ConstantFloatOp::create(e, type, infinity);
    return {combineLanes(e, op,
                         e.emit<math::IsNaNOp>(value).select(identity, value))};
  }
  unsigned width = value.getWidth();
  if (width == 32)
    return {};
  if (width == 64)
    return {combineLongs(e, op, target)};
  // A narrow integer is shifted to the top of a word, where the 32-bit op
  // orders it rightly and has the right identity.
  unsigned shift = combiner == Combiner::Mul ? 0 : 32 - width;
  return {
      (combineLanes(e, op, value.resize(32) << shift) >> shift).resize(width)};
}

namespace {
struct ExpandSubgroupOps
    : vyre::impl::ExpandSubgroupOpsPassBase<ExpandSubgroupOps> {
  void runOnOperation() override {
    Target target = lookupTarget(getOperation());
    expandOps(getOperation(), [&](Emitter &e, Operation *op) -> Values {
      if (auto subgroup = dyn_cast<SubgroupOp>(op))
        return expandSubgroupOp(e, subgroup, target);
      auto shuffle = dyn_cast<ShuffleOp>(op);
      if (!shuffle || !isScalar(shuffle.getType()))
        return {};
      Expr lane = e(shuffle.getLane());
      Expr theirs = readLane(e, e(shuffle.getValue()), lane);
      return {
          isActive(e, lane, target).select(theirs, e.zero(shuffle.getType()))};
    });
  }
};
} // namespace
