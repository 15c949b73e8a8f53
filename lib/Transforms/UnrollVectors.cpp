//===- UnrollVectors.cpp - Vectors of any shape ---------------------------===//
//
// Upstream's lowerings leave ops that work lane by lane or only move lanes.
// Each of those becomes ops on scalars, between a `to_elements` and a
// `from_elements`. Last, `scf` ops pass the scalars on, and those two go.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/Limits.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_UNROLLVECTORSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

static bool isUnrolled(Type type) {
  return isa<VectorType>(type) && !isData(type);
}

/// The first type of an operand or a result that must be unrolled, or null.
static Type findUnrolled(Operation *op) {
  for (TypeRange types :
       {TypeRange(op->getOperandTypes()), TypeRange(op->getResultTypes())})
    if (auto found = llvm::find_if(types, isUnrolled); found != types.end())
      return *found;
  return nullptr;
}

LogicalResult vyre::checkVectorSize(Operation *op, Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return success();
  uint64_t lanes = 1;
  for (uint64_t size : vector.getShape())
    lanes = llvm::SaturatingMultiply(lanes, size);
  if (!vector.isScalable() && lanes <= maxVectorLanes)
    return success();
  return op->emitOpError("cannot use the type ")
         << type << " in a kernel: a vector needs a fixed size of at most "
         << maxVectorLanes << " lanes, so tile it first";
}

//===----------------------------------------------------------------------===//
// Upstream's lowerings
//===----------------------------------------------------------------------===//

static bool isLoweredByUpstream(Operation *op) {
  using namespace vector;
  return isa<ConstantMaskOp, ContractionOp, CreateMaskOp, DeinterleaveOp,
             ExtractStridedSliceOp, InsertStridedSliceOp, InterleaveOp, MaskOp,
             MultiDimReductionOp, OuterProductOp, ScanOp, ShapeCastOp, StepOp,
             TransposeOp>(op);
}

/// Upstream lowers a contraction only if all three have one type of element.
static void promoteFactors(vector::ContractionOp op) {
  Emitter e(op.isMasked() ? op->getParentOp() : op);
  Type wide = getElementTypeOrSelf(op.getAcc());
  for (OpOperand *factor : {&op.getLhsMutable(), &op.getRhsMutable()}) {
    auto type = cast<VectorType>(factor->get().getType());
    Type narrow = type.getElementType();
    if (!narrow.isIntOrFloat() || !wide.isIntOrFloat() ||
        narrow.isFloat() != wide.isFloat() ||
        narrow.getIntOrFloatBitWidth() >= wide.getIntOrFloatBitWidth())
      continue;
    factor->set(wide.isFloat()
                    ? e.emit<arith::ExtFOp>(type.clone(wide), factor->get())
                    : e.emit<arith::ExtSIOp>(type.clone(wide), factor->get()));
  }
}

static void applyUpstreamLowerings(Operation *root) {
  using namespace vector;
  root->walk(promoteFactors);
  RewritePatternSet patterns(root->getContext());
  // Outer products use fused multiply-adds, which most targets emulate. They
  // are for the contractions that do not add, which have no other lowering.
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot,
                                         /*benefit=*/2);
  populateVectorContractLoweringPatterns(patterns,
                                         VectorContractLowering::OuterProduct);
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerReduction);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorInterleaveToShufflePatterns(patterns);
  MaskOp::getCanonicalizationPatterns(patterns, root->getContext());

  // The user's other ops are not folded: some have yet to be given a result for
  // every operand.
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (isLoweredByUpstream(op) || isa<BroadcastOp>(op))
      ops.push_back(op);
  });
  // What is left over is refused later, at the op.
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig()
          .setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)
          .enableConstantCSE(false));
}

//===----------------------------------------------------------------------===//
// Lanes
//===----------------------------------------------------------------------===//

static Value emitZeroLane(Emitter &e, Type type) {
  return e.zero(getElementTypeOrSelf(type));
}

static int64_t countLanesOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

/// A vector's lanes in row-major order, or a scalar alone.
static Values splitLanes(Emitter &e, Value value) {
  if (auto built = value.getDefiningOp<vector::FromElementsOp>())
    return built.getElements();
  if (!isa<VectorType>(value.getType()))
    return {value};
  return vector::ToElementsOp::create(e, value).getElements();
}

/// Calls `visit` with the first lane of each part of a vector that `position`
/// may name, and the condition under which it does. That is null if it always
/// does.
static void forEachPart(Emitter &e, ArrayRef<int64_t> shape,
                        ArrayRef<OpFoldResult> position,
                        function_ref<void(int64_t, Value)> visit,
                        int64_t first = 0, Value isNamed = nullptr) {
  if (position.empty())
    return visit(first, isNamed);
  std::optional<int64_t> known = getConstantIntValue(position.front());
  int64_t stride = llvm::product_of(shape.drop_front());
  for (int64_t index : llvm::seq(shape.front())) {
    if (known && *known != index)
      continue;
    Value condition = isNamed;
    if (!known) {
      Expr isEqual = e(cast<Value>(position.front())) ==
                     Value(arith::ConstantIndexOp::create(e, index));
      condition = isNamed ? isEqual & isNamed : isEqual;
    }
    forEachPart(e, shape.drop_front(), position.drop_front(), visit,
                first + index * stride, condition);
  }
}

static void overwriteIf(Emitter &e, Value condition,
                        MutableArrayRef<Value> target, ArrayRef<Value> source) {
  for (auto [old, lane] : llvm::zip(target, source))
    old = condition ? Value(e(condition).select(lane, old)) : lane;
}

static Values extractPart(Emitter &e, vector::ExtractOp op) {
  Values whole = splitLanes(e, op.getSource()),
         part(countLanesOf(op.getType()), emitZeroLane(e, op.getType()));
  forEachPart(e, op.getSourceVectorType().getShape(), op.getMixedPosition(),
              [&](int64_t first, Value isNamed) {
                overwriteIf(e, isNamed, part,
                            ArrayRef(whole).drop_front(first));
              });
  return part;
}

static Values insertPart(Emitter &e, vector::InsertOp op) {
  Values whole = splitLanes(e, op.getDest()),
         part = splitLanes(e, op.getValueToStore());
  forEachPart(e, op.getType().getShape(), op.getMixedPosition(),
              [&](int64_t first, Value isNamed) {
                overwriteIf(e, isNamed,
                            MutableArrayRef(whole).drop_front(first), part);
              });
  return whole;
}

static Values shuffleRows(Emitter &e, vector::ShuffleOp op) {
  Values both = splitLanes(e, op.getV1()), lanes;
  both.append(splitLanes(e, op.getV2()));
  int64_t size = countLanesOf(op.getType()) / op.getMask().size();
  for (int64_t row : op.getMask()) {
    if (row < 0)
      lanes.append(size, emitZeroLane(e, op.getType()));
    else
      llvm::append_range(lanes, ArrayRef(both).slice(row * size, size));
  }
  return lanes;
}

/// The first lane has the lowest bits, and lanes need not be whole bytes.
static Values regroupBits(Emitter &e, vector::BitCastOp op) {
  Type from = getElementTypeOrSelf(op.getSource()),
       to = getElementTypeOrSelf(op.getType());
  if (!from.isIntOrFloat() || !to.isIntOrFloat())
    return {};
  unsigned given = from.getIntOrFloatBitWidth(),
           wanted = to.getIntOrFloatBitWidth();
  Values source = splitLanes(e, op.getSource()), lanes;
  for (unsigned begin = 0; begin < source.size() * given; begin += wanted) {
    Expr bits = e.constant(e.getIntegerType(wanted), 0);
    for (unsigned bit = begin; bit < begin + wanted;
         bit += given - bit % given) {
      Expr lane = e(source[bit / given]).bitcast(e.getIntegerType(given));
      bits = bits | (lane >> bit % given).resize(wanted) << (bit - begin);
    }
    lanes.push_back(bits.bitcast(to));
  }
  return lanes;
}

static Value emitNeutral(Emitter &e, vector::CombiningKind kind, Type type) {
  using From = vector::CombiningKind;
  using To = arith::AtomicRMWKind;
  const std::pair<From, To> kinds[] = {
      {From::ADD, type.isFloat() ? To::addf : To::addi},
      {From::MUL, type.isFloat() ? To::mulf : To::muli},
      {From::MINUI, To::minu},
      {From::MINSI, To::mins},
      {From::MAXUI, To::maxu},
      {From::MAXSI, To::maxs},
      {From::MINNUMF, To::minnumf},
      {From::MAXNUMF, To::maxnumf},
      {From::MINIMUMF, To::minimumf},
      {From::MAXIMUMF, To::maximumf},
      {From::AND, To::andi},
      {From::OR, To::ori},
      {From::XOR, To::xori}};
  return arith::getIdentityValue(
      std::ranges::find(kinds, kind, &std::pair<From, To>::first)->second, type,
      e, e.getLoc());
}

static Values reduceLanes(Emitter &e, vector::ReductionOp op, Value mask) {
  Value total = op.getAcc();
  if (mask && !total) {
    if (op.getType().isIndex())
      return {};
    total = emitNeutral(e, op.getKind(), op.getType());
  }
  Values counts = mask ? splitLanes(e, mask) : Values();
  for (auto [position, lane] : llvm::enumerate(splitLanes(e, op.getVector())))
    total = !total
                ? lane
                : vector::makeArithReduction(e, e.getLoc(), op.getKind(), lane,
                                             total, op.getFastmathAttr(),
                                             mask ? counts[position] : mask);
  return {total};
}

/// The lanes of the one result of an op that moves or combines lanes. Empty for
/// any other op.
static Values computeLanes(Emitter &e, Operation *op) {
  Type type = op->getResult(0).getType();
  return TypeSwitch<Operation *, Values>(op)
      .Case([&](vector::ExtractOp extract) { return extractPart(e, extract); })
      .Case([&](vector::InsertOp insert) { return insertPart(e, insert); })
      .Case([&](vector::ShuffleOp shuffle) { return shuffleRows(e, shuffle); })
      .Case([&](vector::BitCastOp cast) { return regroupBits(e, cast); })
      .Case([&](vector::ShapeCastOp cast) {
        return splitLanes(e, cast.getSource());
      })
      .Case([&](vector::BroadcastOp broadcast) {
        Values lanes = splitLanes(e, broadcast.getSource());
        return lanes.size() == 1 ? Values(countLanesOf(type), lanes.front())
                                 : Values();
      })
      .Case([&](vector::ReductionOp reduction) {
        return reduction.isMasked() ? Values()
                                    : reduceLanes(e, reduction, nullptr);
      })
      .Case([&](vector::MaskOp masked) {
        auto reduction =
            dyn_cast_if_present<vector::ReductionOp>(masked.getMaskableOp());
        return reduction ? reduceLanes(e, reduction, masked.getMask())
                         : Values();
      })
      .Case([&](ub::PoisonOp) {
        return Values(countLanesOf(type), emitZeroLane(e, type));
      })
      .Case([&](arith::ConstantOp constant) {
        Values lanes;
        if (auto values = dyn_cast<DenseElementsAttr>(constant.getValue()))
          for (Attribute lane : values.getValues<Attribute>())
            lanes.push_back(
                arith::ConstantOp::create(e, cast<TypedAttr>(lane)));
        return lanes;
      })
      .Default(Values());
}

static Value joinLanes(Emitter &e, Type type, ValueRange lanes) {
  return isa<VectorType>(type) ? e.assemble(type, lanes) : lanes.front();
}

static Values applyToEachLane(Emitter &e, Operation *op) {
  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return splitLanes(e, operand); });
  SmallVector<Values> lanes(op->getNumResults());
  for (int64_t lane : llvm::seq(countLanesOf(op->getResult(0).getType()))) {
    OperationState state(op->getLoc(), op->getName());
    if (isa<vector::FMAOp>(op))
      state.name = {math::FmaOp::getOperationName(), e.getContext()};
    state.addAttributes(op->getAttrDictionary().getValue());
    // A scalar operand, such as a select's condition, serves every lane.
    for (const Values &scalars : operands)
      state.addOperands(scalars[scalars.size() == 1 ? 0 : lane]);
    for (Type type : op->getResultTypes())
      state.addTypes(getElementTypeOrSelf(type));
    for (auto [all, one] : llvm::zip(lanes, e.create(state)->getResults()))
      all.push_back(one);
  }
  Values results;
  for (auto [type, all] : llvm::zip(op->getResultTypes(), lanes))
    results.push_back(joinLanes(e, type, all));
  return results;
}

static Values unrollOp(Emitter &e, Operation *op) {
  if (op->getNumResults() == 0 ||
      (!findUnrolled(op) && !isLoweredByUpstream(op) &&
       !(isa<ub::PoisonOp>(op) && isa<VectorType>(op->getResultTypes()[0]))))
    return {};
  if (op->hasTrait<OpTrait::Elementwise>() ||
      isa<gpu::RotateOp, gpu::ShuffleOp, gpu::SubgroupBroadcastOp,
          gpu::SubgroupReduceOp>(op))
    return applyToEachLane(e, op);
  // Upstream lowers this only as far as one dimension.
  if (auto halves = dyn_cast<vector::DeinterleaveOp>(op)) {
    Values lanes[2];
    for (auto [i, lane] : llvm::enumerate(splitLanes(e, halves.getSource())))
      lanes[i % 2].push_back(lane);
    return {e.assemble(halves.getResultVectorType(), lanes[0]),
            e.assemble(halves.getResultVectorType(), lanes[1])};
  }
  Values lanes = computeLanes(e, op);
  if (lanes.empty())
    return {};
  return {joinLanes(e, op->getResult(0).getType(), lanes)};
}

//===----------------------------------------------------------------------===//
// The whole
//===----------------------------------------------------------------------===//

namespace {
struct ForwardLanes : ConversionPattern {
  ForwardLanes(const TypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), 0, context) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                  ConversionPatternRewriter &rewriter) const override {
    Values lanes;
    for (ValueRange some : operands)
      llvm::append_range(lanes, some);
    if (isa<vector::ToElementsOp>(op))
      rewriter.replaceOp(op, lanes);
    else if (isa<vector::FromElementsOp>(op))
      rewriter.replaceOpWithMultiple(op, {lanes});
    else
      return failure();
    return success();
  }
};
} // namespace

static LogicalResult checkUnrolled(Operation *op) {
  Type type = findUnrolled(op);
  Operation *carrier = isa<scf::YieldOp>(op) ? op->getParentOp() : op;
  if (!type || isa<scf::ConditionOp, scf::ForOp, scf::IfOp, scf::WhileOp,
                   vector::FromElementsOp, vector::ToElementsOp>(carrier))
    return success();
  return op->emitOpError("is not supported in a kernel on the type ") << type;
}

static LogicalResult passLanesOn(Operation *root) {
  TypeConverter converter;
  converter.addConversion([](Type type, SmallVectorImpl<Type> &types) {
    if (isUnrolled(type))
      types.append(countLanesOf(type), getElementTypeOrSelf(type));
    else
      types.push_back(type);
    return success();
  });
  ConversionTarget target(*root->getContext());
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !findUnrolled(op); });
  RewritePatternSet patterns(root->getContext());
  patterns.add<ForwardLanes>(converter, root->getContext());
  scf::populateSCFStructuralTypeConversions(converter, patterns);
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyFullConversion(root, target, std::move(patterns), config);
}

LogicalResult vyre::unrollVectors(Operation *function) {
  bool isNeeded = false;
  WalkResult sizes = function->walk([&](Operation *op) {
    isNeeded |= findUnrolled(op) || isLoweredByUpstream(op);
    for (Type type : op->getResultTypes())
      if (failed(checkVectorSize(op, type)))
        return WalkResult::interrupt();
    return WalkResult::advance();
  });
  if (sizes.wasInterrupted() || !isNeeded)
    return failure(sizes.wasInterrupted());

  expandVectorPrints(function);
  applyUpstreamLowerings(function);
  expandOps(function, unrollOp);
  WalkResult leftovers = function->walk<WalkOrder::PreOrder>(
      [](Operation *op) -> WalkResult { return checkUnrolled(op); });
  return failure(leftovers.wasInterrupted() || failed(passLanesOn(function)));
}

namespace {
struct UnrollVectors : vyre::impl::UnrollVectorsPassBase<UnrollVectors> {
  void runOnOperation() override {
    for (Operation &op : getOperation().getOps())
      if (isa<KernelOp, FuncOp, ProgramOp>(op) && failed(unrollVectors(&op)))
        return signalPassFailure();
  }
};
} // namespace
