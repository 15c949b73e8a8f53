//===- ExpandSubgroupOps.cpp - Subgroup ops in 32 bits --------------------===//

#include "Floats/FloatOps.h"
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

static arith::AtomicRMWKind getReductionKind(Combiner combiner, Type type) {
  using enum arith::AtomicRMWKind;
  switch (combiner) {
  case Combiner::Add:
    return type.isFloat() ? addf : addi;
  case Combiner::Mul:
    return type.isFloat() ? mulf : muli;
  case Combiner::And:
    return andi;
  case Combiner::Or:
    return ori;
  case Combiner::Xor:
    return xori;
  case Combiner::MinU:
    return minu;
  case Combiner::MinS:
    return mins;
  case Combiner::MaxU:
    return maxu;
  case Combiner::MaxS:
    return maxs;
  // The NaNs are gone by now.
  case Combiner::MinF:
    return minimumf;
  case Combiner::MaxF:
    return maximumf;
  }
  llvm_unreachable("unknown combiner");
}

/// Visits each lane in turn, for what cannot be done on halves of 64 bits.
static Value combineSerially(Emitter &e, SubgroupOp op, Expr value,
                             const Target &target) {
  arith::AtomicRMWKind kind = getReductionKind(op.getCombiner(), op.getType());
  Expr size = getId<gpu::SubgroupSizeOp>(e);
  Expr end = op.getLanes() == Lanes::Reduce
                 ? size
                 : getId<gpu::LaneIdOp>(e) +
                       int(op.getLanes() == Lanes::InclusiveScan);
  Value identity = arith::getIdentityValue(kind, op.getType(), e, e.getLoc());
  auto visit = [&](Expr lane, ValueRange total) -> Values {
    Value theirs = readLane(e, value, lane);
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
    // A lane's low word carries if the running sum wraps there.
    auto scan = [&](Expr part) {
      return e(
          SubgroupOp::create(e, Lanes::InclusiveScan, Combiner::Add, part));
    };
    Expr low = scan(value.low());
    Expr high = value.high() + (low < value.low()).resize(32);
    if (op.getLanes() == Lanes::Reduce)
      return e.i64(combineLanes(e, op, value.low()), combineLanes(e, op, high));
    Expr sum = e.i64(low, scan(high));
    return op.getLanes() == Lanes::InclusiveScan ? sum : sum - value;
  }
  default:
    return combineSerially(e, op, value, target);
  }
}

static Value combineFloats(Emitter &e, SubgroupOp op, const Target &target) {
  Expr value = e(op.getValue());
  bool isNarrow = value.getWidth() < 32;
  if (isNarrow)
    value = e.emit<arith::ExtFOp>(e.getF32Type(), Value(value));
  auto type = cast<FloatType>(value.getType());
  Combiner combiner = op.getCombiner();
  if (combiner == Combiner::MinF || combiner == Combiner::MaxF) {
    APFloat infinity =
        APFloat::getInf(type.getFloatSemantics(), combiner == Combiner::MaxF);
    Value identity = arith::ConstantFloatOp::create(e, type, infinity);
    value = e.emit<math::IsNaNOp>(value).select(identity, value);
  }
  if (isEmulatedFloat(type, target))
    return combineSerially(e, op, value, target);
  Expr total = combineLanes(e, op, value);
  return isNarrow ? e.emit<arith::TruncFOp>(op.getType(), total) : total;
}

static Values expandSubgroupOp(Emitter &e, SubgroupOp op,
                               const Target &target) {
  if (op.getType().isFloat())
    return {combineFloats(e, op, target)};
  Expr value = e(op.getValue());
  unsigned width = value.getWidth();
  if (width == 32)
    return {};
  if (width == 64)
    return {combineLongs(e, op, target)};
  // A narrow integer is shifted to the top of a word, where the 32-bit op
  // orders it rightly and has the right identity.
  unsigned shift = op.getCombiner() == Combiner::Mul ? 0 : 32 - width;
  return {
      (combineLanes(e, op, value.resize(32) << shift) >> shift).resize(width)};
}

/// Outside every branch and loop, a full subgroup has all its lanes.
static bool areAllLanesAt(Operation *op) {
  auto abi =
      op->getParentOfType<gpu::GPUModuleOp>()->getAttrOfType<KernelAbiAttr>(
          VyreDialect::abiAttrName);
  return abi && abi.getFullSubgroups() &&
         isa<gpu::GPUFuncOp>(op->getParentOp());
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
      Expr isThere = areAllLanesAt(op) ? lane < getId<gpu::SubgroupSizeOp>(e)
                                       : isActive(e, lane, target);
      return {isThere.select(theirs, e.zero(shuffle.getType()))};
    });
  }
};
} // namespace
