//===- Alignment.cpp - The low bits of an index ---------------------------===//

#include "vyre/Analysis/Alignment.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

namespace {
class ZeroCounter {
public:
  unsigned count(Value integer, unsigned depth);

private:
  unsigned countInLoop(BlockArgument carried, unsigned depth);

  static constexpr unsigned all = 32;
  /// The loops' arguments that are being counted. No op here loses a zero, so
  /// each may be taken to have them all.
  SmallPtrSet<Value, 4> assumed;
};
} // namespace

unsigned ZeroCounter::countInLoop(BlockArgument carried, unsigned depth) {
  SmallVector<Value, 2> sources;
  Operation *parent = carried.getOwner()->getParentOp();
  unsigned position = carried.getArgNumber();
  if (auto loop = dyn_cast<scf::ForOp>(parent); loop && position == 0)
    sources = {loop.getLowerBound(), loop.getStep()};
  else if (auto loop = dyn_cast<scf::WhileOp>(parent); !loop)
    return 0;
  else if (carried.getOwner() == loop.getAfterBody())
    sources = {loop.getConditionOp().getArgs()[position]};
  else
    sources = {loop.getInits()[position],
               loop.getYieldOp().getOperand(position)};
  if (!assumed.insert(carried).second)
    return all;
  unsigned zeros = all;
  for (Value source : sources)
    zeros = std::min(zeros, count(source, depth - 1));
  assumed.erase(carried);
  return zeros;
}

unsigned ZeroCounter::count(Value integer, unsigned depth) {
  if (APInt constant; matchPattern(integer, m_ConstantInt(&constant)))
    return constant.isZero() ? all : constant.countr_zero();
  if (depth == 0)
    return 0;
  Operation *op = integer.getDefiningOp();
  if (!op)
    return countInLoop(cast<BlockArgument>(integer), depth);
  auto zeros = [&](unsigned position) {
    return count(op->getOperand(position), depth - 1);
  };
  using namespace arith;
  return TypeSwitch<Operation *, unsigned>(op)
      .Case<AddIOp, SubIOp, OrIOp, MinUIOp, MinSIOp>(
          [&](auto) { return std::min(zeros(0), zeros(1)); })
      .Case([&](AndIOp) { return std::max(zeros(0), zeros(1)); })
      .Case([&](MulIOp) { return std::min(zeros(0) + zeros(1), all); })
      .Case([&](SelectOp) { return std::min(zeros(1), zeros(2)); })
      .Case<IndexCastOp, IndexCastUIOp, TruncIOp, ExtUIOp, ExtSIOp>(
          [&](auto) { return zeros(0); })
      .Case<ShlOp, ShLIOp>([&](auto shift) {
        APInt distance(32, 0);
        matchPattern(shift.getRhs(), m_ConstantInt(&distance));
        return zeros(0) + distance.urem(std::min(distance.getBitWidth(), all));
      })
      .Default(0u);
}

unsigned vyre::countKnownZeros(Value integer, unsigned depth) {
  return ZeroCounter().count(integer, depth);
}
