//===- Scalarize.cpp - Vectors and structs to scalars ---------------------===//

#include "TypeConversion.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Words.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_SCALARIZEPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

/// The positions of a field's scalars among its struct's.
static std::pair<size_t, size_t> getFieldRange(StructType type,
                                               unsigned position) {
  size_t first = 0;
  for (Type field : type.getTypes().take_front(position))
    first += getLayout(field).leaves.size();
  return {first, getLayout(type.getTypes()[position]).leaves.size()};
}

static Values overwrite(ValueRange whole, size_t first, ValueRange part) {
  Values scalars(whole);
  llvm::copy(part, scalars.begin() + first);
  return scalars;
}

/// The lane at which a static access starts; an access with no position takes
/// the whole vector.
static size_t getFirstLane(ArrayRef<int64_t> position) {
  return position.empty() ? 0 : position.front();
}

/// The scalars of the one result of an op that moves scalars about, given its
/// operands' scalars. Empty for any other op.
static Values rearrange(OpBuilder &builder, Operation *op,
                        ArrayRef<ValueRange> operands) {
  Values all;
  for (ValueRange scalars : operands)
    llvm::append_range(all, scalars);
  return TypeSwitch<Operation *, Values>(op)
      .Case<PackOp, vector::FromElementsOp, complex::CreateOp>(
          [&](auto) { return all; })
      .Case([&](complex::ReOp) { return Values{all[0]}; })
      .Case([&](complex::ImOp) { return Values{all[1]}; })
      .Case([&](ExtractOp extract) -> Values {
        auto [first, count] =
            getFieldRange(extract.getInput().getType(), extract.getPosition());
        return operands[0].slice(first, count);
      })
      .Case([&](InsertOp insert) {
        size_t first =
            getFieldRange(insert.getType(), insert.getPosition()).first;
        return overwrite(operands[1], first, operands[0]);
      })
      .Case([&](vector::ExtractOp extract) -> Values {
        if (extract.hasDynamicPosition())
          return {};
        return operands[0].slice(getFirstLane(extract.getStaticPosition()),
                                 getLayout(extract.getType()).leaves.size());
      })
      .Case([&](vector::InsertOp insert) {
        if (insert.hasDynamicPosition())
          return Values();
        return overwrite(operands[1], getFirstLane(insert.getStaticPosition()),
                         operands[0]);
      })
      .Case([&](vector::BroadcastOp broadcast) {
        all.resize(broadcast.getType().getNumElements(), Value(all.front()));
        return all;
      })
      .Case([&](vector::ShuffleOp shuffle) {
        Values lanes;
        for (int64_t lane : shuffle.getMask())
          lanes.push_back(all[lane]);
        return lanes;
      })
      .Case([&](arith::ConstantOp constant) {
        Values lanes;
        auto values = cast<DenseElementsAttr>(constant.getValue());
        for (Attribute lane : values.getValues<Attribute>())
          lanes.push_back(arith::ConstantOp::create(builder, op->getLoc(),
                                                    cast<TypedAttr>(lane)));
        return lanes;
      })
      .Default(Values());
}

namespace {
/// Replaces an op on vectors or structs with ops on their scalars.
struct SplitOp : ConversionPattern {
  SplitOp(const TypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), 0, context) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                  ConversionPatternRewriter &rewriter) const override {
    if (isa<vector::ToElementsOp>(op)) {
      rewriter.replaceOp(op, operands[0]);
      return success();
    }
    if (Values scalars = rearrange(rewriter, op, operands); !scalars.empty()) {
      rewriter.replaceOpWithMultiple(op, {scalars});
      return success();
    }
    if (!op->hasTrait<OpTrait::Elementwise>() && !isa<ShuffleOp>(op))
      return rewriter.notifyMatchFailure(op, "does not work lane by lane");

    SmallVector<Layout> layouts =
        llvm::map_to_vector(op->getResultTypes(), getLayout);
    SmallVector<SmallVector<Value>> results(op->getNumResults());
    for (size_t lane : llvm::seq(layouts.front().leaves.size())) {
      OperationState state(op->getLoc(), op->getName());
      state.addAttributes(op->getAttrs());
      // A scalar operand, such as a select's condition, serves every lane.
      for (ValueRange scalars : operands)
        state.addOperands(scalars[scalars.size() == 1 ? 0 : lane]);
      for (const Layout &layout : layouts)
        state.addTypes(layout.leaves[lane].type);
      Operation *scalarOp = rewriter.create(state);
      for (auto [scalars, value] : llvm::zip(results, scalarOp->getResults()))
        scalars.push_back(value);
    }
    rewriter.replaceOpWithMultiple(op, std::move(results));
    return success();
  }
};
} // namespace

/// Expands the vector ops that mix lanes into arithmetic on single lanes.
static Values expandAcrossLanes(Emitter &e, Operation *op) {
  if (auto bitcast = dyn_cast<vector::BitCastOp>(op)) {
    Words words(e, getLayout(bitcast.getSource().getType()).size);
    words.set(0, bitcast.getSource());
    return {words.get(0, bitcast.getType())};
  }
  auto reduction = dyn_cast<vector::ReductionOp>(op);
  if (!reduction)
    return {};
  Value total = reduction.getAcc();
  for (Value lane : e.disassemble(reduction.getVector()))
    total = total ? vector::makeArithReduction(e, e.getLoc(),
                                               reduction.getKind(), total, lane)
                  : lane;
  return {total};
}

static TypeConverter createSplittingConverter() {
  TypeConverter converter;
  converter.addConversion([](Type type, SmallVectorImpl<Type> &scalars) {
    if (!isData(type))
      scalars.push_back(type);
    else
      for (Leaf leaf : getLayout(type).leaves)
        scalars.push_back(leaf.type);
    return success();
  });
  converter.addSourceMaterialization(
      [](OpBuilder &builder, Type type, ValueRange scalars, Location loc) {
        return Emitter(loc, builder).assemble(type, scalars);
      });
  converter.addTargetMaterialization(
      [](OpBuilder &builder, TypeRange, ValueRange whole, Location loc) {
        return Emitter(loc, builder).disassemble(whole.front());
      });
  return converter;
}

namespace {
struct Scalarize : vyre::impl::ScalarizePassBase<Scalarize> {
  void runOnOperation() override {
    expandOps(getOperation(), expandAcrossLanes);

    TypeConverter converter = createSplittingConverter();
    RewritePatternSet patterns(&getContext());
    patterns.add<SplitOp>(converter, &getContext());
    if (failed(convertTypes<BallotOp, vector::LoadOp, vector::StoreOp>(
            getOperation(), converter, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace
