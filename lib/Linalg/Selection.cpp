//===- Selection.cpp - Reductions that pick one of their terms ------------===//
//
// They run as a tournament. Each round keeps the terms in order, so a tie goes
// the same way as in one loop.
//
//===----------------------------------------------------------------------===//

#include "Selection.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace vyre::tensors {

static bool picksAnOperand(Operation *op) {
  using namespace arith;
  return isa<SelectOp, MaximumFOp, MinimumFOp, MaxNumFOp, MinNumFOp, MaxSIOp,
             MinSIOp, MaxUIOp, MinUIOp>(op);
}

static SmallVector<BlockArgument> findAccumulators(linalg::LinalgOp op,
                                                   Value value) {
  return llvm::filter_to_vector(
      Snippet(*op.getBlock(), value, /*hasEffects=*/false).arguments,
      [&](BlockArgument argument) {
        return argument.getArgNumber() >= op.getNumDpsInputs();
      });
}

bool Selection::addOutput(linalg::LinalgOp op, BlockArgument accumulator) {
  if (llvm::is_contained(accumulators, accumulator))
    return true;
  Value result = op.getBlock()->getTerminator()->getOperand(
      accumulator.getArgNumber() - op.getNumDpsInputs());
  llvm::SetVector<Value> choices;
  choices.insert(result);
  Value term;
  for (size_t next = 0; next < choices.size(); ++next) {
    Value choice = choices[next];
    Operation *source = choice.getDefiningOp();
    if (choice == accumulator)
      continue;
    if (findAccumulators(op, choice).empty() && !std::exchange(term, choice))
      continue;
    if (choice == term || !source || !picksAnOperand(source))
      return false;
    choices.insert_range(source->getOperands().take_back(2));
  }
  if (!term || llvm::is_contained(terms, term))
    return false;
  accumulators.push_back(accumulator);
  terms.push_back(term);
  yielded.push_back(result);
  auto getMap = [&](BlockArgument each) {
    return op.getMatchingIndexingMap(op.getMatchingOpOperand(each));
  };
  return getMap(accumulator) == getMap(accumulators.front()) &&
         llvm::all_of(findAccumulators(op, result), [&](BlockArgument other) {
           return addOutput(op, other);
         });
}

bool Selection::addOps(Value value) {
  Operation *op = value.getDefiningOp();
  if (llvm::is_contained(accumulators, value) ||
      llvm::is_contained(terms, value) || ops.contains(op))
    return true;
  if (!op)
    return false;
  // Only two values of one output may be compared.
  auto findOutput = [&](Value operand) {
    return std::min(llvm::find(accumulators, operand) - accumulators.begin(),
                    llvm::find(terms, operand) - terms.begin());
  };
  bool isAllowed =
      isa<arith::CmpFOp, arith::CmpIOp>(op)
          ? findOutput(op->getOperand(0)) == findOutput(op->getOperand(1))
          : picksAnOperand(op) || (value.getType().isInteger(1) &&
                                   isa<arith::AndIOp, arith::OrIOp,
                                       arith::XOrIOp, arith::ConstantOp>(op));
  return isAllowed &&
         llvm::all_of(op->getOperands(),
                      [&](Value operand) { return addOps(operand); }) &&
         ops.insert(op);
}

std::optional<Selection> Selection::find(linalg::LinalgOp op, unsigned output) {
  Selection selection;
  if (selection.addOutput(op, op.getRegionOutputArgs()[output]) &&
      llvm::all_of(selection.yielded,
                   [&](Value result) { return selection.addOps(result); }))
    return selection;
  return std::nullopt;
}

Values Selection::choose(Launch &e, const Values &best,
                         const Candidates &candidates, const Position &kept,
                         Expr first, Expr end) const {
  return e.forLoop(first, end, 1, best, [&](Expr index, ValueRange earlier) {
    IRMapping mapping;
    mapping.map(accumulators, earlier);
    mapping.map(terms, candidates.get(e, kept, index));
    for (Operation *op : ops)
      e.clone(*op, mapping);
    return llvm::map_to_vector<6>(
        yielded, [&](Value result) { return mapping.lookup(result); });
  });
}

Candidates Selection::playRound(Graph &graph, const Extents &shape,
                                const Candidates &candidates,
                                Expr length) const {
  Host &host = graph.host;
  Candidates winners{divideUp(host(candidates.count), length), {}, nullptr};
  Extents withStretches = shape;
  withStretches.push_back(winners.count);
  for (auto [which, term] : llvm::enumerate(terms)) {
    auto play = [=, *this](Launch &e, Position kept) {
      Expr first = e(kept.pop_back_val()) * e.getExtent(length);
      Expr end =
          getLesser(first + e.getExtent(length), e.getExtent(candidates.count));
      return choose(e, candidates.get(e, kept, first), candidates, kept,
                    first + 1, end)[which];
    };
    graph.store(winners.operands.emplace_back(
        graph.add(Tensor{term.getType(), withStretches, host.getLoc(), play,
                         candidates.operands, 1})));
  }
  winners.get = [stored = winners.operands](Launch &e, Position kept,
                                            Value index) {
    kept.push_back(index);
    return llvm::map_to_vector<6>(
        stored, [&](Tensor *each) { return e.read(*each, kept); });
  };
  return winners;
}

Tensor *Selection::reduce(Graph &graph, ArrayRef<Tensor *> initial,
                          Candidates candidates) const {
  constexpr int64_t shortest = 32, longest = 2048, numRounds = 3;
  Host &host = graph.host;
  const Extents &shape = initial.front()->shape;
  Expr length = host.constant(shortest);
  for (int64_t size = shortest; size < longest; size *= 2)
    length =
        (host(candidates.count) > size * size * size).select(2 * size, length);
  for (int64_t round = 1;
       round < numRounds &&
       host.getKnown(candidates.count).value_or(INT64_MAX) > shortest;
       ++round)
    candidates = playRound(graph, shape, candidates, length);

  SmallVector<Tensor *> starts(initial), operands = candidates.operands;
  for (Tensor *start : starts)
    graph.settle(operands.emplace_back(start));
  auto finish = [=, *this](Launch &e, const Position &kept) {
    Values best = llvm::map_to_vector<6>(
        starts, [&](Tensor *start) { return e.read(*start, kept); });
    return choose(e, best, candidates, kept, e.i32(0),
                  e.getExtent(candidates.count))
        .front();
  };
  return graph.add(Tensor{terms.front().getType(), shape, host.getLoc(), finish,
                          operands, unsigned(shortest * ops.size())});
}

} // namespace vyre::tensors
