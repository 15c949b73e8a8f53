//===- LowerExits.cpp - Early exits to flags ------------------------------===//
//
// SPIR-V's structured control flow, as MLIR models it, has no branch out of a
// selection. So an exit sets flags, and the ops after it are guarded by them.
// The guards follow one another rather than nest, so that a thousand exits in a
// row stay one level deep.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace vyre {
#define GEN_PASS_DEF_LOWEREXITSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

namespace {
/// The function or a loop: something that an exit can leave.
struct ExitScope {
  /// A variable that is set when the rest of the body must not run.
  Value skip;
  /// For a loop, a variable that is set when there must be no further trip.
  Value stop = nullptr;
  bool isLeftByReturn = false;
};

class ExitLowering {
public:
  void lowerFunction(FunctionOpInterface function);

private:
  /// Each of these tells whether it may set the innermost scope's `skip`.
  bool lowerOps(Block &block);
  bool lowerOp(Operation *op);
  bool lowerIf(IfOp op);
  bool lowerLoop(LoopOp op);

  void lowerExit(Operation *exit);

  SmallVector<ExitScope> scopes;
  /// Variables for the function's results.
  SmallVector<Value> results;
};
} // namespace

/// Moves the ops from `begin` up to `end` to the start of `target`.
static void moveOps(Operation *begin, Operation *end, Block &target) {
  target.getOperations().splice(target.begin(),
                                begin->getBlock()->getOperations(),
                                begin->getIterator(), end->getIterator());
}

/// Ops have been moved into `block`, away from some of their users. This makes
/// their values reach those users again, through variables.
static void exportValues(Block &block) {
  Operation *owner = block.getParentOp();
  auto isOutside = [&](OpOperand &use) {
    return !block.getParent()->isAncestor(use.getOwner()->getParentRegion());
  };
  for (Operation &op : llvm::make_early_inc_range(block)) {
    for (Value result : op.getResults()) {
      if (llvm::none_of(result.getUses(), isOutside))
        continue;
      if (isa<arith::ConstantOp, ArrayOp, TableOp>(op)) {
        op.moveBefore(owner);
        continue;
      }
      Emitter outside(owner), inside(&op);
      if (auto var = dyn_cast<VarOp>(op)) {
        Value initial = var.getInitial();
        SetOp::create(inside, var, initial);
        var.getInitialMutable().assign(outside.zero(initial.getType()));
        var->moveBefore(owner);
        continue;
      }
      Value var = VarOp::create(outside, outside.zero(result.getType()));
      for (OpOperand &use : llvm::make_early_inc_range(result.getUses())) {
        if (Emitter user(use.getOwner()); isOutside(use))
          use.set(GetOp::create(user, var));
      }
      inside.setInsertionPointAfter(&op);
      SetOp::create(inside, var, result);
    }
  }
}

/// Puts the ops from `begin` up to `end` in an `scf.if` that tests `skip`. It
/// has no location, so that diagnostics pass over it to the user's branch.
static scf::IfOp guardOps(Operation *begin, Operation *end, Value skip) {
  Emitter e(begin);
  e.setLoc(e.getUnknownLoc());
  auto guard = scf::IfOp::create(e, Value(~e(GetOp::create(e, skip))));
  moveOps(begin, end, *guard.thenBlock());
  exportValues(*guard.thenBlock());
  return guard;
}

/// Replaces an exit with the flags that it sets and a `vyre.yield`.
void ExitLowering::lowerExit(Operation *exit) {
  Emitter e(exit);
  bool isReturn = isa<ReturnOp>(exit);
  if (isReturn)
    for (auto [var, value] : llvm::zip_equal(results, exit->getOperands()))
      SetOp::create(e, var, value);
  Value set = e.i1(true);
  ExitScope &scope = scopes.back();
  SetOp::create(e, scope.skip, set);
  if (scope.stop && !isa<ContinueOp>(exit))
    SetOp::create(e, scope.stop, set);
  if (scope.stop && isReturn)
    SetOp::create(e, scopes.front().skip, set);
  scope.isLeftByReturn |= isReturn;
  YieldOp::create(e);
  exit->erase();
}

bool ExitLowering::lowerOps(Block &block) {
  bool endsInExit = isa<BreakOp, ContinueOp, ReturnOp>(block.back());
  if (endsInExit)
    lowerExit(&block.back());

  SmallVector<Operation *> exiting;
  for (Operation &op : llvm::make_early_inc_range(block))
    if (Operation *next = op.getNextNode(); lowerOp(&op))
      exiting.push_back(next->getPrevNode());
  if (exiting.empty())
    return endsInExit;

  // Each guard covers the ops from just after one op that may exit, up to and
  // including the next.
  Operation *previous = exiting.front();
  for (Operation *last : llvm::drop_begin(exiting))
    previous = guardOps(previous->getNextNode(), last->getNextNode(),
                        scopes.back().skip);
  if (previous->getNextNode() != &block.back())
    guardOps(previous->getNextNode(), &block.back(), scopes.back().skip);
  return true;
}

bool ExitLowering::lowerOp(Operation *op) {
  if (auto branch = dyn_cast<IfOp>(op))
    return lowerIf(branch);
  if (auto loop = dyn_cast<LoopOp>(op))
    return lowerLoop(loop);
  for (Region &region : op->getRegions())
    if (!region.empty())
      lowerOps(region.front());
  return false;
}

/// Moves all but the terminator of `source` to the start of `target`.
static void moveBody(Block &source, Block &target) {
  moveOps(&source.front(), &source.back(), target);
}

bool ExitLowering::lowerIf(IfOp op) {
  Emitter e(op);
  auto lowered =
      scf::IfOp::create(e, op.getCondition(), !op.getElseRegion().empty());
  bool mayExit = false;
  for (auto [from, to] : llvm::zip(op->getRegions(), lowered->getRegions())) {
    if (from.empty())
      continue;
    mayExit |= lowerOps(from.front());
    moveBody(from.front(), to.front());
  }
  op.erase();
  return mayExit;
}

/// Finds a `vyre.if %c { vyre.break }` in a loop's body, if the ops before it
/// only read. Drivers unroll and pipeline a loop better when that test is the
/// loop's own condition.
static IfOp findLeadingTest(Block &body) {
  for (Operation &op : body) {
    if (auto test = dyn_cast<IfOp>(op))
      return test.getElseRegion().empty() &&
                     isa<BreakOp>(test.getThenRegion().front().front())
                 ? test
                 : nullptr;
    if (op.getNumRegions() != 0 ||
        (!isa<GetOp, SideEffectOp>(op) && !isPure(&op)))
      break;
  }
  return nullptr;
}

bool ExitLowering::lowerLoop(LoopOp op) {
  Emitter e(op);
  Block &body = op.getBody().front();
  Value clear = e.i1(false), stop = VarOp::create(e, clear);
  auto loop = scf::WhileOp::create(e, TypeRange(), ValueRange());
  Block *before = e.createBlock(&loop.getBefore());
  Block *after = e.createBlock(&loop.getAfter());
  scf::YieldOp::create(e);

  e.setInsertionPointToEnd(before);
  Expr goesOn = ~e(GetOp::create(e, stop));
  IfOp test = findLeadingTest(body);
  if (test)
    goesOn = goesOn & ~e(test.getCondition());
  scf::ConditionOp::create(e, test ? test.getLoc() : op.getLoc(), goesOn,
                           ValueRange());
  if (test) {
    moveOps(&body.front(), test, *before);
    test.erase();
    exportValues(*before);
  }

  e.setInsertionPointToStart(&body);
  scopes.push_back({VarOp::create(e, clear), stop});
  lowerOps(body);
  moveBody(body, *after);
  op.erase();
  if (!scopes.pop_back_val().isLeftByReturn)
    return false;

  // A return leaves one loop at a time. If it set the flags of them all, every
  // loop would carry every outer one's.
  ExitScope &outer = scopes.back();
  outer.isLeftByReturn = true;
  if (outer.stop) {
    e.setInsertionPointAfter(loop);
    Value hasReturned = GetOp::create(e, scopes.front().skip);
    SetOp::create(e, outer.stop, hasReturned);
    SetOp::create(e, outer.skip, hasReturned);
  }
  return true;
}

void ExitLowering::lowerFunction(FunctionOpInterface function) {
  Block &body = function.front();
  Emitter e(function.getLoc(), &body, body.begin());
  for (Type type : function.getResultTypes())
    results.push_back(VarOp::create(e, e.zero(type)));
  scopes.push_back({VarOp::create(e, e.i1(false))});
  lowerOps(body);

  body.back().erase();
  e.setInsertionPointToEnd(&body);
  SmallVector<Value> values;
  for (Value var : results)
    values.push_back(GetOp::create(e, var));
  ReturnOp::create(e, values);
}

static bool hasVyreControlFlow(Operation *function) {
  return function
      ->walk([](Operation *op) {
        return isa<IfOp, LoopOp>(op) ? WalkResult::interrupt()
                                     : WalkResult::advance();
      })
      .wasInterrupted();
}

namespace {
struct LowerExits : vyre::impl::LowerExitsPassBase<LowerExits> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      if (isa<KernelOp, FuncOp>(function) && hasVyreControlFlow(function))
        ExitLowering().lowerFunction(function);
  }
};
} // namespace
