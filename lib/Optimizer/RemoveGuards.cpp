//===- RemoveGuards.cpp - Guards that cannot fire -------------------------===//
//
// Upstream's IntegerRangeAnalysis gives each value one range, so it cannot see
// that a guard repeats the test of a branch around it. This is one walk over
// the same interface, with facts that hold in a scope.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Optimizer/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "llvm/ADT/ScopedHashTable.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_REMOVEGUARDSPASS
#include "vyre/Optimizer/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Predicate = arith::CmpIPredicate;
using Bounds = ConstantIntRanges;

/// A comparison as `less < greater`, unsigned, and whether it is the negation.
namespace {
struct Ordering {
  Value less, greater;
  bool isNegated;
};
} // namespace

static std::optional<Ordering> getOrdering(arith::CmpIOp op) {
  switch (op.getPredicate()) {
  case Predicate::ult:
  case Predicate::uge:
    return {{op.getLhs(), op.getRhs(), op.getPredicate() == Predicate::uge}};
  case Predicate::ugt:
  case Predicate::ule:
    return {{op.getRhs(), op.getLhs(), op.getPredicate() == Predicate::ule}};
  default:
    return std::nullopt;
  }
}

namespace {
/// What is known at the place that a walk has reached.
class Facts {
public:
  /// Forgets what is learnt while it lives.
  struct Scope {
    explicit Scope(Facts &facts) : bounds(facts.bounds), pairs(facts.ordered) {}
    llvm::ScopedHashTableScope<Value, std::optional<Bounds>> bounds;
    llvm::ScopedHashTableScope<std::pair<Value, Value>, bool> pairs;
  };

  Bounds get(Value value) const {
    if (APInt constant; matchPattern(value, m_ConstantInt(&constant)))
      return Bounds::constant(constant);
    return bounds.lookup(resolve(value))
        .value_or(
            Bounds::maxRange(Bounds::getStorageBitwidth(value.getType())));
  }
  bool isLess(Value x, Value y) const {
    return ordered.lookup({resolve(x), resolve(y)}) ||
           get(x).umax().ult(get(y).umin());
  }
  bool isAtMost(Value x, Value y) const {
    return isLess(x, y) || get(x).umax().ule(get(y).umin());
  }

  void narrow(Value value, const APInt &least, const APInt &most);
  void assume(Value condition, bool holds, unsigned depth = 8);

private:
  /// Maps an argument of a loop's body to the value that the loop's condition
  /// passed for it, about which the condition gave facts.
  static Value resolve(Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    auto loop = argument
                    ? dyn_cast<scf::WhileOp>(argument.getOwner()->getParentOp())
                    : nullptr;
    if (!loop || argument.getOwner() != loop.getAfterBody())
      return value;
    return resolve(loop.getConditionOp().getArgs()[argument.getArgNumber()]);
  }
  void assumeOrdered(Value x, Value y, bool isStrict, unsigned depth);

  llvm::ScopedHashTable<Value, std::optional<Bounds>> bounds;
  llvm::ScopedHashTable<std::pair<Value, Value>, bool> ordered;
};
} // namespace

void Facts::narrow(Value value, const APInt &least, const APInt &most) {
  Bounds old = get(value);
  APInt low = llvm::APIntOps::umax(old.umin(), least);
  APInt high = llvm::APIntOps::umin(old.umax(), most);
  // An empty range is code that never runs, and nothing need be known there.
  if (low.ule(high))
    bounds.insert(resolve(value), Bounds::fromUnsigned(low, high));
}

void Facts::assumeOrdered(Value x, Value y, bool isStrict, unsigned depth) {
  Bounds low = get(x), high = get(y);
  APInt gap(low.umin().getBitWidth(), isStrict);
  narrow(x, low.umin(), high.umax().usub_sat(gap));
  narrow(y, low.umin().uadd_sat(gap), high.umax());
  if (isStrict)
    ordered.insert({resolve(x), resolve(y)}, true);
  if (auto least = y.getDefiningOp<arith::MinUIOp>(); least && depth != 0)
    for (Value operand : least.getOperands())
      assumeOrdered(x, operand, isStrict, depth - 1);
}

void Facts::assume(Value condition, bool holds, unsigned depth) {
  narrow(condition, APInt(1, holds), APInt(1, holds));
  Operation *op = condition.getDefiningOp();
  if (!op || depth == 0)
    return;
  if (holds ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op))
    for (Value operand : op->getOperands())
      assume(operand, holds, depth - 1);
  if (isa<arith::XOrIOp>(op) && matchPattern(op->getOperand(1), m_One()))
    assume(op->getOperand(0), !holds, depth - 1);

  auto compare = dyn_cast<arith::CmpIOp>(op);
  if (!compare)
    return;
  Value x = compare.getLhs(), y = compare.getRhs();
  if (std::optional<Ordering> order = getOrdering(compare)) {
    if (holds != order->isNegated)
      assumeOrdered(order->less, order->greater, /*isStrict=*/true, depth);
    else
      assumeOrdered(order->greater, order->less, /*isStrict=*/false, depth);
  } else if (compare.getPredicate() ==
             (holds ? Predicate::eq : Predicate::ne)) {
    narrow(x, get(y).umin(), get(y).umax());
  } else if (compare.getPredicate() ==
                 (holds ? Predicate::ne : Predicate::eq) &&
             matchPattern(y, m_Zero())) {
    assumeOrdered(y, x, /*isStrict=*/true, depth);
  }
}

namespace {
class GuardRemover {
public:
  /// Gives the bounds of the integers that the block yields.
  SmallVector<std::optional<Bounds>> visit(Block &block, Value condition = {},
                                           bool holds = true);

private:
  void visit(scf::IfOp op);
  void visit(scf::WhileOp op);
  void visit(InferIntRangeInterface op);
  void visitOps(Block &block);
  /// An operand or a constant that `op` is sure to give, if there is one.
  Value simplify(Operation *op);

  Facts facts;
};
} // namespace

Value GuardRemover::simplify(Operation *op) {
  Value result = op->getResult(0);
  if (std::optional<APInt> constant = facts.get(result).getConstantValue())
    return Emitter(op).constant(result.getType(), constant->getZExtValue());
  auto choose = [&](Value x, Value y, bool wantsLess) {
    return facts.isAtMost(x, y)   ? (wantsLess ? x : y)
           : facts.isAtMost(y, x) ? (wantsLess ? y : x)
                                  : Value();
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::CmpIOp compare) -> Value {
        std::optional<Ordering> order = getOrdering(compare);
        if (!order || !facts.isLess(order->less, order->greater))
          return nullptr;
        return Emitter(op).i1(!order->isNegated);
      })
      .Case([&](arith::SelectOp select) -> Value {
        std::optional<APInt> holds =
            facts.get(select.getCondition()).getConstantValue();
        return holds ? op->getOperand(holds->isOne() ? 1 : 2) : nullptr;
      })
      .Case([&](arith::AndIOp masked) -> Value {
        std::optional<APInt> mask =
            facts.get(masked.getRhs()).getConstantValue();
        return mask && mask->isMask() &&
                       facts.isAtMost(masked.getLhs(), masked.getRhs())
                   ? masked.getLhs()
                   : nullptr;
      })
      .Case([&](arith::RemUIOp rem) -> Value {
        return facts.isLess(rem.getLhs(), rem.getRhs()) ? rem.getLhs()
                                                        : nullptr;
      })
      .Case<arith::MinUIOp, arith::MaxUIOp>([&](auto pair) {
        return choose(pair.getLhs(), pair.getRhs(), isa<arith::MinUIOp>(op));
      })
      .Default(Value());
}

void GuardRemover::visit(InferIntRangeInterface op) {
  auto areIntegers = [](TypeRange types) {
    return llvm::all_of(types, llvm::IsaPred<IntegerType, IndexType>);
  };
  if (op->getNumResults() != 1 || op->hasTrait<OpTrait::ConstantLike>() ||
      !areIntegers(op->getOperandTypes()) || !areIntegers(op->getResultTypes()))
    return;
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return IntegerValueRange(facts.get(operand));
  });
  op.inferResultRangesFromOptional(
      operands, [&](Value result, const IntegerValueRange &range) {
        if (!range.isUninitialized())
          facts.narrow(result, range.getValue().umin(),
                       range.getValue().umax());
      });
  // The op is not erased: facts are keyed by address, and a new value could
  // reuse this one's.
  if (isa<IntegerType>(op->getResult(0).getType()))
    if (Value simpler = simplify(op))
      op->getResult(0).replaceAllUsesWith(simpler);
}

void GuardRemover::visit(scf::IfOp op) {
  Value condition = op.getCondition();
  std::optional<APInt> holds = facts.get(condition).getConstantValue();
  if (holds)
    op.getConditionMutable().assign(Emitter(op).i1(holds->isOne()));
  auto ifTrue = visit(*op.thenBlock(), condition, true);
  if (!op.elseBlock())
    return;
  auto ifFalse = visit(*op.elseBlock(), condition, false);
  for (auto [result, x, y] :
       llvm::zip_equal(op.getResults(), ifTrue, ifFalse)) {
    if (!x)
      continue;
    Bounds either = !holds ? x->rangeUnion(*y) : holds->isOne() ? *x : *y;
    facts.narrow(result, either.umin(), either.umax());
  }
}

void GuardRemover::visit(scf::WhileOp op) {
  Facts::Scope trip(facts);
  visitOps(*op.getBeforeBody());
  visit(*op.getAfterBody(), op.getConditionOp().getCondition());
}

void GuardRemover::visitOps(Block &block) {
  for (Operation &op : block)
    TypeSwitch<Operation *>(&op)
        .Case<scf::IfOp, scf::WhileOp, InferIntRangeInterface>(
            [&](auto known) { visit(known); });
}

SmallVector<std::optional<Bounds>>
GuardRemover::visit(Block &block, Value condition, bool holds) {
  Facts::Scope scope(facts);
  if (condition)
    facts.assume(condition, holds);
  visitOps(block);
  return llvm::map_to_vector(block.back().getOperands(), [&](Value value) {
    return isa<IntegerType>(value.getType()) ? std::optional(facts.get(value))
                                             : std::nullopt;
  });
}

namespace {
struct RemoveGuards : vyre::impl::RemoveGuardsPassBase<RemoveGuards> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<gpu::GPUFuncOp>())
      GuardRemover().visit(function.front());
  }
};
} // namespace
