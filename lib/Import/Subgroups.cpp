//===- Subgroups.cpp - Subgroup ops at any width --------------------------===//
//
// Kernels that were written for CUDA count on 32 lanes, and a device may
// have 4. Such a kernel gets subgroups of the size that it needs, made of
// consecutive invocations. All of its subgroup ops then see those, ids
// included, or else a sum that "lane 0" adds to a total would be added several
// times.
//
//===----------------------------------------------------------------------===//

#include "Import.h"
#include "vyre/Analysis/Contains.h"
#include "vyre/Analysis/Uniformity.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Emitter/Words.h"
#include "vyre/Import/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;
using Reduction = gpu::AllReduceOperation;

/// What a kernel is taken to need if a width is known only when it runs.
static constexpr uint32_t warpSize = 32;

namespace {
/// The subgroups that a kernel's ops see.
class Subgroups {
public:
  virtual ~Subgroups() = default;

  virtual Expr getSize(Emitter &e) const = 0;
  virtual Expr getId(Emitter &e) const = 0;
  virtual Expr getCount(Emitter &e) const = 0;
  /// The invocation's place among those that `read` can reach. Its low bits are
  /// the lane.
  virtual Expr getPlace(Emitter &e) const = 0;
  /// The value at another place in the same aligned run of `span` places, or 0
  /// if there is no invocation.
  virtual Value read(Emitter &e, Value value, Expr place, Expr span) const = 0;
  /// The lanes that a shuffle of this width can reach.
  virtual Expr limitWidth(Emitter &e, Expr width) const = 0;
  virtual Expr getFirstActiveLane(Emitter &e) const = 0;
  virtual Value reduce(Emitter &e, gpu::SubgroupReduceOp op) const = 0;

  virtual Expr getLane(Emitter &e) const {
    return getPlace(e) & (getSize(e) - 1);
  }
};
} // namespace

//===----------------------------------------------------------------------===//
// The device's own subgroups
//===----------------------------------------------------------------------===//

/// `minimumf` and `maximumf` give any NaN, and put -0 below +0.
static Value reduceOrderedFloats(Emitter &e, Combiner onIntegers, Value value) {
  auto type = cast<FloatType>(value.getType());
  auto reorder = [&](Expr bits) {
    return bits ^ (bits.apply<arith::ShRSIOp>(type.getWidth() - 1) >> 1);
  };
  Expr key = reorder(e(value).bitcast(e.getIntegerType(type.getWidth())));
  Expr bits = reorder(e(SubgroupOp::create(e, Lanes::Reduce, onIntegers, key)));
  Expr hasNaN = e(VoteAnyOp::create(e, math::IsNaNOp::create(e, value)));
  APInt nan = APFloat::getQNaN(type.getFloatSemantics()).bitcastToAPInt();
  return hasNaN.select(nan.getZExtValue(), bits).bitcast(type);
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
static Value reduceCluster(Emitter &e, gpu::SubgroupReduceOp op) {
  uint32_t size = *op.getClusterSize(), stride = op.getClusterStride();
  Value value = op.getValue();
  Expr first = e(LaneIdOp::create(e)) & ~((size - 1) * stride);
  Values last = e.forLoop(
      e.i32(0), size, 1, {value, e.i1(false)}, [&](Expr i, ValueRange state) {
        Expr lane = first + i * stride, hasAny = e(state[1]);
        Value next = ShuffleOp::create(e, value, lane);
        Expr isActive = e(ShuffleOp::create(e, e.i32(1), lane)) != 0;
        Value sum = hasAny.select(combine(e, op.getOp(), state[0], next), next);
        return Values{isActive.select(sum, state[0]), hasAny | isActive};
      });
  return last.front();
}

namespace {
class DeviceSubgroups : public Subgroups {
  Expr getSize(Emitter &e) const override {
    return e(SubgroupSizeOp::create(e));
  }
  Expr getId(Emitter &e) const override { return e(SubgroupIdOp::create(e)); }
  Expr getCount(Emitter &e) const override {
    return e(NumSubgroupsOp::create(e));
  }
  Expr getPlace(Emitter &e) const override { return e(LaneIdOp::create(e)); }
  Expr getLane(Emitter &e) const override { return getPlace(e); }
  Value read(Emitter &e, Value value, Expr place, Expr) const override {
    return ShuffleOp::create(e, value, place);
  }
  Expr limitWidth(Emitter &e, Expr width) const override {
    return width.apply<arith::MinUIOp>(getSize(e));
  }
  Expr getFirstActiveLane(Emitter &e) const override {
    return e(SubgroupOp::create(e, Lanes::Reduce, Combiner::MinU, getLane(e)));
  }
  Value reduce(Emitter &e, gpu::SubgroupReduceOp op) const override {
    if (op.getClusterSize())
      return reduceCluster(e, op);
    Values lanes = e.disassemble(op.getValue());
    for (Value &lane : lanes)
      lane = reduceSubgroup(e, op.getOp(), lane);
    return e.assemble(op.getType(), lanes);
  }
};
} // namespace

//===----------------------------------------------------------------------===//
// Subgroups in workgroup memory
//===----------------------------------------------------------------------===//

namespace {
/// Every invocation of the workgroup must reach each op.
class SharedSubgroups : public Subgroups {
public:
  /// Set `areWidthsUniform` if every shuffle's width is uniform, so that a
  /// branch on it may hold a barrier.
  SharedSubgroups(KernelOp kernel, uint32_t size, bool areWidthsUniform);

private:
  Expr getSize(Emitter &e) const override { return e.i32(size); }
  Expr getId(Emitter &e) const override { return getPlace(e) / size; }
  Expr getCount(Emitter &e) const override {
    return e.i32(llvm::divideCeil(numInvocations, size));
  }
  Expr getPlace(Emitter &e) const override {
    return e(LocalIndexOp::create(e));
  }
  Value read(Emitter &e, Value value, Expr place, Expr span) const override;
  Expr limitWidth(Emitter &, Expr width) const override { return width; }
  Expr getFirstActiveLane(Emitter &e) const override { return e.i32(0); }
  Value reduce(Emitter &e, gpu::SubgroupReduceOp op) const override;

  Value readThroughMemory(Emitter &e, Value value, Expr place) const;

  Target target;
  uint32_t size, numInvocations;
  /// Whether `read` may use the device's own shuffle, when the device's
  /// subgroups turn out at run time to be wide enough.
  bool triesDevice;
  /// A word for each invocation.
  Value words;
};
} // namespace

SharedSubgroups::SharedSubgroups(KernelOp kernel, uint32_t size,
                                 bool areWidthsUniform)
    : target(lookupTarget(kernel)), size(size),
      // A workgroup that is empty, or past any device's limit, is refused
      // later.
      numInvocations(
          std::clamp<uint64_t>(kernel.getNumInvocations(), 1, 1 << 16)),
      // With several rows, drivers differ in how they assign invocations to
      // subgroups.
      triesDevice(target.subgroups && areWidthsUniform &&
                  numInvocations == uint32_t(kernel.getWorkgroupSize()[0])) {
  Emitter e(&kernel.front().front());
  words = ArrayOp::create(e,
                          ArrayType::get(e.getContext(), numInvocations,
                                         e.getI32Type(), Space::Workgroup),
                          /*uninit=*/true);
}

Value SharedSubgroups::readThroughMemory(Emitter &e, Value value,
                                         Expr place) const {
  auto barrier = [&] {
    BarrierOp::create(e, e.getAttr<MemoryKindAttr>(MemoryKind::Workgroup));
  };
  Words mine(e, getLayout(value.getType()).size);
  mine.set(0, value);
  Values theirs;
  for (Value word : mine.getValues()) {
    StoreOp::create(e, word, words, getPlace(e));
    barrier();
    theirs.push_back(LoadOp::create(e, words, place).getResult(0));
    barrier();
  }
  return Words(e, theirs).get(0, value.getType());
}

Value SharedSubgroups::read(Emitter &e, Value value, Expr place,
                            Expr span) const {
  if (!triesDevice)
    return readThroughMemory(e, value, place);
  // The number of subgroups shows whether they really have as many lanes as the
  // driver reports.
  Expr lanes = target.subgroupSize ? e.i32(target.subgroupSize)
                                   : e(SubgroupSizeOp::create(e));
  Expr areFull = lanes * Value(NumSubgroupsOp::create(e)) == numInvocations;
  return e
      .ifElse(
          areFull & (span <= lanes),
          [&] {
            return Values{ShuffleOp::create(e, value, place & (lanes - 1))};
          },
          [&] { return Values{readThroughMemory(e, value, place)}; })
      .front();
}

/// A tree of neighbours gathers each cluster's total in its first lane.
Value SharedSubgroups::reduce(Emitter &e, gpu::SubgroupReduceOp op) const {
  uint32_t stride = op.getClusterStride();
  uint32_t span = op.getClusterSize().value_or(size) * stride;
  Expr place = getPlace(e);
  Value total = op.getValue();
  for (uint32_t step = stride; step < span; step *= 2) {
    Expr partner = place | step;
    Value theirs = read(e, total, partner, e.i32(span));
    total = (partner < numInvocations)
                .select(combine(e, op.getOp(), total, theirs), total);
  }
  return read(e, total, place & ~(span - stride), e.i32(span));
}

//===----------------------------------------------------------------------===//
// The ops
//===----------------------------------------------------------------------===//

/// As in CUDA, the lanes form segments of the width, and a lane whose source is
/// outside its segment keeps its own value. As upstream has it, only the first
/// segment of a subgroup is valid.
static Values convertShuffle(Emitter &e, gpu::ShuffleOp op,
                             const Subgroups &subgroups) {
  Expr width = subgroups.limitWidth(e, e(op.getWidth()));
  // One less than the power of two that holds the width.
  Expr mask = e.i32(INT32_MAX) >> ((width - 1).countLeadingZeros() - 1 & 31);
  Expr place = subgroups.getPlace(e), own = place & mask;
  Expr offset = e(op.getOffset()), source = offset & mask;
  if (op.getMode() == gpu::ShuffleMode::XOR)
    source = own ^ offset;
  else if (op.getMode() == gpu::ShuffleMode::UP)
    source = own - offset;
  else if (op.getMode() == gpu::ShuffleMode::DOWN)
    source = own + offset;
  Expr isInside = source < width;
  return {subgroups.read(e, op.getValue(),
                         isInside.select(place - own + source, place),
                         mask + 1),
          isInside & ((subgroups.getLane(e) | own) < width)};
}

static Values convertRotate(Emitter &e, gpu::RotateOp op,
                            const Subgroups &subgroups) {
  Expr place = subgroups.getPlace(e);
  uint32_t mask = op.getWidth() - 1;
  return {subgroups.read(e, op.getValue(),
                         ((place + op.getOffset()) & mask) | (place & ~mask),
                         e.i32(op.getWidth())),
          subgroups.getLane(e) <= mask};
}

static Values convertBroadcast(Emitter &e, gpu::SubgroupBroadcastOp op,
                               const Subgroups &subgroups) {
  Expr lane = op.getLane() ? e(op.getLane()) : subgroups.getFirstActiveLane(e);
  Expr size = subgroups.getSize(e);
  Expr place = (subgroups.getPlace(e) & -size) | (lane & (size - 1));
  if (!op.getType().isIndex())
    return {subgroups.read(e, op.getSrc(), place, size)};
  Value number = e.emit<arith::IndexCastUIOp>(e.getI64Type(), op.getSrc());
  return {toIndex(e, subgroups.read(e, number, place, size))};
}

static Values convertSubgroupReduce(Emitter &e, gpu::SubgroupReduceOp op,
                                    const Subgroups &subgroups) {
  return {subgroups.reduce(e, op)};
}

template <typename Op, Expr (Subgroups::*Query)(Emitter &) const>
static Values convertQuery(Emitter &e, Op, const Subgroups &subgroups) {
  return {toIndex(e, (subgroups.*Query)(e))};
}

/// The patterns refer to `subgroups`.
static void populateSubgroupPatterns(RewritePatternSet &patterns,
                                     const Subgroups &subgroups) {
  auto add =
      [&]<typename Op>(Values (*convert)(Emitter &, Op, const Subgroups &)) {
        patterns.add<Expansion<Op>>(patterns.getContext(),
                                    [convert, &subgroups](Emitter &e, Op op) {
                                      return convert(e, op, subgroups);
                                    });
      };
  add(convertShuffle);
  add(convertRotate);
  add(convertBroadcast);
  add(convertSubgroupReduce);
  add(convertQuery<gpu::LaneIdOp, &Subgroups::getLane>);
  add(convertQuery<gpu::SubgroupIdOp, &Subgroups::getId>);
  add(convertQuery<gpu::SubgroupSizeOp, &Subgroups::getSize>);
  add(convertQuery<gpu::NumSubgroupsOp, &Subgroups::getCount>);
}

void vyre::populateGPUToVyrePatterns(RewritePatternSet &patterns) {
  static const DeviceSubgroups device;
  populateWorkgroupPatterns(patterns);
  populateSubgroupPatterns(patterns, device);
}

//===----------------------------------------------------------------------===//
// Choosing the subgroups
//===----------------------------------------------------------------------===//

/// The lanes that a shuffle of this width needs, if that is known. A width of
/// `gpu.subgroup_size` fits any subgroup.
static std::optional<uint64_t> getKnownWidth(Value width) {
  while (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp>(
      width.getDefiningOp()))
    width = width.getDefiningOp()->getOperand(0);
  if (APInt known; matchPattern(width, m_ConstantInt(&known)))
    return known.getZExtValue();
  if (width.getDefiningOp<gpu::SubgroupSizeOp>())
    return 1;
  return std::nullopt;
}

/// The lanes that a subgroup must have for `op`, or 0 if it reads no other
/// lane.
static uint64_t countNeededLanes(Operation *op) {
  return TypeSwitch<Operation *, uint64_t>(op)
      .Case([](gpu::ShuffleOp shuffle) {
        return std::max<uint64_t>(
            getKnownWidth(shuffle.getWidth()).value_or(warpSize), 1);
      })
      .Case([](gpu::RotateOp rotate) { return rotate.getWidth(); })
      .Case([](gpu::SubgroupReduceOp reduce) {
        return uint64_t(reduce.getClusterSize().value_or(1)) *
               reduce.getClusterStride();
      })
      .Case([](gpu::SubgroupBroadcastOp broadcast) {
        Value lane = broadcast.getLane();
        return (lane ? getKnownWidth(lane).value_or(0) : 0) + 1;
      })
      .Default(uint64_t(0));
}

Operation *importer::findDivergence(ArrayRef<Operation *> ops,
                                    DataFlowSolver &solver) {
  for (Operation *op : ops)
    for (Variation::Cause condition : getConditions(op))
      if (findVariation(solver, condition.source))
        return condition.branch;
  return nullptr;
}

LogicalResult importer::lowerSubgroupOps(KernelOp kernel) {
  auto lowerTo = [&](const Subgroups &subgroups) {
    RewritePatternSet patterns(kernel.getContext());
    populateSubgroupPatterns(patterns, subgroups);
    walkAndApplyPatterns(kernel, std::move(patterns));
    return success();
  };
  SmallVector<Operation *> exchanges;
  Values unknownWidths;
  kernel.walk([&](Operation *op) {
    if (countNeededLanes(op))
      exchanges.push_back(op);
    if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op);
        shuffle && !getKnownWidth(shuffle.getWidth()))
      unknownWidths.push_back(shuffle.getWidth());
  });
  Target target = lookupTarget(kernel);
  // A matrix belongs to a warp, so the ids that choose one must count warps.
  bool needsWarps = target.subgroupSize != MatrixType::warpSize &&
                    containsAny(kernel, hasType<MatrixType>);
  if (exchanges.empty())
    return needsWarps ? lowerTo(SharedSubgroups(kernel, MatrixType::warpSize,
                                                /*areWidthsUniform=*/true))
                      : lowerTo(DeviceSubgroups());
  Operation *widest = std::ranges::max(exchanges, {}, countNeededLanes);
  uint32_t needed = llvm::PowerOf2Ceil(
      std::clamp<uint64_t>(countNeededLanes(widest),
                           needsWarps ? MatrixType::warpSize : 1, 1 << 30));
  if (!needsWarps && needed <= std::max(target.subgroupSize, 1U) &&
      unknownWidths.empty())
    return lowerTo(DeviceSubgroups());

  DataFlowSolver solver;
  solver.load<UniformityAnalysis>();
  if (failed(solver.initializeAndRun(kernel)))
    return failure();
  Operation *divergence = kernel.getNumInvocations() == 1
                              ? nullptr
                              : findDivergence(exchanges, solver);
  if (!divergence)
    return lowerTo(SharedSubgroups(
        kernel, needed, llvm::none_of(unknownWidths, [&](Value width) {
          return findVariation(solver, width).has_value();
        })));

  if (needed > target.getMaxSubgroupSize()) {
    InFlightDiagnostic error = widest->emitOpError("needs subgroups of ")
                               << needed
                               << " lanes, and the target's have at most "
                               << target.getMaxSubgroupSize();
    error.attachNote(divergence->getLoc())
        << "workgroup memory cannot stand in for them, since only some threads "
           "of the block might reach a subgroup op in here";
    return error;
  }
  kernel->setAttr(VyreDialect::minSubgroupSizeAttrName,
                  Builder(kernel).getI32IntegerAttr(needed));
  return lowerTo(DeviceSubgroups());
}
