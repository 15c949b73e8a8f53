//===- Attention.cpp - softmax(scores) * values in one kernel -------------===//
//
// A workgroup takes a tile of rows through all the keys, a tile at a time. Each
// row keeps its greatest score so far, and rescales its sums when that rises
// (Milakov and Gimelshein, 2018; Dao and others, 2022).
//
//===----------------------------------------------------------------------===//

#include "Attention.h"
#include "Tiles.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace vyre::tensors {

//===----------------------------------------------------------------------===//
// Recognition
//===----------------------------------------------------------------------===//

bool Attention::trace(Tensor *tensor, DenseMap<Tensor *, bool> &seen) {
  // A softmax is a few ops from its scores. This keeps the search short.
  constexpr size_t maxTensors = 200;
  if (auto found = seen.find(tensor); found != seen.end())
    return found->second;
  seen[tensor] = false;
  if (!(fits &= seen.size() <= maxTensors))
    return true;

  const Reduction *reduction = tensor->reduction;
  bool depends = reduction && reduction->contraction;
  if (!depends)
    for (Tensor *operand : reduction ? reduction->operands : tensor->operands) {
      bool isOnPath = trace(operand, seen);
      fits &= !isOnPath || operand->isReadInOrder;
      depends |= isOnPath;
    }
  if (depends && reduction) {
    using enum arith::AtomicRMWKind;
    const Reduction *&role = reduction->contraction    ? scoring
                             : reduction->kind == addf ? total
                                                       : maximum;
    fits &= !role && reduction->type.isF32() && !reduction->isPiece &&
            llvm::is_contained({addf, maximumf, maxnumf}, reduction->kind) &&
            (reduction->contraction ||
             (reduction->suitsRows && reduction->operands.size() == 1));
    role = reduction;
  }
  if (depends)
    chain[tensor] = tensor->buffer;
  return seen[tensor] = depends;
}

bool Attention::haveMatchingShapes(Host &host) const {
  auto getSizes = [&](const Reduction &reduction) {
    const auto &[rows, columns] = reduction.contraction->factors;
    SmallVector<unsigned> batch = findBatchAxes(reduction), proper;
    llvm::copy_if(llvm::concat<const unsigned>(batch, rows.axes, columns.axes),
                  std::back_inserter(proper), [&](unsigned axis) {
                    return host.getKnown(reduction.kept[axis]) != 1;
                  });
    return llvm::is_sorted(proper)
               ? Values{host.multiply(reduction.getExtents(batch)),
                        host.multiply(reduction.getExtents(rows.axes)),
                        host.multiply(reduction.getExtents(columns.axes))}
               : Values();
  };
  Values first = getSizes(*scoring), second = getSizes(mixing);
  auto runsAlongKeys = [&](const Reduction *reduction) {
    return host.areEqual(host.multiply(reduction->reduced), first[2]);
  };
  return !first.empty() && !second.empty() &&
         host.areEqual(first[0], second[0]) &&
         host.areEqual(first[1], second[1]) &&
         llvm::all_of(ArrayRef{&mixing, maximum, total}, runsAlongKeys);
}

/// Whether `value` is `result`, but for `Ops` with constants that `isNeutral`.
template <typename... Ops>
static bool passesOn(Value value, Value result,
                     function_ref<bool(const APFloat &)> isNeutral) {
  Operation *op = value.getDefiningOp();
  if (value == result || !isa_and_present<Ops...>(op))
    return value == result;
  APFloat constant(0.F);
  return llvm::any_of(ArrayRef{0, 1}, [&](int position) {
    return matchPattern(op->getOperand(position), m_ConstantFloat(&constant)) &&
           isNeutral(constant) &&
           passesOn<Ops...>(op->getOperand(!position), result, isNeutral);
  });
}

// The formulas are emitted into a kernel that is thrown away, with an unknown
// value for each tensor in turn, and what they compute is then plain to see.
bool Attention::isSoftmax(Host &host) {
  Launch e(host, "probe");
  auto makeUnknown = [&](Type type) {
    return UnrealizedConversionCastOp::create(e, type, ValueRange())
        .getResult(0);
  };
  auto anywhere = [&](const Extents &shape) {
    return llvm::map_to_vector<6>(
        shape, [&](Value) { return makeUnknown(e.getI32Type()); });
  };
  auto emit = [&](const Tensor &tensor) {
    return e.read(tensor, anywhere(tensor.shape));
  };
  auto emitTerm = [&](const Reduction &reduction) {
    return reduction.term(e, anywhere(reduction.kept),
                          anywhere(reduction.reduced));
  };
  for (const Reduction *reduction : {scoring, maximum, total})
    e.reduced[reduction] = makeUnknown(e.getF32Type());
  const Tensor &scores = *maximum->operands.front(),
               &powers = *total->operands.front();
  if (Work(&scores).reductions.size() != 1)
    return false;
  Value score = e.standIns[&scores] = makeUnknown(e.getF32Type());
  auto power = emit(powers).getDefiningOp<math::ExpOp>();
  auto difference =
      power ? power.getOperand().getDefiningOp<arith::SubFOp>() : nullptr;
  if (emitTerm(*maximum) != score || !difference ||
      difference.getLhs() != score ||
      !passesOn<arith::MaximumFOp, arith::MaxNumFOp>(
          difference.getRhs(), e.reduced[maximum], [&](const APFloat &x) {
            return (x.isNaN() &&
                    maximum->kind == arith::AtomicRMWKind::maxnumf) ||
                   (x.isNegative() && (x.isInfinity() || x.isLargest()));
          }))
    return false;

  e.standIns[&powers] = power;
  Value last = emit(*mixing.contraction->factors.front().plain);
  auto product = last.getDefiningOp<arith::MulFOp>();
  bool takesReciprocal = product && product.getLhs() == power;
  auto weight = (takesReciprocal ? product.getRhs() : last)
                    .getDefiningOp<arith::DivFOp>();
  if (emitTerm(*total) != power || !weight ||
      !(takesReciprocal ? matchPattern(weight.getLhs(), m_OneFloat())
                        : weight.getLhs() == power) ||
      !passesOn<arith::AddFOp>(weight.getRhs(), e.reduced[total],
                               std::mem_fn(&APFloat::isZero)))
    return false;
  ofExponential = power.getFastmath();
  ofDivision = weight.getFastmath();
  return true;
}

std::unique_ptr<Attention> Attention::find(Host &host,
                                           const Reduction &mixing) {
  Tensor *weights = mixing.contraction->factors.front().plain;
  if (!weights || !mixing.type.isF32())
    return nullptr;
  std::unique_ptr<Attention> found(new Attention(mixing));
  DenseMap<Tensor *, bool> seen;
  found->trace(weights, seen);
  if (!found->fits || !found->scoring || !found->maximum || !found->total ||
      !found->haveMatchingShapes(host))
    return nullptr;
  for (auto [tensor, buffer] : found->chain)
    tensor->buffer = nullptr;
  return found->isSoftmax(host) ? std::move(found) : nullptr;
}

Attention::~Attention() {
  for (auto [tensor, buffer] : chain)
    tensor->buffer = buffer;
}

//===----------------------------------------------------------------------===//
// The kernel
//===----------------------------------------------------------------------===//

/// Each invocation has a run of rows, and one of keys or of results.
constexpr TileShape attentionShape = {16, 1, 16};

/// Gives each invocation, for each of its rows, the combination of `mine` from
/// all those that share the row.
static Values combineAcrossRows(Launch &e, RegisterProduct &product,
                                const Values &mine,
                                function_ref<Value(Value, Value)> combine) {
  auto locate = [&](Expr::Operand lane) {
    return (product.getLane(0) * attentionShape.side + lane) * run +
           product.getSpare();
  };
  StoreOp::create(e, mine, product.shared, locate(product.getLane(1)));
  e.synchronize();
  Values all = LoadOp::create(e, product.shared, locate(0), run).getValues();
  for (uint32_t lane : llvm::seq(1u, attentionShape.side))
    for (auto [x, y] : llvm::zip_equal(
             all,
             LoadOp::create(e, product.shared, locate(lane), run).getValues()))
      x = combine(x, y);
  return all;
}

Value Attention::schedule(Launch &e, const Output &output) {
  uint32_t size = attentionShape.getSize();
  Extents grid = countTiles(e.host, mixing, size);
  Position tile = e.split(WorkgroupIdOp::create(e, Dimension::X), grid);
  Batch first(e, *scoring, tile[0]), second(e, mixing, tile[0]);
  RegisterProduct product(e, attentionShape, mixing);
  Expr firstRow = e(tile[1]) * size, firstColumn = e(tile[2]) * size,
       numKeys = e.getExtent(e.host.count(mixing.reduced));
  Side queries = first.getSide(0, firstRow),
       values = second.getSide(1, firstColumn);

  using namespace arith;
  Type real = e.getF32Type();
  Value zero = e.zero(real),
        least = ConstantOp::create(e, e.getF32FloatAttr(-INFINITY));
  // Any number near the greatest will do, and a NaN gets into the sums anyway.
  auto getGreater = [&](Value x, Value y) -> Value {
    return MaxNumFOp::create(e, x, y, FastMathFlags::afn | FastMathFlags::nnan);
  };
  auto add = [&](Value x, Value y) -> Value { return AddFOp::create(e, x, y); };
  auto raise = [&](Value x, Value shift) -> Value {
    return math::ExpOp::create(e, SubFOp::create(e, x, shift), ofExponential);
  };

  // A key past the end has the least score, and so no weight.
  auto getScores = [&](Expr firstKey) {
    Values products =
        first.multiply(product, {queries, first.getSide(1, firstKey)});
    const Tensor &source = *maximum->operands.front();
    Expr start = firstKey + product.getLane(1) * run;
    Values scores;
    for (uint32_t i : llvm::seq(run))
      scores.append(e.emitRun(run, [&](uint32_t j) -> Value {
        Expr row = firstRow + product.getLane(0) * run + i,
             key = e.getNeighbour(start, j, run);
        e.reduced[scoring] = products[i * run + j];
        Value score = e.speculate((row < queries.count) & (key < numKeys), [&] {
          return e.read(source, e.split(first.locate(row, key), source.shape));
        });
        return (key < numKeys).select(score, least);
      }));
    return scores;
  };

  // The state is each row's greatest score, the invocation's part of its total
  // weight, and the sums.
  auto takeKeys = [&](Expr firstKey, ValueRange state) {
    Values greatest(state.take_front(run)), totals(state.slice(run, run)),
        sums(state.drop_front(2 * run)), weights = getScores(firstKey);
    Values mine = greatest;
    for (auto [which, score] : llvm::enumerate(weights))
      mine[which / run] = getGreater(mine[which / run], score);
    Values greater = combineAcrossRows(e, product, mine, getGreater);
    for (uint32_t i : llvm::seq(run)) {
      Value isMasked = CmpFOp::create(e, CmpFPredicate::OEQ, greater[i], least);
      Value shift = e(isMasked).select(zero, greater[i]),
            scale = raise(greatest[i], shift);
      totals[i] = MulFOp::create(e, totals[i], scale);
      for (uint32_t which : llvm::seq(i * run, (i + 1) * run)) {
        weights[which] = raise(weights[which], shift);
        totals[i] = add(totals[i], weights[which]);
        sums[which] = MulFOp::create(e, sums[which], scale);
      }
    }

    Side ownWeights = {nullptr, queries.count, firstRow, false};
    ownWeights.put = [&](Expr start) {
      Expr level = product.getLane(1) * run - start;
      e.ifThen(level < attentionShape.depth, [&] {
        for (uint32_t j : llvm::seq(run))
          StoreOp::create(
              e,
              llvm::map_to_vector(
                  llvm::seq(run),
                  [&](uint32_t i) { return weights[i * run + j]; }),
              product.shared,
              product.locateTerm(0, level + j, product.getLane(0) * run));
      });
    };
    Side theseValues = values;
    theseValues.get = [&](Expr index, Expr term) {
      return values.get(index, firstKey + term);
    };
    Values next = greater;
    next.append(totals);
    next.append(product.multiply(
        {ownWeights, theseValues}, getLesser(numKeys - firstKey, size),
        e.host.getKnown(e.host.multiply(mixing.reduced)).value_or(1), sums));
    return next;
  };
  Values state(run, least);
  state.append(run + run * run, zero);
  state = e.forLoop(e.i32(0), numKeys, size, state, takeKeys);

  Values totals = combineAcrossRows(
      e, product, Values(ArrayRef(state).slice(run, run)), add);
  Values results(ArrayRef(state).drop_front(2 * run));
  // With no keys, a sum has no terms, and there is nothing to divide.
  for (auto [which, result] : llvm::enumerate(results))
    result =
        (numKeys == 0)
            .select(zero, Value(DivFOp::create(e, result, totals[which / run],
                                               ofDivision)));
  e.synchronize();
  second.write(product, results, firstRow, firstColumn, output);
  return e.host.multiply(grid);
}

} // namespace vyre::tensors
