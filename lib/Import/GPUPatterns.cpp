//===- GPUPatterns.cpp - Ids, barriers and collective ops -----------------===//

#include "Import.h"
#include "vyre/Import/Passes.h"

#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;
using Reduction = gpu::AllReduceOperation;

namespace {
/// Replaces an op inside a kernel with what a formula gives.
template <typename Op>
struct Expansion : OpRewritePattern<Op> {
  using Formula = Values (*)(Emitter &, Op);
  Expansion(MLIRContext *context, Formula formula)
      : OpRewritePattern<Op>(context), formula(formula) {}

  LogicalResult matchAndRewrite(Op op,
                                PatternRewriter &rewriter) const override {
    if (!op->template getParentOfType<KernelOp>())
      return rewriter.notifyMatchFailure(op, "not in a vyre.kernel");
    if (!llvm::all_of(op->getOperandTypes(),
                      [](Type type) { return isData(type) || type.isIndex(); }))
      return rewriter.notifyMatchFailure(op, "a device lacks the type");
    Emitter emitter(op);
    emitter.setListener(rewriter.getListener());
    rewriter.replaceOp(op, formula(emitter, op));
    return success();
  }

  Formula formula;
};
} // namespace

template <typename... Ops>
static void addExpansions(RewritePatternSet &patterns,
                          Values (*...formulas)(Emitter &, Ops)) {
  (patterns.add<Expansion<Ops>>(patterns.getContext(), formulas), ...);
}

//===----------------------------------------------------------------------===//
// Ids and barriers
//===----------------------------------------------------------------------===//

static Value toIndex(Emitter &e, Value number) {
  return e.emit<arith::IndexCastUIOp>(e.getIndexType(), number);
}

template <typename From, typename To>
static Values convertGridId(Emitter &e, From op) {
  return {toIndex(e, To::create(e, Dimension(op.getDimension())))};
}

template <typename From, typename To>
static Values convertId(Emitter &e, From) {
  return {toIndex(e, To::create(e))};
}

static Values convertBlockDim(Emitter &e, gpu::BlockDimOp op) {
  ArrayRef<int32_t> extents =
      op->getParentOfType<KernelOp>().getWorkgroupSize();
  return {
      arith::ConstantIndexOp::create(e, extents[unsigned(op.getDimension())])};
}

static Values convertBarrier(Emitter &e, gpu::BarrierOp) {
  BarrierOp::create(e, MemoryKindAttr());
  return {};
}

//===----------------------------------------------------------------------===//
// Subgroups
//===----------------------------------------------------------------------===//

static Expr getLane(Emitter &e) { return e(LaneIdOp::create(e)); }

static Value shuffle(Emitter &e, Value value, Value lane) {
  if (!value.getType().isIndex())
    return ShuffleOp::create(e, value, lane);
  return toIndex(
      e, shuffle(e, e.emit<arith::IndexCastUIOp>(e.getI32Type(), value), lane));
}

static Values convertShuffle(Emitter &e, gpu::ShuffleOp op) {
  Expr lane = getLane(e), source = e(op.getOffset());
  if (op.getMode() == gpu::ShuffleMode::XOR)
    source = lane ^ source;
  else if (op.getMode() == gpu::ShuffleMode::UP)
    source = lane - source;
  else if (op.getMode() == gpu::ShuffleMode::DOWN)
    source = lane + source;
  Expr width =
      e(op.getWidth()).apply<arith::MinUIOp>(Value(SubgroupSizeOp::create(e)));
  return {shuffle(e, op.getValue(), source), (lane < width) & (source < width)};
}

static Values convertRotate(Emitter &e, gpu::RotateOp op) {
  Expr lane = getLane(e);
  uint32_t mask = op.getWidth() - 1;
  return {shuffle(e, op.getValue(),
                  ((lane + op.getOffset()) & mask) | (lane & ~mask)),
          lane <= mask};
}

static Values convertBroadcast(Emitter &e, gpu::SubgroupBroadcastOp op) {
  Value lane = op.getLane();
  if (!lane)
    lane = SubgroupOp::create(e, Lanes::Reduce, Combiner::MinU, getLane(e));
  return {shuffle(e, op.getSrc(), lane)};
}

static Value combine(Emitter &e, Reduction kind, Value x, Value y) {
  return vector::makeArithReduction(e, e.getLoc(),
                                    gpu::convertReductionKind(kind), x, y);
}

/// `minimumf` and `maximumf` give any NaN, and put -0 below +0.
static Value reduceOrderedFloats(Emitter &e, Combiner onIntegers, Value value) {
  auto reorder = [](Expr bits) {
    return bits ^ (bits.apply<arith::ShRSIOp>(31) >> 1);
  };
  Expr key = reorder(e(value).bitcast(e.getI32Type()));
  Expr bits = reorder(e(SubgroupOp::create(e, Lanes::Reduce, onIntegers, key)));
  Expr hasNaN = e(VoteAnyOp::create(e, math::IsNaNOp::create(e, value)));
  return hasNaN.select(0x7fc00000, bits).bitcast(value.getType());
}

static Value reduceSubgroup(Emitter &e, Reduction kind, Value value) {
  auto reduce = [&](Combiner combiner) -> Value {
    return SubgroupOp::create(e, Lanes::Reduce, combiner, value);
  };
  switch (kind) {
  case Reduction::ADD:
    return reduce(Combiner::Add);
  case Reduction::MUL:
    return reduce(Combiner::Mul);
  case Reduction::AND:
    return reduce(Combiner::And);
  case Reduction::OR:
    return reduce(Combiner::Or);
  case Reduction::XOR:
    return reduce(Combiner::Xor);
  case Reduction::MINUI:
    return reduce(Combiner::MinU);
  case Reduction::MINSI:
    return reduce(Combiner::MinS);
  case Reduction::MAXUI:
    return reduce(Combiner::MaxU);
  case Reduction::MAXSI:
    return reduce(Combiner::MaxS);
  case Reduction::MINNUMF:
    return reduce(Combiner::MinF);
  case Reduction::MAXNUMF:
    return reduce(Combiner::MaxF);
  case Reduction::MINIMUMF:
    return reduceOrderedFloats(e, Combiner::MinS, value);
  case Reduction::MAXIMUMF:
    return reduceOrderedFloats(e, Combiner::MaxS, value);
  }
  llvm_unreachable("an unknown reduction");
}

/// Each lane visits its whole cluster in order. A butterfly would be shorter,
/// but would lose values that have to pass through an inactive lane.
static Value reduceCluster(Emitter &e, gpu::SubgroupReduceOp op, Value value) {
  uint32_t size = *op.getClusterSize(), stride = op.getClusterStride();
  Expr first = getLane(e) & ~((size - 1) * stride);
  Values last = e.forLoop(
      e.i32(0), size, 1, {value, e.i1(false)}, [&](Expr i, ValueRange state) {
        Expr lane = first + i * stride, hasAny = e(state[1]);
        Value next = shuffle(e, value, lane);
        Expr isActive = e(shuffle(e, e.i32(1), lane)) != 0;
        Value sum = hasAny.select(combine(e, op.getOp(), state[0], next), next);
        return Values{isActive.select(sum, state[0]), hasAny | isActive};
      });
  return last.front();
}

static Values convertSubgroupReduce(Emitter &e, gpu::SubgroupReduceOp op) {
  if (op.getClusterSize())
    return {reduceCluster(e, op, op.getValue())};
  Values lanes = e.disassemble(op.getValue());
  for (Value &lane : lanes)
    lane = reduceSubgroup(e, op.getOp(), lane);
  return {e.assemble(op.getType(), lanes)};
}

uint32_t importer::getMinSubgroupSize(gpu::GPUFuncOp function) {
  uint64_t lanes = 0;
  function.walk([&](Operation *op) {
    APInt known;
    if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op);
        shuffle && matchPattern(shuffle.getWidth(), m_ConstantInt(&known)))
      lanes = std::max(lanes, known.getZExtValue());
    else if (auto rotate = dyn_cast<gpu::RotateOp>(op))
      lanes = std::max<uint64_t>(lanes, rotate.getWidth());
    else if (auto reduce = dyn_cast<gpu::SubgroupReduceOp>(op))
      lanes = std::max(lanes, uint64_t(reduce.getClusterSize().value_or(0)) *
                                  reduce.getClusterStride());
    else if (auto broadcast = dyn_cast<gpu::SubgroupBroadcastOp>(op);
             broadcast && broadcast.getLane() &&
             matchPattern(broadcast.getLane(), m_ConstantInt(&known)))
      lanes = std::max(lanes, known.getZExtValue() + 1);
  });
  return std::min<uint64_t>(lanes, INT32_MAX);
}

//===----------------------------------------------------------------------===//
// Workgroups
//===----------------------------------------------------------------------===//

static Value applyReduction(Emitter &e, gpu::AllReduceOp op, Value x, Value y) {
  if (op.getOp())
    return combine(e, *op.getOp(), x, y);
  Block &body = op.getBody().front();
  IRMapping mapping;
  mapping.map(body.getArguments(), ValueRange{x, y});
  for (Operation &inner : body.without_terminator())
    e.clone(inner, mapping);
  return mapping.lookup(body.getTerminator()->getOperand(0));
}

/// A tree of neighbours, so that the result is the same for any subgroup size,
/// and the region need not be commutative.
static Values convertAllReduce(Emitter &e, gpu::AllReduceOp op) {
  // A workgroup that is empty, or past any device's limit, is refused later.
  uint32_t count = std::clamp<uint64_t>(
      op->getParentOfType<KernelOp>().getNumInvocations(), 1, 1 << 16);
  auto type =
      ArrayType::get(e.getContext(), count, op.getType(), Space::Workgroup);
  Value partial = ArrayOp::create(e, type, /*uninit=*/true);
  auto load = [&](Value index) {
    return LoadOp::create(e, partial, index).getResult(0);
  };
  auto barrier = [&] {
    BarrierOp::create(
        e, MemoryKindAttr::get(e.getContext(), MemoryKind::Workgroup));
  };

  Expr self = e(LocalIndexOp::create(e));
  StoreOp::create(e, op.getValue(), partial, self);
  barrier();
  for (uint32_t step = 1; step < count; step *= 2) {
    e.ifThen(((self & (2 * step - 1)) == 0) & (self + step < count), [&] {
      Value left = load(self), right = load(self + step);
      StoreOp::create(e, applyReduction(e, op, left, right), partial, self);
    });
    barrier();
  }
  Value total = AssumeUniformOp::create(e, load(e.i32(0)));
  // The op may be in a loop, whose next trip overwrites the total.
  barrier();
  return {total};
}

void vyre::populateGPUToVyrePatterns(RewritePatternSet &patterns) {
  addExpansions(patterns, convertGridId<gpu::ThreadIdOp, LocalIdOp>,
                convertGridId<gpu::BlockIdOp, WorkgroupIdOp>,
                convertGridId<gpu::GridDimOp, NumWorkgroupsOp>,
                convertGridId<gpu::GlobalIdOp, GlobalIdOp>,
                convertId<gpu::LaneIdOp, LaneIdOp>,
                convertId<gpu::SubgroupIdOp, SubgroupIdOp>,
                convertId<gpu::SubgroupSizeOp, SubgroupSizeOp>,
                convertId<gpu::NumSubgroupsOp, NumSubgroupsOp>, convertBlockDim,
                convertBarrier, convertShuffle, convertRotate, convertBroadcast,
                convertSubgroupReduce, convertAllReduce);
}
