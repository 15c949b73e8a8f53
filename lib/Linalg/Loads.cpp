//===- Loads.cpp - Wide loads, many of them under way ---------------------===//

#include "Loads.h"
#include "vyre/Analysis/Contains.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;

namespace vyre::tensors {

/// Takes the constant terms off a sum. Nothing is left of a constant.
static std::pair<Value, int64_t> splitOffset(Value index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return {nullptr, *constant};
  auto sum = index.getDefiningOp<arith::AddIOp>();
  std::optional<int64_t> offset =
      sum ? getConstantIntValue(sum.getRhs()) : std::nullopt;
  if (!offset)
    return {index, 0};
  auto [rest, more] = splitOffset(sum.getLhs());
  return {rest, *offset + more};
}

/// `to - from`, if their formulas show it to be a constant.
static std::optional<int64_t> findDistance(Value from, Value to,
                                           unsigned depth = 10) {
  auto [x, start] = splitOffset(from);
  auto [y, end] = splitOffset(to);
  int64_t distance = end - start;
  if (x == y)
    return distance;
  Operation *first = x ? x.getDefiningOp() : nullptr,
            *second = y ? y.getDefiningOp() : nullptr;
  if (!first || !second || depth == 0 || first->getNumResults() != 1 ||
      first->getNumRegions() != 0 || !isMemoryEffectFree(first) ||
      !OperationEquivalence::isEquivalentTo(
          first, second, OperationEquivalence::ignoreValueEquivalence, nullptr,
          OperationEquivalence::IgnoreLocations))
    return std::nullopt;
  for (auto [earlier, later] :
       llvm::zip_equal(first->getOperands(), second->getOperands())) {
    std::optional<int64_t> step = findDistance(earlier, later, depth - 1);
    if (!step || (*step != 0 && !isa<arith::AddIOp>(first)))
      return std::nullopt;
    distance += *step;
  }
  return distance;
}

bool areConsecutive(ValueRange indices) {
  return llvm::all_of(llvm::enumerate(indices), [&](auto each) {
    return findDistance(indices.front(), each.value()) == int64_t(each.index());
  });
}

static bool loadsFromBuffer(Operation *op) {
  return isa<LoadOp, LoadWordsOp>(op) &&
         isa<BufferType>(op->getOperand(0).getType());
}

bool isHarmless(Operation *op) {
  return !containsAny(op, [](Operation *inner) {
    return isa<LoopLikeOpInterface>(inner) ||
           (inner->getNumRegions() == 0 && !loadsFromBuffer(inner) &&
            !isMemoryEffectFree(inner));
  });
}

/// CSE keeps a load that has a barrier between it and its equal.
static void dropRepeatedLoads(KernelOp kernel) {
  IRRewriter rewriter(kernel.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, kernel);
  DenseMap<std::tuple<Value, Value, unsigned>, LoadOp> latest;
  kernel.walk([&](LoadOp load) {
    if (!loadsFromBuffer(load))
      return;
    LoadOp &earlier =
        latest[{load.getMemory(), load.getIndex(), load.getNumResults()}];
    if (earlier && dominance.properlyDominates(earlier, load))
      rewriter.replaceOp(load, earlier);
    else
      earlier = load;
  });
}

static void advanceLoads(Block &block) {
  // The ops since the last obstacle that load, or wait for something that does.
  SmallPtrSet<Operation *, 32> slow;
  Operation *firstWaiting = nullptr;
  for (Operation &op : llvm::make_early_inc_range(block.without_terminator())) {
    bool loadsShared = isa<LoadOp, MatrixLoadOp>(op) && !loadsFromBuffer(&op);
    if (!loadsShared && !isHarmless(&op)) {
      slow.clear();
      firstWaiting = nullptr;
      continue;
    }
    bool waits = loadsShared;
    op.walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        waits |= slow.contains(operand.getDefiningOp());
    });
    if (waits || !isMemoryEffectFree(&op))
      slow.insert(&op);
    if (waits && !firstWaiting)
      firstWaiting = &op;
    else if (!waits && firstWaiting)
      op.moveBefore(firstWaiting);
  }
}

void advanceLoads(KernelOp kernel) {
  dropRepeatedLoads(kernel);
  kernel.walk([](Block *block) { advanceLoads(*block); });
}

} // namespace vyre::tensors
